import fs from "node:fs";
import { expect, test } from "vitest";
import { project } from "../support/project.js";
import { expectCompiles, expectRefusal, expectWrite, json, sideOf, tsconfig } from "./support.js";

const move = (file: string, to: string) => ({ action: "move_file" as const, file, to });
const A = "export const a = 1;\n";

test("every way of naming a module follows it, each in its own style", async () => {
  await expectWrite(
    {
      "tsconfig.json": tsconfig({ paths: { "@/*": ["./src/*"], theA: ["./src/⟦a→lib/a⟧.ts"] } }, { include: ["src"] }),
      "package.json": json({
        name: "app",
        main: "src/⟦a→lib/a⟧.js",
        exports: { "./a": { default: "./src/⟦a→lib/a⟧.ts" } },
        imports: { "#*": "./src/*.ts" },
      }),
      "src/⟦a→lib/a⟧.ts": A,
      "src/index.ts": `export * from "./⟦a→lib/a⟧";\nexport { a as b } from './⟦a→lib/a⟧.js';\n`,
      "src/deep/b.ts": `/// <reference path="../⟦a→lib/a⟧.ts" />
import "../⟦a→lib/a⟧";
import { a } from "@/⟦a→lib/a⟧";
import { a as a2 } from "theA";
import { a as a3 } from "#⟦a→lib/a⟧";
import { a as a4 } from "app/a";
import a5 = require("../⟦a→lib/a⟧");
import Worker from "../⟦a→lib/a⟧.ts?worker";
type A = typeof import("../⟦a→lib/a⟧");
declare module "../⟦a→lib/a⟧" {}
await import(/* lazy */ \`../⟦a→lib/a⟧\`);
new URL("../⟦a→lib/a⟧.js", import.meta.url);
`,
      "src/view.tsx": `export const view = <p>It's {"😀"} here</p>;\nimport("./⟦a→lib/a⟧");\n`,
      "test/a.test.ts": `vi.mock("../src/⟦a→lib/a⟧", () => vi.importActual("@/⟦a→lib/a⟧"));\njest.requireActual("../src/⟦a→lib/a⟧");\n`,
      "scripts/run.cjs": `/** @import { a } from "../src/⟦a→lib/a⟧" */\n/** @type {import("../src/⟦a→lib/a⟧").a} */\nconst a = require.resolve("../src/⟦a→lib/a⟧");\n`,
      "src/other/a.ts": A,
      "src/other/c.ts": `import "./a";\nexport const sample = 'import "../a"';\n`,
    },
    move("src/a.ts", "src/lib/a.ts"),
  );
});

test("the moved file's own imports, assets and paths keep their targets", async () => {
  await expectWrite(
    {
      "tsconfig.json": tsconfig({ paths: { "@/*": ["./src/*"] } }),
      "src/⟦a→ui/deep/a⟧.ts": `\uFEFFimport "⟦.→../..⟧/a.css";\r
import logo from "⟦.→../..⟧/logo.svg?url";\r
import data from "⟦.→../..⟧/data.json" with { type: "json" };\r
import { b } from "⟦.→../..⟧";\r
import "@/a.css";\r
import "⟦.→../..⟧/generated/client";\r
import path from "node:path";\r
path.join(__dirname, "⟦→../../⟧pages");\r
import(\`⟦.→../..⟧/pages/\${b}.ts\`);\r
import.meta.glob(["⟦.→../..⟧/pages/*.ts", "!⟦.→../..⟧/pages/x.ts"]);\r
`,
      "src/index.ts": "export const b = 1;\n",
      "src/pages/x.ts": A,
      "src/a.css": "",
      "src/logo.svg": "<svg/>",
      "src/data.json": "{}",
    },
    move("src/a.ts", "src/ui/deep/a.ts"),
  );
});

test.each(["logo.svg", "theme.module.css", "data.json"])("%s is followed like a module", async (name) => {
  const imports = `import "./⟦→assets/⟧${name}";\nimport "~/⟦→assets/⟧${name}";\nnew URL("⟦→assets/⟧${name}", import.meta.url);\n`;
  const files = { "tsconfig.json": tsconfig({ paths: { "~/*": ["./src/*"] } }), "src/a.ts": imports };
  await expectWrite({ ...files, [`src/⟦→assets/⟧${name}`]: "{}" }, move(`src/${name}`, `src/assets/${name}`));
});

