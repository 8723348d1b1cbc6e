import type { Input } from "polylsp";
import { expect, test } from "vitest";
import { project } from "../support/project.js";
import { expectCompiles, expectRefusal, expectWrite, json, sideOf, tsconfig, type Changing } from "./support.js";

const STRICT = { "tsconfig.json": tsconfig({ noUnusedLocals: true, verbatimModuleSyntax: true }) };

const move = (symbols: string, to = "b.ts", file = "a.ts"): Input => ({
  action: "move_symbol",
  file,
  symbols: symbols.split(" "),
  to,
});

async function expectMove(files: Changing, input: Input, warnings?: RegExp[]) {
  await expectCompiles(await expectWrite({ ...STRICT, ...files }, input, warnings));
}

/** Moves JavaScript, which no compiler checks, and compares what `main` prints afterwards. */
async function expectRuns(files: Changing, input: Input, main: string, printed: string, warnings?: RegExp[]) {
  const own = await expectWrite(files, input, warnings);
  expect(await own.run(process.execPath, [main])).toEqual({ status: 0, stdout: printed, stderr: "" });
}

test("overloads and comments move; the source drops what it no longer uses and exports what is needed", async () => {
  const moved = `/** Formats a price. */
export function format(price: Price): string;
// The short form.
export function format(price: number): string;
export function format(price: Price | number, { unit }: Options = { unit: UNIT }): string {
  const pad = 1;
  return round(typeof price === "number" ? price : price.net + pad) + unit;
} // Formats.
`;
  await expectMove(
    {
      "math.ts": "export const round = Math.round;\nexport const pad = 2;\nexport type Price = { net: number };\n",
      "a.ts": `// Copyright the authors.
import { pad⟦, round, type Price→⟧ } from "./math";

⟦→export ⟧const UNIT = "€";
⟦→export ⟧interface Options {
  unit: string;
}

⟦${moved}
→⟧export const wide = pad * 2;
`,
      "⟦→lib/b.ts⟧": `import { round, type Price } from "../math";\nimport { type Options, UNIT } from "../a";\n\n${moved}`,
      "main.ts": `import { ⟦format, →⟧wide } from "./a";\n⟦→import { format } from "./lib/b";\n⟧\nformat(wide);\n`,
    },
    move("format", "lib/b.ts"),
  );
});

test("every way of taking the name follows it, each in its own style", async () => {
  await expectMove(
    {
      "tsconfig.json": tsconfig({ allowImportingTsExtensions: true, paths: { "@/*": ["./*"] } }),
      "a.ts": "⟦export class Cart {}\n→⟧export const stays = 1;\n",
      "b.ts": "export const other = 2;\n⟦→\nexport class Cart {}\n⟧",
      "alias.ts": `import { Cart as Basket } from '@/⟦a→b⟧'\nnew Basket()\n`,
      "extension.ts": `import {⟦Cart, →⟧stays} from './a.ts'\n⟦→import {Cart} from './b.ts'\n⟧new Cart(), stays\n`,
      "merged.ts": `⟦import { Cart } from "./a";\n→⟧import { ⟦→Cart, ⟧other } from "./b";\nnew Cart(), other;\n`,
      "type.ts": `import type {\n⟦  // The cart.\n  Cart,\n→⟧  stays, // Stays.\n} from "./a.js";\n⟦→import type { Cart } from "./b.js";\n⟧import { other } from "./b.js";\nexport const all: [Cart?, (typeof stays)?, number?] = [, , other];\n`,
      "named.ts": `export { ⟦Cart as Trolley, →⟧stays } from "./a";\n⟦→export { Cart as Trolley } from "./b";\n⟧`,
      "star.ts": `export * from "./a";\n⟦→export { Cart } from "./b";\n⟧`,
      "stars.ts": `export * from "./a";\nexport * from "./b";\n`,
      "through.ts": `import { Cart } from "./star";\nnew Cart();\n`,
      "space.ts": `import * as a from "./⟦a→b⟧";\nexport const cart: a.Cart = new a.Cart();\n`,
      "spaces.ts": `import * as a from "./a";\n⟦→import { Cart as Cart2 } from "./b";\n⟧export const Cart = [new ⟦a.Cart→Cart2⟧(), a.stays];\n`,
      "dynamic.ts": `const { Cart } = await import("./⟦a→b⟧");
void import("./⟦a→b⟧").then((module) => new module.Cart());
void import("./a").then(({ stays }) => stays);
export const cart: import("./⟦a→b⟧").Cart = new Cart();
`,
    },
    move("Cart"),
  );
});

test("the target keeps one import of each thing, and a clashing one gets another name", async () => {
  await expectMove(
    {
      "x.ts": "export const same = 1;\nexport const clash = 2;\nexport class Kind {}\n",
      "y.ts": `export { same } from "./x";\nexport const clash = 3;\n`,
      "a.ts": `⟦import { clash, Kind, same } from "./x";
import { own as theirs } from "./b";
→import { f } from "./b";
⟧
⟦export const f = () => ({ clash, same, theirs, kind: new Kind() });

→⟧export const g = () => f();
`,
      "b.ts": `⟦import { f as alias } from "./a";
import type { Kind } from "./x";
→⟧import { clash, same } from "./y";
⟦→import { clash as clash2, Kind } from "./x";
⟧
export const own = clash + same;
⟦→export const f = () => ({ clash: clash2, same, theirs: own, kind: new Kind() });

⟧export const kind: Kind = ⟦alias→f⟧().kind;
`,
    },
    move("f"),
  );
});

