import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { go, greeters, python, typescript } from "../support/greeters.js";
import { fakeServer } from "../support/processes.js";
import { project, renamed, TSCONFIG, type Files } from "../support/project.js";

describe.each(greeters)("$language", ({ files, b }) => {
  test("ten first calls at once are all whole, and share one server", async () => {
    const own = project(files);
    await Promise.all(Array.from({ length: 10 }, () => own.expectReferences()));
    expect((await own.lsp({ action: "status" })).servers).toHaveLength(1);
  });

  test("a rename as the first call reaches a file that was never opened", async () => {
    const own = project(files);
    const answer = await own.lsp({ action: "rename", ...own.cursor, new_name: "Hail", apply_edits: true });
    expect(answer).toMatchObject({ applied: true, files_affected: 2, verification: { status: "passed" } });
    expect(own.read(b)).toBe(renamed(files[b]!, "Hail"));
  });

  test("a use in a template is a mention, and an ignored file is nothing", async () => {
    const own = project({ ...files, ".gitignore": "out\n", "out/page.html": "greet Greet" });
    own.write({ "page.html": "{{ greet }} {{ Greet }} greeting {{ greet }} {{ Greet }}" });
    expect((await own.expectReferences()).mentions).toEqual([{ file: own.path("page.html"), count: 2 }]);
  });
});

describe("workspace packages with no project references", () => {
  const A = "export function «‸greet»() {}\n";
  function workspace(exported: string, more: Files) {
    const own = project({
      "package.json": '{ "workspaces": ["packages/*"] }',
      "packages/a/package.json": JSON.stringify({ name: "a", type: "module", exports: exported }),
      "packages/a/tsconfig.json": TSCONFIG.replace(/}$/, ',"include":["src"]}'),
      "packages/a/src/index.ts": A,
      "packages/b/package.json": '{ "name": "b", "type": "module" }',
      "packages/b/tsconfig.json": TSCONFIG,
      "packages/b/src/b.ts": 'import { «greet» } from "a";\n«greet»();\n',
      ...more,
    });
    fs.mkdirSync(own.path("node_modules"));
    fs.symlinkSync(own.path("packages/a"), own.path("node_modules/a"), "junction");
    return own;
  }

  test("references and rename follow exports that point at the source", async () => {
    const own = workspace("./src/index.ts", {});
    await own.expectReferences();
    await own.lsp({ action: "rename", ...own.cursor, new_name: "hail", apply_edits: true });
    expect(own.read("packages/b/src/b.ts")).toBe('import { hail } from "a";\nhail();\n');
  });

  const built = {
    ".gitignore": "dist\nnode_modules\n",
    "packages/a/dist/index.js": "export function greet() {}\n",
    "packages/a/dist/index.d.ts": "export declare function greet(): void;\n",
  };
  test.each([
    ["built", built],
    ["not built yet", {}],
  ])("exports that point at a dist that is %s make references incomplete, and stop a rename", async (_, more) => {
    const own = workspace("./dist/index.js", more);
    const answer = await own.lsp({ action: "references", ...own.cursor });
    expect(answer).toMatchObject({ complete: false, warnings: [expect.stringContaining("packages/b/src/b.ts:1:10")] });
    const rename = own.lsp({ action: "rename", ...own.cursor, new_name: "hail", apply_edits: true });
    await expect(rename).rejects.toMatchObject({ code: "incomplete" });
  });

  test("an aliased re-export and a default export lead to calls under other names", async () => {
    const own = workspace("./src/index.ts", {
      "packages/a/src/greet.ts": "export default function «‸greet»() {}\n",
      "packages/a/src/index.ts": 'export { default as hello } from "./greet";\n',
      "packages/b/src/b.ts": 'import { hello as hi } from "a";\nhi();\n',
    });
    const answer = await own.lsp({ action: "references", symbol: "greet" });
    expect(own.places(answer.references)).toContain("packages/b/src/b.ts:2:0-2");
    expect(answer.complete).toBe(true);
  });

  test("an implementation in a package that is not loaded is found", async () => {
    const own = workspace("./src/index.ts", {
      "packages/a/src/index.ts": "export interface Shape { area(): number }\n",
      "packages/b/src/b.ts":
        'import type { Shape } from "a";\nexport class Dot implements Shape { «area»() { return 0; } }\n',
    });
    expect(own.places((await own.lsp({ action: "implementations", symbol: "Shape.area" })).definitions)).toEqual(
      own.marked,
    );
  });
});

test("references are whole in JavaScript with no configuration", async () => {
  await project({
    "a.js": "export function «‸greet»() {}\n",
    "b.js": 'import { «greet» } from "./a.js";\n«greet»();\n',
    "other.js": "function greet() {}\nexport const own = greet();\n",
  }).expectReferences();
});

