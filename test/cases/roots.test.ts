import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { go, greeters, typescript } from "../support/greeters.js";
import { project, renamed } from "../support/project.js";

describe.each(greeters)("$language", ({ files, a, b, name }) => {
  test("references and rename work in a root with a space, #, % and accents, reached through a symlink", async () => {
    const own = project(files, { name: "my café #1 100%25" });
    const link = path.join(own.root, "../link");
    fs.symlinkSync(own.root, link, "junction");
    const { lsp } = own.newKit({ root: link });
    const answer = await lsp({ action: "references", symbol: name, file: path.join(link, a) });
    expect(own.places(answer.references)).toEqual(own.marked);
    await lsp({ action: "rename", symbol: name, new_name: "Hail", apply_edits: true });
    expect(own.read(b)).toBe(renamed(files[b]!, "Hail"));
  });

  test("a worktree nested in the main checkout is apart from it, both ways", async () => {
    const nested = Object.fromEntries(Object.entries(files).map(([file, text]) => [`trees/fix/${file}`, text]));
    const own = project({
      ".git/HEAD": "",
      ...files,
      "trees/fix/.git": "gitdir: ../../.git/worktrees/fix\n",
      ...nested,
    });
    const outer = await own.lsp({ action: "references", symbol: name });
    expect(own.places(outer.references)).toEqual(own.marked.filter((place) => !place.startsWith("trees")));
    const inner = await own.lsp({ action: "rename", ...own.cursor, new_name: "Hail", apply_edits: true });
    expect(inner.applied_files).toEqual([a, b].map((file) => own.path(`trees/fix/${file}`)));
  });
});

test.each([
  ["lone.ts", "function «‸greet»() {}\n«greet»();\n"],
  ["lone.py", "def «‸greet»(): ...\n«greet»()\n"],
  ["lone.go", "package main\n\nfunc «‸greet»() {}\n\nfunc main() { «greet»() }\n"],
])("%s works with no project around it", async (file, text) => {
  const own = project({ [file]: text }, { root: undefined });
  await own.expectReferences({ ...own.cursor, file: own.path(file) });
});

test.each([
  [typescript, "export const biggest = Math.max(1, 2);\n", "max"],
  [go, 'package b\n\nimport "strings"\n\nvar Loud = strings.ToUpper("x")\n', "ToUpper"],
])(
  "a definition in the standard library is answered about by the same server (%#)",
  async ({ files, b }, text, symbol) => {
    const own = project({ ...files, [b]: text });
    const { definition } = await own.lsp({ action: "definition", file: b, line: text.split("\n").length - 1, symbol });
    const { file, start } = definition!;
    expect(file.startsWith(own.root)).toBe(false);
    expect((await own.lsp({ action: "hover", file, ...start })).contents).toContain(symbol);
    expect((await own.lsp({ action: "status" })).servers).toHaveLength(1);
    const write = own.lsp({ action: "insert_after", file, ...start, text: "// more", apply_edits: true });
    await expect(write).rejects.toMatchObject({ code: expect.stringMatching(/outside_root|not_found/) });
  },
);

test("the enclosing workspace is the root, and no root lies beyond a repository", async () => {
  const own = project({
    "package.json": '{ "workspaces": ["packages/*"] }',
    "packages/a/package.json": '{ "name": "a" }',
    "packages/a/a.ts": "",
    "vendor/.git/HEAD": "",
    "vendor/v.ts": "",
  });
  const rootOf = async (file: string) => (await own.lsp({ action: "status", file })).root;
  expect([await rootOf("packages/a/a.ts"), await rootOf("vendor/v.ts")]).toEqual([own.root, own.path("vendor")]);
});

test("a root that the user set is a boundary, which neither a link nor a call can widen", async () => {
  const own = project({
    "tsconfig.json": "{}",
    "in/a.ts": "export const a = 1;\n",
    "out/b.ts": 'import { a } from "../in/a";\n',
  });
  fs.symlinkSync(own.path("out/b.ts"), own.path("in/link.ts"));
  const before = own.snapshot();
  const { lsp } = own.newKit({ root: own.path("in") });
  const attempts = [
    () => lsp({ action: "symbols", file: "../out/b.ts" }),
    () => lsp({ action: "symbols", file: "link.ts" }),
    () => lsp({ action: "symbols", file: "out/b.ts", root: ".." }),
    () => lsp({ action: "rename", symbol: "a", file: "a.ts", new_name: "c", apply_edits: true, force: true }),
    () => lsp({ action: "move_file", file: "a.ts", to: "../a.ts", apply_edits: true, force: true }),
  ];
  for (const attempt of attempts) await expect(attempt()).rejects.toMatchObject({ code: "outside_root" });
  expect(own.snapshot()).toEqual(before);
});
