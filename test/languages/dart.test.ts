import { describe, expect, test } from "vitest";
import { shared, tryOut } from "./support.js";

const link = "int speed() => _own();\nint _own() => 1;\n\nclass Link {\n  int open({int tries = 1}) => tries;\n}\n";
const packages = [{ name: "shop", rootUri: "../", packageUri: "lib/", languageVersion: "3.0" }];
const files = {
  "pubspec.yaml": '\uFEFFname: "shop" # for tests\r\nenvironment:\r\n  sdk: ^3.0.0\r\n',
  ".dart_tool/package_config.json": JSON.stringify({ configVersion: 2, packages }),
  "lib/stub.dart": "part 'stub_part.dart';\n",
  "lib/stub_part.dart": `part of 'stub.dart';\n\n${link}`,
  "lib/io.dart": link,
  "lib/web/all.dart": "export 'my%20web.dart';\n",
  "lib/web/my web.dart": link,
  "lib/stranger.dart": link,
  "lib/main.dart": `import './stub.dart' // What neither platform offers.
    if (dart.library.io) r"io.dart"
    if (dart.library.html == 'true') 'package:shop/web/all.dart';

int run() => speed() + Link().open(tries: 2);
`,
};
type File = keyof typeof files;
const BRANCHES: File[] = ["lib/stub_part.dart", "lib/io.dart", "lib/web/my web.dart"];

const replaced = (names: File[], old: string, text: string) =>
  Object.fromEntries(names.map((file) => [file, files[file].replaceAll(old, text)]));

describe("a conditional import", () => {
  const own = shared("dart", files);

  test.each([
    { file: "lib/stub_part.dart", symbol: "speed" },
    { file: "lib/web/my web.dart", symbol: "Link" },
    { file: "lib/io.dart", symbol: "open", line: 5 },
    { file: "lib/io.dart", symbol: "tries", line: 5 },
  ])("$symbol in $file is renamed in every branch", async (target) => {
    expect(await tryOut(own(), { action: "rename", ...target, new_name: "other" })).toEqual({
      files: replaced([...BRANCHES, "lib/main.dart"], target.symbol, "other"),
      status: "passed",
      warnings: [],
    });
  });

  test.each([
    { file: "lib/io.dart", symbol: "_own" },
    { file: "lib/stranger.dart", symbol: "speed" },
  ] as const)("$symbol in $file is renamed alone", async (target) => {
    const { files: changed } = await tryOut(own(), { action: "rename", ...target, new_name: "other" });
    expect(changed).toEqual(replaced([target.file], target.symbol, "other"));
  });

  test("what only another platform uses is not deleted", async () => {
    await expect(
      own().lsp({ action: "delete_symbol", file: "lib/web/my web.dart", symbol: "speed", apply_edits: true }),
    ).rejects.toMatchObject({ code: "verification_failed", message: expect.stringContaining("lib/main.dart:5:14") });
  });

  test("a move repoints a branch, whether by path or by package", async () => {
    expect((await tryOut(own(), { action: "move_file", file: "lib/io.dart", to: "lib/it's $io.dart" })).files).toEqual({
      "lib/io.dart": null,
      "lib/it's $io.dart": link,
      ...replaced(["lib/main.dart"], '"io.dart"', '"it%27s%20%24io.dart"'),
    });
    expect((await tryOut(own(), { action: "move_file", file: "lib/web", to: "lib/src/web" })).files).toEqual({
      "lib/web/all.dart": null,
      "lib/web/my web.dart": null,
      "lib/src/web/all.dart": files["lib/web/all.dart"],
      "lib/src/web/my web.dart": link,
      ...replaced(["lib/main.dart"], "shop/web", "shop/src/web"),
    });
  });

  test("an importer that leaves lib reaches every branch by its package", async () => {
    const text = files["lib/main.dart"].replace("./stub", "package:shop/stub").replace('"io', '"package:shop/io');
    expect(await tryOut(own(), { action: "move_file", file: "lib/main.dart", to: "bin/main.dart" })).toMatchObject({
      files: { "lib/main.dart": null, "bin/main.dart": text },
      status: "passed",
    });
  });

  test("a library and its part follow one another", async () => {
    const move = { action: "move_file", file: "lib/stub.dart", to: "lib/src/stub.dart" } as const;
    expect((await tryOut(own(), move)).files).toEqual({
      "lib/stub.dart": null,
      "lib/src/stub.dart": "part '../stub_part.dart';\n",
      ...replaced(["lib/stub_part.dart"], "'stub", "'src/stub"),
      ...replaced(["lib/main.dart"], "./stub", "src/stub"),
    });
  });
});
