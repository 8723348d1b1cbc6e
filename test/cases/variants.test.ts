// Modules that stand for one another, of which the platform picks one and a server follows one.
import type { Input } from "polylsp";
import { describe, expect, test } from "vitest";
import { bash } from "../conformance/bash.fixture.js";
import { optionsFor } from "../conformance/conform.js";
import type { Fixture } from "../conformance/fixture.js";
import { lua } from "../conformance/lua.fixture.js";
import { php } from "../conformance/php.fixture.js";
import { tryOut } from "../languages/support.js";
import { project, renamed } from "../support/project.js";

const tsconfig = (options: object) => JSON.stringify({ compilerOptions: { strict: true, ...options } });
const BUNDLED = { module: "esnext", moduleResolution: "bundler", noEmit: true };
const script = (cursor = "") => `export function ${cursor}«speed»() {\n  return 1;\n}\n`;
const python = (cursor = "") => `def ${cursor}«speed»():\n    return 1\n`;
const importing = (specifier: string) => `import { «speed» } from "${specifier}";\n\nconsole.log(«speed»());\n`;
const STRANGERS = { "stranger.py": "def speed():\n    return 0\n" };

const barrels = (node: string, web: string) => ({
  "package.json": JSON.stringify({
    name: "shop",
    type: "module",
    exports: { ".": { browser: "./dist/web/index.js", default: "./dist/node/index.js" } },
  }),
  "tsconfig.json": tsconfig({ module: "nodenext", outDir: "dist", rootDir: "src" }),
  "src/node/index.ts": 'export * from "./link.js";\n',
  "src/web/index.ts": 'export { Link } from "./wire.js";\n',
  "src/node/link.ts": node,
  "src/web/wire.ts": web,
});
const loaders = (choice: string) => ({
  "package.json": "{}",
  "win.js": "exports.«speed» = () => 1;\n",
  "sun.js": "exports.«speed» = () => 2;\n",
  "unix.js": "exports.‸«speed» = () => 3;\n",
  "stranger.js": "exports.speed = () => 4;\n",
  "main.js": `${choice}\nimpl.«speed»();\n`,
  "both.js":
    'function a() {\n  const one = require("./unix");\n}\nfunction b() {\n  const one = require("./stranger");\n}\n',
});
const classes = (posix: string, windows: string, use: string) => ({
  "pyproject.toml": "",
  "shop/__init__.py": "",
  "shop/posix.py": `class PosixLink:\n${posix}`,
  "shop/win/__init__.py": "from ._link import WinLink\n",
  "shop/win/_link.py": `class WinLink:\n${windows}`,
  "shop/main.py": `import sys

if sys.platform == "win32":
    from .win import (
        WinLink as Link,
    )
else:
    from .posix import PosixLink as Link

print(${use})
`,
});

const conditions = (node: string, web: string, main = importing("#net/link")) => ({
  "package.json": JSON.stringify({
    type: "module",
    imports: { "#net/*": { node: "./node/*.ts", default: "./web/*.ts" } },
  }),
  "tsconfig.json": tsconfig({ module: "nodenext", noEmit: true }),
  "node/link.ts": node,
  "web/link.ts": web,
  "main.ts": main,
});
const aliased = (name: string) => `function ${name}() {}\nexport { ${name} as «speed» };\n`;

