import { expect, test } from "vitest";
import { project, renamed } from "../support/project.js";
import { expectWrite, tsconfig } from "./support.js";

const GREET = { "a.ts": "export function «gre‸et»(): string {\n  return '';\n}\n" };

async function expectFollowed(files: Record<string, string>) {
  const own = project(files);
  await own.expectReferences();
  await own.lsp({ action: "rename", ...own.cursor, new_name: "hail", apply_edits: true });
  expect(own.snapshot()).toEqual(
    Object.fromEntries(Object.entries(files).map(([file, text]) => [file, renamed(text, "hail")])),
  );
}

test("a name is followed through each way of taking a dynamic import apart", () =>
  expectFollowed({
    "tsconfig.json": tsconfig(),
    ...GREET,
    "then.ts": `export const a = import("./a").then(({ «greet» }) => «greet»());\n`,
    "async.ts": `export const a = import("./a")\n  .then(async function ({ «greet» }) {\n    return «greet»();\n  });\n`,
    "all.ts": `const [{ «greet» }, n] = await Promise.all([import("./a"), 1]);\nexport const a = «greet»() + n;\n`,
    "later.ts": `const module = await import("./a");\nconst { «greet» } = module;\nexport const a = «greet»();\n`,
    "other.ts": `export const a = Promise.resolve({ greet: 1 }).then(({ greet }) => greet);\n`,
  }));

test.each([
  ["that the config leaves out", {}],
  ["that the config includes", { allowJs: true }],
])("CommonJS %s is followed into a TypeScript module", (_, options) =>
  expectFollowed({
    "tsconfig.json": tsconfig(options),
    ...GREET,
    "b.cjs": `const { «greet» } = require("./a");\n«greet»();\n`,
    "c.cjs": `const a = require("./a.js");\na.«greet»();\nrequire("./a").«greet»();\n`,
    "d.cjs": `const «greet» = require("./a").«greet»;\nmodule.exports = () => «greet»();\n`,
  }),
);

test("the text of JSX is no code, and its quotes and slashes hide none", () =>
  expectFollowed({
    "tsconfig.json": tsconfig({ jsx: "preserve", strict: false }),
    ...GREET,
    "b.tsx": `import { «greet» } from "./a";
const same = <T,>(value: T) => value;
export const page = (
  <>
    <p title="greet" onClick={() => <i>greet</i>}>We greet you, don't {«greet»()} won't</p>
    <a>https://example.com/greet {same(«greet»)}</a>
    {1 < 2 && <b {...{}} />} greet
  </>
);
`,
    "c.ts": `import { «greet» } from "./a";\nexport const cast = <string>«greet»() + "</string>" + «greet»();\n`,
  }));

test("a rename goes through barrels, and keeps aliases and the shapes of objects", async () => {
  await expectWrite(
    {
      "tsconfig.json": tsconfig(),
      "a.ts":
        "const ⟦greet→hail⟧ = () => 1;\nexport { ⟦greet→hail⟧, ⟦greet→hail⟧ as hello };\nexport default ⟦greet→hail⟧;\n",
      "inner.ts": `export { ⟦greet→hail⟧, hello } from "./a";\n`,
      "star.ts": `export * from "./inner";\nexport * as all from "./inner";\n`,
      "outer.ts": `import { ⟦greet→hail⟧ } from "./star";\nexport { ⟦greet→hail⟧ };\nexport type { ⟦greet→hail⟧ as Greet } from "./a";\n`,
      "main.ts": `import { ⟦greet→hail⟧, ⟦greet→hail⟧ as own } from "./outer";
import { all, hello } from "./star";
export const table = { ⟦greet→greet: hail⟧, own, hello };
const { greet: taken } = table;
export const sum = table.greet() + taken() + all.⟦greet→hail⟧() + all["⟦greet→hail⟧"]();
`,
    },
    { action: "rename", file: "a.ts", symbol: "greet", new_name: "hail" },
  );
});

test("a renamed property leaves the variables of its shorthands alone", async () => {
  await expectWrite(
    {
      "tsconfig.json": tsconfig(),
      "a.ts": `export interface Cart {
  ⟦total→sum⟧: number;
}
export const make = (total: number): Cart => ({ ⟦total→sum: total⟧ });
export const read = ({ ⟦total→sum: total⟧ }: Cart) => total;
`,
    },
    { action: "rename", file: "a.ts", symbol: "Cart.total", new_name: "sum" },
  );
});
