import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { go, greeters, python, typescript } from "../support/greeters.js";
import { fakeServer } from "../support/processes.js";
import { project, renamed, TSCONFIG } from "../support/project.js";

const savings: Record<string, (text: string) => string> = {
  "a BOM": (text) => `\uFEFF${text}`,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "mixed line ends": (text) => text.replace("\n", "\r\n"),
  "no final newline": (text) => text.trimEnd(),
  "an emoji and U+2028 before the name": (text) => text.replace('"x"', '"🎉é\u2028"'),
};

describe.each(greeters)("$language", ({ files, a, b, name, comment }) => {
  test("only the name's bytes change, however the files are saved, and git accepts the diff", async () => {
    const own = project(files);
    for (const [saved, save] of Object.entries(savings)) {
      const texts = { [a]: save(files[a]!), [b]: save(files[b]!) };
      own.write(texts);
      await own.expectReferences();
      const { diff } = await own.lsp({ action: "rename", ...own.cursor, new_name: "Salute", apply_edits: true });
      expect([own.read(a), own.read(b)], saved).toEqual([renamed(texts[a]!, "Salute"), renamed(texts[b]!, "Salute")]);
      expect(await own.run("git", ["apply", "--reverse"], { input: diff }), saved).toMatchObject({ status: 0 });
      expect(own.read(b), saved).toBe(renamed(texts[b]!, name));
    }
  });

  test("an executable file keeps its mode, and a symlink stays one", async () => {
    const own = project(files);
    fs.chmodSync(own.path(a), 0o755);
    fs.renameSync(own.path(b), own.path("target.txt"));
    fs.symlinkSync(own.path("target.txt"), own.path(b));
    await own.lsp({ action: "rename", ...own.cursor, new_name: "Hail", apply_edits: true });
    expect(fs.statSync(own.path(a)).mode & 0o777).toBe(0o755);
    expect(fs.lstatSync(own.path(b)).isSymbolicLink()).toBe(true);
    expect(own.read("target.txt")).toBe(renamed(files[b]!, "Hail"));
  });

  test("a file that is not UTF-8 is refused by name, and nothing is written", async () => {
    const own = project({ ...files, [b]: Buffer.from(`${renamed(files[b]!, name)}${comment} caf\u00e9\n`, "latin1") });
    const before = own.snapshot();
    const rename = own.lsp({ action: "rename", ...own.cursor, new_name: "Hail", apply_edits: true, force: true });
    await expect(rename).rejects.toMatchObject({
      message: expect.stringContaining(`${own.path(b)} is not valid UTF-8`),
    });
    expect(own.snapshot()).toEqual(before);
  });
});

test.each([
  [
    "a.ts",
    { "tsconfig.json": TSCONFIG },
    "export const outer = 1;\nexport function taken() {}\nexport function sum() {\n  const inner = 2;\n  return inner + outer;\n}\n",
  ],
  [
    "a.py",
    { "pyproject.toml": "" },
    "outer = 1\ndef taken(): ...\ndef sum():\n    inner = 2\n    return inner + outer\n",
  ],
  [
    "a.go",
    { "go.mod": go.files["go.mod"]! },
    "package a\n\nvar outer = 1\n\nfunc taken() {}\n\nfunc sum() int {\n\tinner := 2\n\treturn inner + outer\n}\n",
  ],
])("illegal names, a name in use and a capture are refused in %s", async (file, config, text) => {
  const own = project({ ...config, [file]: text });
  const rename = (symbol: string, new_name: string, apply_edits = true) =>
    own.lsp({ action: "rename", file, symbol, new_name, apply_edits });
  await expect(rename("sum", "1 bad")).rejects.toMatchObject({
    code: "invalid_input",
    message: '"1 bad" is not a legal name.',
  });
  await expect(rename("sum", "return")).rejects.toMatchObject({
    code: "invalid_input",
    message: '"return" is a reserved word.',
  });
  for (const [symbol, name] of [
    ["sum", "taken"],
    ["inner", "outer"],
    ["outer", "inner"],
  ] as const) {
    await expect(rename(symbol, name)).rejects.toMatchObject({
      code: "verification_failed",
      message: expect.stringContaining(name),
    });
    expect(await rename(symbol, name, false)).toMatchObject({
      applied: false,
      diff: expect.stringContaining(name),
      verification: { status: "failed" },
    });
  }
  expect(own.read(file)).toBe(text);
});