const PROJECTS: Record<string, Record<string, string>> = {
  "a suffix that the config does not list": {
    "tsconfig.json": tsconfig({ ...BUNDLED, moduleSuffixes: [".ios", ""] }),
    "link.ios.ts": script(),
    "link.android.ts": script("‸"),
    "main.ts": importing("./link"),
  },
  "a suffix in a React Native project": {
    "package.json": '{ "dependencies": { "react-native": "*" } }',
    "tsconfig.json": tsconfig(BUNDLED),
    "link.ts": script("‸"),
    "link.web.tsx": script(),
    "main.ts": importing("./link"),
  },
  "a member of default exports that have different names": {
    "package.json": '{ "dependencies": { "react-native": "*" } }',
    "tsconfig.json": tsconfig(BUNDLED),
    "link.ts": "export default class Plain {\n  ‸«speed»() {}\n}\n",
    "link.web.ts": "class Web {\n  «speed»() {}\n}\nexport default Web;\n",
    "main.ts": 'import Link from "./link";\n\nnew Link().«speed»();\n',
  },
  "a suffix in any other project is just a name": {
    "tsconfig.json": tsconfig(BUNDLED),
    "link.ts": script("‸"),
    "link.web.ts": "export function speed() {}\n",
  },
  "a condition in `imports`, with a pattern": {
    "package.json": JSON.stringify({
      type: "module",
      imports: { "#*": { node: "./node/*.js", default: "./web/*.js" } },
    }),
    "jsconfig.json": tsconfig({ module: "nodenext" }),
    "node/link.js": script(),
    "web/link.js": script("‸"),
    "web/other.js": "export function speed() {}\n",
    "main.js": importing("#link"),
  },
  "the `browser` field, in CommonJS": {
    "package.json": JSON.stringify({ browser: { "./node": "./web.js", fs: false } }),
    "node.js": "exports.‸«speed» = function () {};\n",
    "web.js": "module.exports = { «speed»() {} };\n",
    "main.js": 'require("./node").«speed»();\n',
  },
  "a member of classes that barrels hand on under one alias": {
    ...barrels("export class Plain {\n  ‸«speed»() {}\n}\n", "export class Web {\n  «speed»() {}\n}\n"),
    "src/node/index.ts": 'export { Plain as Link } from "./link.js";\n',
    "src/web/index.ts": 'export { Web as Link } from "./wire.js";\n',
  },
  "a member of classes that packages hand on under one alias": {
    "pyproject.toml": "",
    "unix/__init__.py": "from ._link import UnixLink as Link\n",
    "unix/_link.py": "class UnixLink:\n    def ‸«speed»(self): ...\n",
    "win/__init__.py": "from ._link import WinLink as Link\n",
    "win/_link.py": "class WinLink:\n    def «speed»(self): ...\n",
    "main.py":
      'import sys\n\nif sys.platform == "win32":\n    from win import Link\nelse:\n    from unix import Link\n\nLink().«speed»()\n',
  },
  "a name that a pattern exports": conditions(script("‸"), "export const [«speed»] = [() => 2];\n"),
  "a conditional expression": loaders(
    'const impl = process.env.A ? require("./win") : process.env.B ? require("./sun") : require("./unix");',
  ),
  "assignments to one variable": loaders(
    'let impl = require("./sun");\ntry {\n  impl = require("./win");\n} catch {\n  impl = require("./unix");\n}',
  ),
  "a member behind conditions in `exports`, and barrels": barrels(
    "export class Link {\n  ‸«speed»() {}\n}\n",
    "export class Link {\n  «speed»() {}\n}\nexport class Other {\n  speed() {}\n}\n",
  ),
  "what variants do not export stays apart": barrels(
    "const ‸«speed» = 1;\nexport class Link {\n  own = «speed»;\n}\n",
    "const speed = 2;\nexport class Link {\n  own = speed;\n}\n",
  ),
  "a name from one module or another": {
    ...STRANGERS,
    "win.py": python("‸"),
    "unix.py": python(),
    "main.py": `import sys\n\nif sys.platform == "win32":\n    from win import «speed»\nelse:\n    from unix import «speed»\n«speed»()\n`,
  },
  "one module or another, under one alias": {
    ...STRANGERS,
    "fast.py": python(),
    "slow.py": python("‸"),
    "main.py": "try:\n    import fast as impl\nexcept ImportError:\n    import slow as impl\nimpl.«speed»()\n",
  },
  "all names of one module or another": {
    ...STRANGERS,
    "win.py": python(),
    "unix.py": python("‸"),
    "compat.py": 'import os\n\nif os.name == "nt": from win import *\nelse: from unix import *\n',
    "main.py": "from compat import «speed»\n\n«speed»()\n",
  },
  "a name with an alias and an assignment in its place": {
    "slow.py": python("‸"),
    "a.py":
      "try:\n    from os import getpid as «speed»\nexcept ImportError:\n    from slow import «speed»\n«speed»()\n",
    "b.py": "try:\n    from slow import «speed»\nexcept ImportError:\n    «speed» = None\n",
  },
  "imports in two functions stay apart": {
    ...STRANGERS,
    "slow.py": python("‸"),
    "main.py": `def a(x):\n    if x:\n        from slow import «speed»\n\n        «speed»()\n\n\ndef b(x):\n    if x:\n        from stranger import speed\n\n        speed()\n`,
  },
  "a method of one class or another": classes(
    "    def ‸«speed»(self): ...\n",
    "    def «speed»(self): ...\n",
    "Link().«speed»()",
  ),
  "a keyword of one constructor or another": classes(
    "    def __init__(self, ‸«speed»=1): ...\n",
    "    def __init__(self, «speed»=1): ...\n",
    "Link(«speed»=2)",
  ),
};

