import { expect, test } from "vitest";
import { typescript } from "../support/greeters.js";
import { project } from "../support/project.js";

test("a file with no extension is known by its name or its first line", async () => {
  const files = {
    Dockerfile: "FROM scratch\n",
    Rakefile: "",
    deploy: "#!/usr/bin/env bash\r\n",
    manage: "\uFEFF#!/usr/bin/python3\n",
    NOTES: "bash\n",
  };
  const own = project(files);
  const languageOf = (file: string) =>
    own.lsp({ action: "status", file }).then(
      ({ language }) => language,
      ({ code }: { code: string }) => code,
    );
  expect(await Promise.all(Object.keys(files).map(languageOf))).toEqual([
    "dockerfile",
    "ruby",
    "bash",
    "python",
    "unsupported_language",
  ]);
});

test("a data language takes no part in a lookup by bare name", async () => {
  const own = project({ ...typescript.files, "a.yaml": "greet: 1\n", "a.toml": "greet = 1\n" });
  const { mentions } = await own.expectReferences({ symbol: "greet" });
  expect(mentions).toEqual(["a.toml", "a.yaml"].map((file) => ({ file: own.path(file), count: 1 })));
  expect((await own.lsp({ action: "status" })).servers).toMatchObject([{ language: "typescript" }]);
});

test.each(["App.vue", "App.svelte"])("a name or path that %s imports is not changed silently", async (component) => {
  const own = project({
    ...typescript.files,
    [component]: '<script lang="ts">\nimport { greet } from "./a";\ngreet("you");\n</script>\n<p>said</p>\n',
  });
  const before = own.snapshot();
  const writes = [
    { action: "rename", symbol: "greet", new_name: "hail" },
    { action: "move_file", file: "a.ts", to: "lib/a.ts" },
    { action: "move_symbol", symbol: "greet", to: "c.ts" },
    { action: "execute", code: 'await lsp.renameSymbol("a.ts", "greet", "hail")' },
  ] as const;
  for (const write of writes) {
    await expect(own.lsp({ ...write, apply_edits: true }), write.action).rejects.toMatchObject({
      code: "incomplete",
      message: expect.stringContaining(component),
    });
  }
  expect(own.snapshot()).toEqual(before);
  expect(await own.lsp({ action: "references", symbol: "greet" })).toMatchObject({
    mentions: [{ file: own.path(component), count: 2 }],
  });
  for (const harmless of [
    { action: "rename", symbol: "said", new_name: "told" },
    { action: "move_file", file: "b.ts", to: "c.ts" },
  ] as const) {
    expect(await own.lsp(harmless)).toMatchObject({ complete: true, verification: { status: "passed" } });
  }
});