test("a rename that yields no edits is an error", async () => {
  const own = project({ "a.ts": "// ‸greet\nexport const a = 1;\n" });
  await expect(own.lsp({ action: "rename", ...own.cursor, new_name: "hail" })).rejects.toMatchObject({
    code: "not_found",
  });
  const { lsp } = own.newKit({ servers: { typescript: fakeServer("no-edits") } });
  await expect(lsp({ action: "rename", ...own.cursor, new_name: "hail" })).rejects.toMatchObject({ code: "not_found" });
});

test.each([
  ["a.ts", "/** Docs. */\n⟦export const f = (x: number) => {\n  return x;\n};⟧\n", "f"],
  [
    "a.tsx",
    "export function App() {\n  // Clicks.\n  ⟦const onClick = () => {\n    alert(1);\n  };⟧\n  return onClick;\n}\n",
    "App.onClick",
  ],
  [
    "a.ts",
    "declare const log: any;\nexport class A {\r\n  ⟦@log({ a: 1 })\r\n  async run() {\r\n    return `a\r\nb`;\r\n  }⟧\r\n}\r\n",
    "A.run",
  ],
  [
    "a.ts",
    "⟦export function f(a: string): void;\nexport function f(a: number): void;\nexport function f(a: unknown) {}⟧\n",
    "f",
  ],
  [
    "a.py",
    'class A:\n    # Note.\n    ⟦@staticmethod\n    def run():\n        """Docs."""\n        return 1⟧\n\n    x = 1\n',
    "A.run",
  ],
  ["a.py", "⟦LIMITS: list[int] = [\n    1,\n]⟧  # Note.\n", "LIMITS"],
  ["a.go", "package a\n\nvar (\n\t// One.\n\t⟦one = 1⟧\n\ttwo = 2\n)\n", "one"],
  ["a.go", "package a\n\ntype A struct{}\n\n// Run runs.\n⟦func (a *A) Run() {\n\tprint(1)\n}⟧\n", "A.Run"],
])("a symbol in %s is read whole, and written back to the same bytes (%#)", async (file, marked, symbol) => {
  const text = marked.replace(/[⟦⟧]/g, "");
  const own = project({ [file]: text, "go.mod": go.files["go.mod"]! });
  const { source } = (await own.lsp({ action: "show", file, symbol })).definition!;
  expect(source).toBe(/⟦([^]*)⟧/.exec(marked)![1]);
  const replace = (body: string) =>
    own.lsp({ action: "replace_symbol", file, symbol, text: body, apply_edits: true, verify: false });
  const other = source.replace(/1|=>|void/, " $&");
  await replace(other);
  expect(own.read(file)).toBe(text.replace(source, other));
  await replace(source);
  expect(own.read(file)).toBe(text);
});

test("a file that changes between plan and write is a conflict, and nothing is written", async () => {
  const own = project(typescript.files);
  for (const meanwhile of [{ "b.ts": `${typescript.files["b.ts"]}// Later.\n` }, typescript.nested]) {
    let expected = {};
    const transaction = own.kit.transaction(
      async (lsp) => {
        await lsp.renameSymbol("a.ts", "greet", "hail");
        own.write(meanwhile);
        expected = own.snapshot();
      },
      { apply_edits: true, force: true },
    );
    await expect(transaction).rejects.toMatchObject({ code: "conflict" });
    expect(own.snapshot()).toEqual(expected);
  }
});

test("a write is planned again when another file changes meanwhile, but not when its own does", async () => {
  const renaming = (meanwhile: Record<string, string>) => {
    const own = project(typescript.files);
    // The server starts after the file was read, and before anything is written.
    const { lsp } = own.newKit({ onProgress: () => own.write(meanwhile) });
    return lsp({ action: "rename", ...own.cursor, new_name: "hail", apply_edits: true });
  };
  expect(await renaming({ "other.py": "greet = 1\n" })).toMatchObject({ applied: true, mentions: [{ count: 1 }] });
  const edited = { "a.ts": `${typescript.files["a.ts"]}// Later.\n` };
  await expect(renaming(edited)).rejects.toMatchObject({ code: "conflict" });
});

test("a Python module that is still imported cannot be deleted", async () => {
  const own = project(python.files);
  await expect(own.kit.transaction((lsp) => lsp.deleteFile("a.py"), { apply_edits: true })).rejects.toMatchObject({
    code: "verification_failed",
  });
  expect(await own.lsp({ action: "diagnostics" })).toMatchObject({ count: 0, files_checked: 2 });
});