test("a default export stays one in a new file, and gets its name in a file that has code", async () => {
  const files = (target: Changing, taken: string, lazy: string) => ({
    "a.ts": "export const stays = 1;\n⟦\nexport default function greet() {}\n→⟧",
    "main.ts": `import ⟦hello, →⟧{ stays } from "./a";\n⟦→import ${taken} from "./b";\n⟧hello(), stays;\n`,
    "lazy.ts": `export const run = async () => (await import("./⟦a→b⟧")).⟦default→${lazy}⟧();\n`,
    ...target,
  });
  await expectMove(files({ "⟦→b.ts⟧": "export default function greet() {}\n" }, "hello", "default"), move("greet"));
  const existing = { "b.ts": "export default 1;\n⟦→\nexport function greet() {}\n⟧" };
  await expectMove(files(existing, "{ greet as hello }", "greet"), move("greet"));
});

test("merged declarations, assigned members, one of several declarators and listed exports move", async () => {
  await expectMove(
    {
      "a.ts": `const ⟦one = 1, →⟧two = 2;
⟦function make() {}
make.count = one;
declare namespace make {
  type Made = void;
}
→⟧export { ⟦make as create, one, →⟧two };
`,
      "⟦→b.ts⟧": `export const one = 1;

export function make() {}
make.count = one;
export declare namespace make {
  type Made = void;
}
`,
      "main.ts": `import { ⟦create→make as create⟧ } from "./⟦a→b⟧";\nexport const made: create.Made = create();\n`,
    },
    move("make one"),
  );
});

test("a module that is taken whole, or that a package offers, goes on exporting the name", async () => {
  const files = {
    "a.ts": `⟦export type T = 1;\n→export type { T } from "./b";\nexport { f } from "./b";\n\n⟧export const stays = 1;\n⟦export const f = 2;\n→⟧`,
    "⟦→b.ts⟧": "export type T = 1;\n\nexport const f = 2;\n",
  };
  await expectMove({ ...files, "all.ts": `export * as a from "./a";\n` }, move("T f"), [/all.ts:1 takes the module/]);
  const manifest = json({ name: "p", exports: "./a.ts" });
  await expectMove({ ...files, "package.json": manifest }, move("T f"), [/package.json offers/]);
});

test("a component keeps its directive, its JSX factory and its assets, in the file's line ends", async () => {
  const crlf = (text: string) => text.replaceAll("\n", "\r\n");
  const button = `export const Button = () => <b className={css}>React 😀</b>;\n`;
  await expectMove(
    {
      "tsconfig.json": tsconfig({ jsx: "react", noUnusedLocals: true }),
      "env.d.ts": `declare module "*.css";\ndeclare module "react";\ndeclare namespace JSX { interface IntrinsicElements { b: { className: string } } }\n`,
      "a.css": "",
      "a.tsx": crlf(
        `\uFEFF"use client";\n\n⟦import React from "react";\nimport css from "./a.css";\n\n${button}→⟧export const n = 1;\n`,
      ),
      "⟦→ui/b.tsx⟧": crlf(`"use client";\n\nimport React from "react";\nimport css from "../a.css";\n\n${button}`),
    },
    move("Button", "ui/b.tsx", "a.tsx"),
  );
});

test("JavaScript modules get extensions, and their types in comments follow", async () => {
  const area = `/** @param {Size} size */\nexport const area = (size) => size.side ** 2;\n`;
  await expectRuns(
    {
      "package.json": json({ type: "module" }),
      "a.js": `⟦→import { area } from "./b.js";\n\n⟧/** @typedef {{ side: number }} Size */\n\n⟦${area}\n→⟧export const unit = () => area({ side: 1 });\n`,
      "⟦→b.js⟧": `/** @import { Size } from "./a.js" */\n\n${area}`,
      "main.js": `import { ⟦area, →⟧unit } from "./a.js";\n⟦→import { area } from "./b.js";\n⟧console.log(area({ side: 3 }), unit());\n`,
    },
    move("area", "b.js", "a.js"),
    "main.js",
    "9 1\n",
  );
});

