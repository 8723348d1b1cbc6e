// Ways of writing that real projects are full of, and that servers report oddly.
import { expect, test } from "vitest";
import { greeters, python, typescript } from "../support/greeters.js";
import { project, renamed, TSCONFIG } from "../support/project.js";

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
  const mock = 'from unittest.mock import patch\npatch("elsewhere.greet")\nprint("we greet", "greet you")\n';
  const own = project({ ...python.files, "c.py": mock });
  const in_strings = [{ file: own.path("c.py"), count: 1, lines: [2] }];
  expect(await own.expectReferences()).toMatchObject({ in_strings });
  expect(await own.kit.tool.call({ action: "references", ...own.cursor })).toContain("\nin strings: c.py 1\n");
  expect(await own.lsp({ action: "rename", ...own.cursor, new_name: "hail", apply_edits: true })).toMatchObject({
    in_strings,
  });
  expect(own.read("c.py")).toBe(mock);
});

test.each(["from", "of", "type", "as"])("a function that is named like the contextual keyword `%s`", async (name) => {
  const keywords = 'import type { T } from "./t";\ntype U = T;\nfor (const each of [1 as U]) console.log(each);\n';
  await project({
    "tsconfig.json": TSCONFIG,
    "t.ts": "export type T = number;\n",
    "a.ts": `${keywords}export function «‸${name}»() {}\n`,
    "b.ts": `import { «${name}» } from "./a";\n${keywords}«${name}»();\n`,
  }).expectReferences();
});

test("Python: a docstring's indentation is plain spaces", async () => {
  const own = project({
    "a.py": 'def ‸greet(who):\n    """Greets.\n\n    :param who: the one\n        to greet\n    """\n',
  });
  expect((await own.lsp({ action: "hover", ...own.cursor })).contents).toMatch(/^ {4}to greet/m);
});

test.each(["tsc", "typescript-language-server"])(
  "%s: a namespace import is no use of a namesake in its module",
  async (server) => {
    const files = {
      "tsconfig.json": TSCONFIG,
      "store.ts": "// A store.\n\nexport type «‸Store» = number;\n",
      "user.ts": 'import * as Store from "./store";\nexport const one: Store.«Store» = 1;\n',
      "other.ts": 'import "./store";\nconst { Store: own } = JSON.parse("{}");\nconst pattern =\n  /Store/;\n',
    };
    const own = project(files, { servers: { typescript: server } });
    await own.expectReferences();
  },
);

test("a shorthand property that holds an import leads to what is imported", async () => {
  const own = project({
    ...typescript.files,
    "twin.ts": "export const greet = 1;\n",
    "holder.ts": 'import { greet } from "./twin";\nexport const all = { greet };\n',
  });
  await own.expectReferences();
  const { definitions } = await own.lsp({ action: "definition", file: "holder.ts", line: 2, symbol: "greet" });
  expect(own.places(definitions)).toEqual(["twin.ts:1:13-18"]);
});
