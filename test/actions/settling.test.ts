import { expect, test } from "vitest";
import { project, TSCONFIG } from "../support/project.js";

const FILES = {
  "tsconfig.json": TSCONFIG,
  "cart.ts": "export class Cart {\n  total() {}\n}\n",
  "a-far.ts": "export const far = (thing: any) => thing.total();\n",
  "near.ts": 'import "./cart";\nexport const near = (cart: any) => [cart.total(), cart.total, "total"];\n',
  "[old]/use.ts": 'import { Cart } from "../cart";\nnew Cart().total();\n',
};
const RENAME = { action: "rename", symbol: "Cart.total", new_name: "sum", apply_edits: true } as const;

test("the unresolved uses are listed with their lines, the likeliest first", async () => {
  const own = project(FILES);
  const { unresolved } = await own.lsp({ action: "references", symbol: "Cart.total" });
  expect(unresolved.map((each) => own.places([each])[0])).toEqual([
    "near.ts:2:41-46",
    "near.ts:2:55-60",
    "a-far.ts:1:41-46",
  ]);
  expect(await own.kit.tool.call({ action: "references", symbol: "Cart.total" })).toContain(
    "\nunresolved: a-far.ts:1:42 export const far = (thing: any) => thing.total();",
  );
  await expect(own.lsp(RENAME)).rejects.toMatchObject({
    code: "incomplete",
    remedy: expect.stringContaining("`include`"),
  });
});

test("include edits the unresolved uses and strings that it names, and exclude leaves others be", async () => {
  const own = project(FILES);
  const answer = await own.lsp({ ...RENAME, include: ["n*.ts"], exclude: ["a-far.ts:1:42"] });
  expect(answer).toMatchObject({ complete: true, unresolved: [], verification: { status: "passed" } });
  expect(answer.warnings).toEqual(["Left out, as asked: a-far.ts:1:42."]);
  expect(own.read("near.ts")).toBe(FILES["near.ts"].replaceAll("total", "sum"));
  expect(own.read("a-far.ts")).toBe(FILES["a-far.ts"]);
});

test("a place that is neither included nor excluded is still a gap", async () => {
  const own = project(FILES);
  const answer = await own.lsp({ ...RENAME, apply_edits: false, include: ["near.ts:2:42"], exclude: ["a-far.ts"] });
  expect([answer.complete, own.places(answer.unresolved)]).toEqual([false, ["near.ts:2:55-60"]]);
});

test("an excluded folder is not edited, checked or reported, by any action", async () => {
  const own = project(FILES);
  const exclude = ["[old]", "near.ts", "a-*"];
  const { references, complete } = await own.lsp({ action: "references", symbol: "Cart.total", exclude });
  expect([own.places(references), complete]).toEqual([["cart.ts:2:2-7"], true]);
  expect((await own.lsp({ ...RENAME, exclude })).touched_files).toEqual([own.path("cart.ts")]);
  expect((await own.lsp({ action: "diagnostics", exclude })).count).toBe(0);
  expect((await own.lsp({ action: "diagnostics" })).count).toBe(1);
});

test("a write removes the imports that it orphans, and no others", async () => {
  const own = project({
    "tsconfig.json": TSCONFIG,
    "lib.ts": "export const a = 1, b = 2, c = 3, idle = 4;\nexport default 5;\n",
    "only.ts": "export const d = 1;\n",
    "main.ts":
      'import { d } from "./only";\nimport five, { a, b as bee, idle, c } from "./lib";\n\nexport const kept = a;\nexport const gone = [five, a, bee, c, d];\n',
  });
  await own.lsp({ action: "delete_symbol", symbol: "gone", apply_edits: true });
  expect(own.read("main.ts")).toBe('import { a, idle } from "./lib";\n\nexport const kept = a;\n');
});