test("CommonJS is moved as CommonJS", async () => {
  const base = "function base(file) {\n  return path.basename(file);\n}\n";
  await expectRuns(
    {
      "a.js": `'use strict';\n\nvar ⟦path = require('node:path')→{ base } = require('./b')⟧;\n\n⟦${base}\n→⟧module.exports = { ⟦base, →⟧twice: (file) => base(file).repeat(2) };\n`,
      "⟦→b.js⟧": `'use strict';\n\nvar path = require('node:path');\n\n${base}\nmodule.exports = { base };\n`,
      "main.js": `const { ⟦base, →⟧twice } = require('./a');
⟦→const { base } = require('./b');
⟧const one = require('./⟦a→b⟧').base;
console.log(base('x/y'), twice('x/y'), one('x/z'));
`,
    },
    move("base", "b.js", "a.js"),
    "main.js",
    "y yy z\n",
  );
  await expectRuns(
    {
      "a.js": `⟦exports.one = function () {\n  return 1;\n};→const { one } = require("./b");⟧\n\nexports.two = () => ⟦exports.one→one⟧() + 1;\n`,
      "b.js": `module.exports = { zero: 0 };\n⟦→\nmodule.exports.one = function () {\n  return 1;\n};\n⟧`,
      "main.js": `const a = require("./a");\n⟦→const { one } = require("./b");\n⟧console.log(⟦a.one→one⟧(), a.two());\n`,
    },
    move("one", "b.js", "a.js"),
    "main.js",
    "1 2\n",
  );
});

test.each<[string, Record<string, string>, RegExp]>([
  ["a name in use", { "a.ts": "export interface f {}\n", "b.ts": "export interface f {}\n" }, /already has a `f`/],
  [
    "a global that the target would capture",
    { "a.ts": "export const f = () => new Map();\n", "b.ts": "export class Map {}\n" },
    /uses the global `Map`/,
  ],
  ["an assignment across modules", { "a.ts": "let n = 0;\nexport const f = () => n++;\n" }, /assigns to `n` at a.ts:2/],
  [
    "a cycle that reads a name too early",
    {
      "a.ts": "const rate = 2;\nconst twice = () => rate * 2;\nexport const f = twice();\nexport const g = () => f;\n",
    },
    /`twice` is read here while the module loads.*a.ts → b.ts → a.ts/,
  ],
  [
    "a longer cycle that breaks a bystander",
    {
      "a.ts": `import { Child } from "./c";\nexport const f = () => new Child();\n`,
      "b.ts": "export class Base {}\n",
      "c.ts": `import { Base } from "./b";\nexport class Child extends Base {}\n`,
    },
    /`Base` is read here.*b.ts → c.ts → b.ts/,
  ],
])("%s is refused", (_, files, cause) =>
  expectRefusal({ ...STRICT, ...files }, move("f"), "verification_failed", cause),
);

test("what cannot move is bad input, and says why", async () => {
  const own = project({
    ...STRICT,
    "a.tsx": "export const { x, y } = { x: 1, y: 2 };\nexport class C {\n  m() {}\n}\nexport const J = <b />;\n",
  });
  const causes = [
    ["x", "b.ts", /x, y are declared together/],
    ["C.m", "b.ts", /not a top-level/],
    ["C", "b.js", /holds TypeScript, and b.js JavaScript/],
    ["C", "a.tsx", /already in/],
    ["J", "b.ts", /has JSX/],
  ] as const;
  for (const [symbol, to, cause] of causes) {
    const message: unknown = expect.stringMatching(cause);
    await expect(own.lsp(move(symbol, to, "a.tsx"))).rejects.toMatchObject({ code: "invalid_input", message });
  }
});

test("a script moves symbols out of a file that only its draft has, and on again", async () => {
  const files = {
    ...STRICT,
    "⟦→c.ts⟧": "export const one = 1;\n",
    "⟦→b.ts⟧": `import { one } from "./c";\n\nexport const two = () => one + 1;\n`,
    "index.ts": `⟦export {};→export { one } from "./c";\nexport { two } from "./b";⟧\n`,
  };
  const own = project(sideOf(files, "before"));
  const code = `await lsp.writeFile("a.ts", "export const one = 1;\\nexport const two = () => one + 1;\\n");
    await lsp.writeFile("index.ts", 'export * from "./a";\\n');
    await lsp.moveSymbols("a.ts", ["one", "two"], "b.ts");
    await lsp.moveSymbol("b.ts", "one", "c.ts");
    await lsp.deleteFile("a.ts");`;
  await own.lsp({ action: "execute", code, apply_edits: true });
  expect(own.snapshot()).toEqual({
    ...sideOf(files, "after"),
    "index.ts": `export { two } from "./b";\nexport { one } from "./c";\n`,
  });
});

test("dependencies come from every overload, and not from locals, keys or the text of JSX", async () => {
  const own = project({
    "tsconfig.json": tsconfig({ jsx: "preserve", strict: false }),
    "x.ts":
      "export type Id = string;\nexport const rate = 1, key = 2, local = 3, Text = 4;\nexport const Box = (_: {}) => null;\n",
    "a.tsx": `import { Box, key, local, rate, Text, type Id } from "./x";
export function f(id: Id): unknown;
export function f(local: unknown) {
  return <Box>Text {[{ key: local, rate }, undefined]}</Box>;
}
`,
  });
  const { dependencies, complete } = await own.lsp({ action: "dependencies", symbol: "f" });
  expect({ paths: dependencies.map(({ path }) => path), complete }).toEqual({
    paths: ["Id", "Box", "rate"],
    complete: true,
  });
});