test("a file outside include is searched though a comment in it holds a NUL", async () => {
  const own = project({
    "tsconfig.json": '{ "include": ["src"] }',
    "src/a.ts": "export function «‸greet»() {}\n",
    "test/b.ts": '// \0\nimport { «greet» } from "../src/a";\n«greet»();\n',
  });
  await own.expectReferences();
  const { changes } = await own.lsp({ action: "rename", ...own.cursor, new_name: "hail" });
  expect(changes[own.path("test/b.ts")]).toHaveLength(2);
});

test("references reach a test outside include", async () => {
  await project({
    "tsconfig.json": '{ "include": ["src"] }',
    "src/a.ts": "export function «‸greet»() {}\n",
    "test/b.ts": 'import { «greet» } from "../src/a";\n«greet»();\n// greet in a comment\nconst text = "greet";\n',
  }).expectReferences();
});

test("many namesakes are checked at once, also from a script, with nothing on standard error", async () => {
  const namesakes = Array.from({ length: 40 }, (_, index) => [`n${index}.ts`, "export function greet() {}\n"]);
  const own = project({ ...typescript.files, ...Object.fromEntries(namesakes) });
  const env = { POLYLSP_NO_DAEMON: "1" };
  const direct = await own.cli(["references", "greet", "a.ts"], { env });
  expect(direct).toEqual({ status: 0, stdout: expect.stringContaining("3 references in 2 files"), stderr: "" });
  const scripted = await own.cli(["execute"], { env, input: '(await lsp.findReferences("a.ts", "greet")).length' });
  expect(scripted).toEqual({ status: 0, stdout: expect.stringContaining("result: 3"), stderr: "" });
});

test("1,200 call sites in 300 files, and 300 symbols that match a query, are all found", async () => {
  const callers = Array.from({ length: 300 }, (_, index) => [
    `c${index}.ts`,
    `import { «greet» } from "./a";\nexport function caller${index}() {\n${'  «greet»("");\n'.repeat(4)}}\n`,
  ]);
  const own = project({ ...typescript.files, ...Object.fromEntries(callers) });
  expect((await own.expectReferences()).count).toBe(1503);
  expect(await own.lsp({ action: "symbols", query: "caller" })).toMatchObject({ count: 300, complete: true });
  expect(await own.lsp({ action: "calls", symbol: "greet" })).toMatchObject({ count: 301, complete: true });
  const text = await own.kit.tool.call({ action: "references", symbol: "greet" });
  expect(Buffer.byteLength(text)).toBeLessThan(8000);
  expect(text).toContain('Shown: 1-20 of 1503.\n// more: {"action":"references","offset":20,"symbol":"greet"}');
});

describe.each(["references", "diagnostics", "hover"] as const)("%s with a failing server", (action) => {
  const call = (fault: "dies" | "never-checks" | "stalls", timeoutMs?: number) => {
    const own = project(typescript.files, { servers: { typescript: fakeServer(fault) }, timeoutMs });
    return action === "diagnostics" ? own.lsp({ action, file: "a.ts" }) : own.lsp({ action, ...own.cursor });
  };

  test("a server that keeps dying is an error with its last words", async () => {
    await expect(call("dies")).rejects.toMatchObject({
      code: "server_failed",
      message: expect.stringContaining("the index is corrupt"),
    });
  });

  test("a server that is still working at the deadline is a timeout", async () => {
    await expect(call("stalls", 500)).rejects.toMatchObject({
      code: "timeout",
      message: expect.stringContaining("still indexing"),
    });
  });
});

test("a Python name in a Go and Python repository starts the Python server alone", async () => {
  const own = project({ ...go.files, ...python.files });
  const answer = await own.lsp({ action: "references", symbol: "greet" });
  expect(own.places(answer.references)).toEqual(own.marked.filter((place) => place.includes(".py")));
  expect((await own.lsp({ action: "status" })).servers?.map(({ language }) => language)).toEqual(["python"]);
});

test("a use on a value of unknown type is neither passed off as a reference nor dismissed", async () => {
  const own = project({
    "pyproject.toml": "",
    "a.py": "class Cart:\n    def «‸total»(self): ...\n\ndef due(anything):\n    return anything.total()\n",
  });
  const answer = await own.lsp({ action: "references", ...own.cursor });
  expect(own.places(answer.references)).toEqual(own.marked);
  expect(answer).toMatchObject({ complete: false, warnings: [expect.stringContaining("a.py:5:21")] });
});

test("a second Go module that uses the first is searched by its own server", async () => {
  await project({
    ".git/HEAD": "",
    "lib/go.mod": "module example.com/lib\n\ngo 1.21\n",
    "lib/lib.go": "package lib\n\nfunc «‸Greet»() {}\n",
    "app/go.mod":
      "module example.com/app\n\ngo 1.21\n\nrequire example.com/lib v0.0.0\n\nreplace example.com/lib => ../lib\n",
    "app/main.go": 'package main\n\nimport "example.com/lib"\n\nfunc main() { lib.«Greet»() }\n',
  }).expectReferences();
});