test("a file that becomes its directory's index needs new specifiers only under the rules of Node", async () => {
  const files = { "⟦a→a/index⟧.ts": A, "b.ts": `import "./a";\n` };
  await expectWrite({ ...files, "tsconfig.json": tsconfig() }, move("a.ts", "a/index.ts"));
  const node = { "tsconfig.json": tsconfig({ module: "nodenext" }), "package.json": json({ type: "module" }) };
  await expectCompiles(
    await expectWrite({ ...files, ...node, "b.ts": `import "./⟦a→a/index⟧.js";\n` }, move("a.ts", "a/index.ts")),
  );
});

test("an index that leaves is found through specifiers that do not name it", async () => {
  await expectWrite(
    {
      "tsconfig.json": tsconfig(),
      "lib/⟦index→main⟧.ts": A,
      "lib/x/b.ts": `import "⟦..→../main⟧";\nimport "⟦../→../main⟧";\n`,
      "c.ts": `import "./lib⟦→/main⟧";\nimport "./lib/⟦index→main⟧";\n`,
    },
    move("lib/index.ts", "lib/main.ts"),
  );
});

test("an import that the new file would capture keeps its module", async () => {
  const files = { "tsconfig.json": tsconfig(), "⟦a→b⟧.ts": A, "b/index.ts": A, "c.ts": `import "./b⟦→/index⟧";\n` };
  await expectWrite(files, move("a.ts", "b.ts"));
});

test("a directory takes its aliases, includes and inner imports along", async () => {
  const own = await expectWrite(
    {
      "tsconfig.json": `{\n  // Kept.\n  "extends": "./base.json",\n  "include": ["⟦util→lib/tools⟧/**/*", "main.ts"],\n}\n`,
      "base.json": tsconfig({ paths: { "@util/*": ["./⟦util→lib/tools⟧/*"] } }),
      "⟦util→lib/tools⟧/index.ts": `export * from "./a";\nimport "⟦..→../..⟧/main";\n`,
      "⟦util→lib/tools⟧/a.ts": A,
      "main.ts": `import "./⟦util→lib/tools⟧";\nimport "@util/a";\nexport const load = (x: string) => import(\`./⟦util→lib/tools⟧/\${x}\`);\n`,
    },
    move("util", "lib/tools"),
  );
  await expectCompiles(own);
});

test("CommonJS with no config, and baseUrl in a jsconfig", async () => {
  const own = await expectWrite(
    {
      "⟦a→lib/a⟧.js": `module.exports = require("⟦.→..⟧/data").n + require("⟦.→..⟧/pkg");\n`,
      "data.json": `{ "n": 1 }`,
      "pkg/package.json": json({ main: "two.js" }),
      "pkg/two.js": "module.exports = 2;\n",
      "main.js": `console.log(require("./⟦a→lib/a⟧"));\n`,
    },
    move("a.js", "lib/a.js"),
  );
  expect((await own.run(process.execPath, ["main.js"])).stdout).toBe("3\n");
  await expectWrite(
    {
      "jsconfig.json": json({ compilerOptions: { baseUrl: "src" } }),
      "src/⟦ui/Button.jsx→kit/Button.tsx⟧": A,
      "src/App.jsx": `import "⟦ui→kit⟧/Button";\n`,
    },
    move("src/ui/Button.jsx", "src/kit/Button.tsx"),
  );
});

test("aliases come from the referenced config that includes the importer", async () => {
  await expectWrite(
    {
      "tsconfig.json": json({ files: [], references: [{ path: "./tsconfig.app.json" }] }),
      "tsconfig.app.json": tsconfig({ paths: { "@/*": ["./src/*"] } }, { include: ["src"] }),
      "src/⟦a→it's/[id]⟧.ts": A,
      "src/b.ts": `import "@/⟦a→it's/[id]⟧";\nimport './⟦a→it\\'s/[id]⟧';\n`,
    },
    move("src/a.ts", "src/it's/[id].ts"),
  );
});

const built = tsconfig({ noEmit: false, composite: true, rootDir: "src", outDir: "dist" }, { include: ["src"] });
const workspace = { "package.json": json({ workspaces: ["packages/*"] }) };

test("exports that name build output follow the source, as do the packages that import through them", async () => {
  await expectWrite(
    {
      ...workspace,
      "packages/core/package.json": json({
        name: "@x/core",
        exports: { ".": { types: "./dist/⟦a→lib/a⟧.d.ts", default: "./dist/⟦a→lib/a⟧.js" }, "./*": "./dist/*.js" },
      }),
      "packages/core/tsconfig.json": built,
      "packages/core/src/⟦a→lib/a⟧.ts": A,
      "packages/app/package.json": json({ name: "app" }),
      "packages/app/tsconfig.json": built,
      "packages/app/src/b.ts": `import "@x/core";\nimport "@x/core/⟦a→lib/a⟧";\n`,
    },
    move("packages/core/src/a.ts", "packages/core/src/lib/a.ts"),
    [/no longer exports @x\/core\/a,/],
  );
});

