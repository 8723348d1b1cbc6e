// Ways of writing that real projects are full of, and that servers report oddly.
import { expect, test } from "vitest";
import { greeters, python, typescript } from "../support/greeters.js";
import { project, renamed } from "../support/project.js";

test.each(greeters)("$language: a draft of a file that was never opened breaks its checked users", async (greeter) => {
  const { a, b, breaking, files } = greeter;
  const { lsp, kit } = project(files);
  expect((await lsp({ action: "diagnostics", file: b })).count).toBe(0);
  const { verification } = await kit.transaction((draft) => draft.writeFile(a, breaking));
  expect(verification.new_errors.map(({ file }) => file.endsWith(b))).toEqual([true]);
  expect((await lsp({ action: "diagnostics", file: b })).count).toBe(0);
});

const USERS = {
  "b.js": 'const a = require("./a");\na.«greet»("b");\nconst { «greet» } = a;\n«greet»("b");\n',
  "c.js": 'const { «greet» } = require("./a");\n«greet»("c");\n',
  "d.js": 'var «greet» = require("./a").«greet»;\n«greet»("d");\n',
  "other.js": "function greet() {}\nmodule.exports = { greet };\n",
};

test.each([
  "exports.«greet» = function (who) {};",
  "exports.«greet» = function «greet»(who) {};",
  "module.exports.«greet» = (who) => who;",
  "function «greet»(who) {}\nexports.«greet» = «greet»;",
  "function «greet»(who) {}\nmodule.exports = { «greet» };",
  "function «greet»(who) {}\nmodule.exports = { «greet»: «greet» };",
  "const «greet» = (who) => who;\nmodule.exports = {\n  size: Math.max(1, 2),\n  // Why.\n  «greet»,\n};",
  "module.exports = { «greet»(who) {} };",
])("CommonJS: a name is followed and renamed through %j", async (a) => {
  const files = { "package.json": '{ "name": "sample" }', "a.js": `${a}\n`, ...USERS };
  const own = project(files);
  await own.expectReferences({ symbol: "greet", file: "a.js" });
  await own.lsp({ action: "rename", symbol: "greet", file: "a.js", new_name: "hail", apply_edits: true });
  expect(own.snapshot()).toEqual(
    Object.fromEntries(Object.entries(files).map(([file, text]) => [file, renamed(text, "hail")])),
  );
});

test("CommonJS: an assigned function's text is the whole assignment", async () => {
  const body = "exports.greet = function (who) {\n  return who;\n};";
  const { kit } = project({ "a.js": `${body}\n` });
  expect((await kit.transaction((lsp) => lsp.getSymbolBody("a.js", "greet"))).result).toBe(body);
});

test.each(['import * as a from "./a";\nconst { «greet» } = a;', 'const { «greet» } = await import("./a");'])(
  "TypeScript: a name is followed and renamed through %j",
  async (head) => {
    const own = project({ ...typescript.files, "c.ts": `${head}\nexport const c = «greet»("c");\n` });
    await own.expectReferences();
    await own.lsp({ action: "rename", ...own.cursor, new_name: "hail", apply_edits: true });
    expect((await own.lsp({ action: "diagnostics" })).diagnostics).toEqual([]);
  },
);

test("Python: a keyword argument after a comment is no doubtful use", async () => {
  const own = project({
    ...python.files,
    "c.py": "def run(**options): ...\n\n\nrun(\n    first=1,\n    # Why.\n    greet=2,\n)\n",
  });
  await own.expectReferences();
});

test("Python: a type variable's string follows its name", async () => {
  const text = 'import typing\n\n«T» = typing.TypeVar("«T»")\n\n\ndef same(x: «T») -> «T»:\n    return x\n';
  const own = project({ "pyproject.toml": "", "a.py": text });
  await own.lsp({ action: "rename", symbol: "T", new_name: "Item", apply_edits: true });
  expect(own.read("a.py")).toBe(renamed(text, "Item"));
});

test("a string that spells the name is pointed out, and is neither a reference nor edited", async () => {
  const mock = 'from unittest.mock import patch\npatch("a.greet")\nprint("we greet", "greet you")\n';
  const own = project({ ...python.files, "c.py": mock });
  const in_strings = [{ file: own.path("c.py"), count: 1 }];
  expect(await own.expectReferences()).toMatchObject({ in_strings });
  expect(await own.kit.tool.call({ action: "references", ...own.cursor })).toContain("\nin strings: c.py 1\n");
  expect(await own.lsp({ action: "rename", ...own.cursor, new_name: "hail", apply_edits: true })).toMatchObject({
    in_strings,
  });
  expect(own.read("c.py")).toBe(mock);
});