describe("references and a rename", () => {
  test.each(Object.entries(PROJECTS))("%s", async (_title, files) => {
    const own = project(files);
    await own.expectReferences();
    const marked = Object.entries(files).filter(([, text]) => text.includes("«"));
    const { files: changed, status } = await tryOut(own, { action: "rename", ...own.cursor, new_name: "pace" });
    expect(changed).toEqual(Object.fromEntries(marked.map(([file, text]) => [file, renamed(text, "pace")])));
    expect(status).toBe("passed");
  });
});

test.each([
  ["a function", python("‸"), "from _native import speed", "from slow import speed", "speed()"],
  ["a module", python("‸"), "import _native as impl", "import slow as impl", "impl.speed()"],
  ["a class", "class A:\n    def ‸speed(self): ...\n", "from _native import A", "from slow import A", "A().speed()"],
])("what stands in for %s from outside the project keeps its names", async (_kind, slow, first, second, use) => {
  const own = project({
    "slow.py": slow,
    "main.py": `try:\n    ${first}\nexcept ImportError:\n    ${second}\n${use}\n`,
  });
  await expect(own.lsp({ action: "rename", ...own.cursor, new_name: "pace", apply_edits: true })).rejects.toMatchObject(
    { code: "verification_failed", message: expect.stringContaining("in its place at main.py:2:") },
  );
});

test("a CommonJS module that stands in for a package keeps its names", async () => {
  const own = project({
    "package.json": "{}",
    "slow.js": "exports.‸speed = () => 1;\n",
    "main.js": 'let impl = require("./slow");\nif (process.env.FAST) impl = require("native");\nimpl.speed();\n',
  });
  await expect(own.lsp({ action: "rename", ...own.cursor, new_name: "pace", apply_edits: true })).rejects.toMatchObject(
    {
      code: "verification_failed",
      message: expect.stringContaining("in its place at main.js:2:"),
    },
  );
});

test.each<{ fixture: Fixture; files: Record<string, string> }>([
  {
    fixture: lua,
    files: {
      ".luarc.json": "{}",
      "win.lua": "local M = {}\nfunction M.‸«speed»() end\nreturn M\n",
      "unix.lua": "local M = {}\nfunction M.«speed»() end\nreturn M\n",
      "stranger.lua": "local M = {}\nfunction M.speed() end\nreturn M\n",
      "main.lua":
        "local impl\nif os.getenv('OS') then impl = require('win') else impl = require('unix') end\nimpl.«speed»()\n",
    },
  },
  {
    fixture: bash,
    files: {
      "win.sh": "‸«speed»() { echo 1; }\n",
      "unix.sh": "«speed»() { echo 2; }\n",
      "stranger.sh": "speed() { echo 3; }\nspeed\n",
      "main.sh": 'if [ -n "$OS" ]; then source ./win.sh; else source ./unix.sh; fi\n«speed»\n',
    },
  },
  {
    fixture: php,
    files: {
      "composer.json": "{}",
      "win.php": "<?php\nfunction ‸«speed»() {}\n",
      "unix.php": "<?php\nfunction «speed»() {}\n",
      "stranger.php": "<?php\nnamespace Other;\nfunction speed() {}\n",
      "main.php": "<?php\nif (PHP_OS === 'WINNT') require 'win.php'; else require 'unix.php';\n«speed»();\n",
    },
  },
])("$fixture.language: a use ties together the definitions that it may mean", async ({ fixture, files }) => {
  const own = project(files, await optionsFor(fixture));
  await own.expectReferences();
  if (fixture.lacks?.includes("rename")) return;
  await own.lsp({ action: "rename", ...own.cursor, new_name: "pace", apply_edits: true });
  for (const [file, text] of Object.entries(files)) expect(own.read(file)).toBe(renamed(text, "pace"));
});