test("a file that changes package is imported by the package's name", async () => {
  await expectWrite(
    {
      ...workspace,
      "packages/core/package.json": json({ name: "@x/core", exports: { "./*": "./src/*.ts" } }),
      "packages/core/src/c.ts": A,
      "packages/app/package.json": json({ name: "app" }),
      "packages/⟦app→core⟧/src/a.ts": `import "⟦@x/core→.⟧/c";\n`,
      "packages/app/src/b.ts": `import "⟦.→@x/core⟧/a";\n`,
    },
    move("packages/app/src/a.ts", "packages/core/src/a.ts"),
  );
});

test("a whole package moves under its installed link", async () => {
  const files = {
    "package.json": json({ workspaces: ["⟦core→libs/core⟧", "app"] }),
    "base.json": tsconfig(),
    "⟦core→libs/core⟧/package.json": json({ name: "core", main: "src/a.ts" }),
    "⟦core→libs/core⟧/tsconfig.json": json({ extends: "⟦..→../..⟧/base.json", include: ["src"] }),
    "⟦core→libs/core⟧/src/a.ts": A,
    "app/package.json": json({ name: "app", dependencies: { core: "file:../⟦core→libs/core⟧" } }),
    "app/tsconfig.json": json({ references: [{ path: "../⟦core→libs/core⟧" }] }),
    "app/b.ts": `import "core";\nimport "core/src/a";\n`,
  };
  const own = project(sideOf(files, "before"));
  fs.mkdirSync(own.path("app/node_modules"));
  fs.symlinkSync(own.path("core"), own.path("app/node_modules/core"), "junction");
  const answer = await own.lsp({ ...move("core", "libs/core"), apply_edits: true });
  expect(answer.warnings).toEqual([expect.stringMatching(/links core at the new path/)]);
  fs.rmSync(own.path("app/node_modules"), { recursive: true });
  expect(own.snapshot()).toEqual(sideOf(files, "after"));
});

test("what cannot be followed is refused, with the cause", async () => {
  const plain = { "tsconfig.json": tsconfig(), "src/util/a.ts": A };
  const input = move("src/util/a.ts", "src/a.ts");
  await expectRefusal({ ...plain, "src/b.ts": `import "~/util/a";\n` }, input, "incomplete", /src\/b.ts:1 .* alias/);

  const rooted = { ...plain, "tsconfig.json": built, "src/b.ts": `import "./util/a";\n` };
  await expectRefusal(rooted, move("src/util/a.ts", "a.ts"), "verification_failed", /would lead out of src/);

  const ambient = { "tsconfig.json": built, "src/env.d.ts": "declare const VERSION: string;\n" };
  await expectRefusal(ambient, move("src/env.d.ts", "types/env.d.ts"), "verification_failed", /declares globals/);
});

test("JavaScript and its declarations move together or not at all", async () => {
  const files = {
    "tsconfig.json": tsconfig(),
    "⟦a→lib/a⟧.js": A,
    "⟦a→lib/a⟧.d.ts": "export declare const a: number;\n",
    "b.ts": `export { a } from "./⟦a→lib/a⟧.js";\n`,
  };
  await expectRefusal(sideOf(files, "before"), move("a.js", "lib/a.js"), "verification_failed", /would lose its types/);
  const code = `await lsp.moveFile("a.js", "lib/a.js"); await lsp.moveFile("a.d.ts", "lib/a.d.ts")`;
  await expectWrite(files, { action: "execute", code });
});

test.each([
  ["a bare import", { "b.ts": `import "./a";\n` }, "a.ts"],
  ["unchecked JavaScript", { "b.js": `require("./a");\n` }, "a.ts"],
  ["an asset's import", { "b.ts": `import "./a.css";\n`, "a.css": "" }, "a.css"],
])("a script cannot delete a file from under %s", async (_name, files, file) => {
  const input = { action: "execute", code: `await lsp.deleteFile("${file}")` } as const;
  await expectRefusal(
    { "tsconfig.json": tsconfig(), "a.ts": A, ...files },
    input,
    "verification_failed",
    /resolve to nothing/,
  );
});

test("a computed path that may have led to the file is pointed out", async () => {
  const files = { "⟦locales→i18n⟧/de.js": A, "locales/en.js": A, "b.js": "import(`./locales/${lang}.js`);\n" };
  await expectWrite(files, move("locales/de.js", "i18n/de.js"), [/b.js:1 are computed/]);
});