test.each([
  ["a suffix in a React Native project", "link.ts", "other.ts", "link.web.tsx"],
  ["one module or another, under one alias", "slow.py", "other.py", "fast.py"],
])("a declaration does not leave its variant: %s", async (title, file, to, other) => {
  await expect(
    project(PROJECTS[title]!).lsp({ action: "move_symbol", file, symbol: "speed", to, apply_edits: true }),
  ).rejects.toMatchObject({ code: "verification_failed", message: expect.stringContaining(`comes from ${other}`) });
});

test.each([
  ["a suffix in a React Native project", "link.ts", "by: number", ["link.ts", "link.web.tsx", "main.ts"]],
  ["a name from one module or another", "unix.py", "by", ["main.py", "unix.py", "win.py"]],
])("a signature changes in every variant: %s", async (title, file, parameters, changed) => {
  const change = {
    action: "change_signature",
    file,
    symbol: "speed",
    parameters: [parameters],
    values: ["by=2"],
  } satisfies Input;
  const own = project(PROJECTS[title]!);
  const added = (each: string) => `speed(${each.startsWith("main") ? 2 : parameters})`;
  expect((await tryOut(own, change)).files).toEqual(
    Object.fromEntries(changed.map((each) => [each, own.read(each).replace("speed()", added(each))])),
  );
});

test("a module's files for each platform move together", async () => {
  const own = project(PROJECTS["a suffix in a React Native project"]!);
  const before = own.read("link.ts");
  expect((await tryOut(own, { action: "move_file", file: "link.ts", to: "net/wire.ts" })).files).toEqual({
    "link.ts": null,
    "link.web.tsx": null,
    "net/wire.ts": before,
    "net/wire.web.tsx": before,
    "main.ts": own.read("main.ts").replace("./link", "./net/wire"),
  });
});

test.each([
  ["in the variant that the server follows", aliased("own"), script()],
  ["in the other variant", script(), aliased("own")],
  ["in both", aliased("plain"), aliased("web")],
])("a rename at a use changes an alias %s, and not what it stands for", async (_where, node, web) => {
  const files = conditions(node, web, importing("#net/link").replace("(«", "(‸«"));
  const own = project(files);
  const { files: changed, status } = await tryOut(own, { action: "rename", ...own.cursor, new_name: "pace" });
  const marked = Object.entries(files).filter(([, text]) => text.includes("«"));
  expect(changed).toEqual(Object.fromEntries(marked.map(([file, text]) => [file, renamed(text, "pace")])));
  expect(status).toBe("passed");
});

test.each([
  ["a namespace", 'export * as speed from "../other.js";\n', "web/link.ts:1:13"],
  ["a package's export", 'export { speed } from "quick";\n', "web/link.ts:1:10"],
  ["a package's export, under an alias", 'export { rate as speed } from "quick";\n', "web/link.ts:1:18"],
])("a variant that offers the name as %s is a gap", async (_kind, web, place) => {
  const own = project({
    ...conditions(script("‸"), web),
    "other.ts": "export const a = 1;\n",
    "node_modules/quick/index.d.ts": "export function speed(): number;\nexport function rate(): number;\n",
  });
  await expect(own.lsp({ action: "rename", ...own.cursor, new_name: "pace", apply_edits: true })).rejects.toMatchObject(
    { code: "incomplete", message: expect.stringContaining(place) },
  );
});

test.each(["node", "web"])("the files behind one pattern move together, starting from %s", async (platform) => {
  const own = project(conditions(script(), `${script()}// web\n`));
  const move = { action: "move_file", file: `${platform}/link.ts`, to: `${platform}/low/wire.ts` } as const;
  expect(await tryOut(own, move)).toMatchObject({
    status: "passed",
    files: {
      "node/link.ts": null,
      "web/link.ts": null,
      "node/low/wire.ts": own.read("node/link.ts"),
      "web/low/wire.ts": own.read("web/link.ts"),
      "main.ts": own.read("main.ts").replace("#net/link", "#net/low/wire"),
    },
  });
});

test.each([
  ["a pattern", conditions(script(), script()), "web/link.ts", "wire.ts", "node/link.ts"],
  ["a suffix", PROJECTS["a suffix in a React Native project"]!, "link.web.tsx", "wire.tsx", "link.ts"],
])("a file does not leave its variants behind: %s", async (_kind, files, file, to, other) => {
  await expect(project(files).lsp({ action: "move_file", file, to, apply_edits: true })).rejects.toMatchObject({
    code: "verification_failed",
    message: expect.stringContaining(`On another platform ${other} is loaded in the place of this file`),
  });
});

const defaults = conditions(
  "export default function ‸plain(«») {}\n",
  "export default function web(«») {}\n",
  'import speed from "#net/link";\n\nspeed(«»);\n',
);
const eitherImport = (windows: string, name: string, unix: string, own: string) => ({
  "pyproject.toml": "",
  "unix.py": `def ‸${own}(«»): ...\n`,
  "win.py": `def ${name}(«»): ...\n`,
  "main.py": `import sys\n\nif sys.platform == "win32":\n    from win import ${windows}\nelse:\n    from unix import ${unix}\n\nspeed(«»)\n`,
});
const calling = 'import { speed } from "#net/link";\n\nspeed(«»);\n';

test.each([
  ["default exports", defaults, "by: number"],
  [
    "an alias of ours",
    conditions("function ‸own(«») {}\nexport { own as speed };\n", "export function speed(«») {}\n", calling),
    "by: number",
  ],
  [
    "an alias of theirs",
    conditions("export function ‸speed(«») {}\n", "function own(«») {}\nexport { own as speed };\n", calling),
    "by: number",
  ],
  ["imports under one alias", eitherImport("quick as speed", "quick", "slow as speed", "slow"), "by"],
  ["an import under an alias of theirs", eitherImport("quick as speed", "quick", "speed", "speed"), "by"],
  ["an import under an alias of ours", eitherImport("speed", "speed", "slow as speed", "slow"), "by"],
])("a signature changes in variants that have different names: %s", async (_kind, marked, parameter) => {
  const fill = (text: (file: string) => string) =>
    Object.entries(marked).map(([file, each]) => [file, each.replaceAll("«»", text(file))] as const);
  const own = project(Object.fromEntries(fill(() => "")));
  const change = { action: "change_signature", parameters: [parameter], values: ["by=2"] } satisfies Partial<Input>;
  const { files, status } = await tryOut(own, { ...change, ...own.cursor });
  const expected = fill((file) => (file.startsWith("main") ? "2" : parameter))
    .map(([file, text]) => [file, text.replace("‸", "")] as const)
    .filter(([file, text]) => text !== own.read(file));
  expect({ files, status }).toEqual({ files: Object.fromEntries(expected), status: "passed" });
});

test("the rename of one default export leaves the other's name alone", async () => {
  const own = project(conditions("export default function ‸plain() {}\n", "export default function web() {}\n", ""));
  const { files, status } = await tryOut(own, { action: "rename", ...own.cursor, new_name: "pace" });
  expect(files).toEqual({ "node/link.ts": "export default function pace() {}\n" });
  expect(status).toBe("passed");
});

test.each([
  ["a namespace", 'export * as speed from "../other.js";\n'],
  ["another module's default", 'export { default as speed } from "../other.js";\n'],
])("a name that the followed variant gives to %s has a gap in the other", async (_kind, node) => {
  const main = 'import { speed } from "#net/link";\n\nconsole.log(‸speed);\n';
  const own = project({ ...conditions(node, script(), main), "other.ts": "export default function other() {}\n" });
  await expect(own.lsp({ action: "rename", ...own.cursor, new_name: "pace", apply_edits: true })).rejects.toMatchObject(
    { code: "incomplete", message: expect.stringContaining("web/link.ts:1:17") },
  );
});

test("a CommonJS variant that assigns another function to the name is a gap, which `include` settles", async () => {
  const own = project({
    "package.json": JSON.stringify({ browser: { "./node.js": "./web.js" } }),
    "node.js": "exports.‸speed = function () {};\n",
    "web.js": "function own() {}\nexports.speed = own;\n",
  });
  const rename = { action: "rename", ...own.cursor, new_name: "pace" } as const;
  await expect(own.lsp({ ...rename, apply_edits: true })).rejects.toMatchObject({
    code: "incomplete",
    message: expect.stringContaining("web.js:2:9"),
  });
  expect((await tryOut(own, { ...rename, include: ["web.js"] })).files).toEqual({
    "node.js": "exports.pace = function () {};\n",
    "web.js": "function own() {}\nexports.pace = own;\n",
  });
});
