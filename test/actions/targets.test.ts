import fs from "node:fs";
import type { Input } from "polylsp";
import { afterAll, expect, test } from "vitest";
import { go } from "../support/greeters.js";
import { project, Project, TSCONFIG } from "../support/project.js";

const own = new Project({
  "tsconfig.json": TSCONFIG,
  "cart.ts":
    "export class Cart {\n  total() { return 1; }\n}\nexport namespace Shop { export class Till { total() {} } }\n",
  "pick.ts":
    "export function pick(a: string): void;\nexport function pick(a: number): void;\nexport function pick(a: unknown) {}\n",
  "index.ts":
    'export { pick } from "./pick";\nimport { Cart } from "./cart";\nexport const due = new Cart().total();\n',
  "logo.png": Buffer.from([137, 80, 78, 71, 0, 0]),
  "blob.ts": Buffer.from([0, 1, 2]),
  "notes.xyz": "total",
});
afterAll(() => own.close());

test.each([
  { symbol: "Cart.total" },
  { symbol: "Cart/total", file: "cart.ts" },
  { symbol: "index.ts:3:31" },
  { file: "index.ts", line: 3, character: 30 },
  { file: "index.ts", line: 3, column: 35 },
  { file: "index.ts", line: 3, symbol: "total" },
  { file: "cart.ts", line: 2 },
])("%o points at Cart.total", async (target) => {
  const answer = await own.lsp({ action: "references", ...target });
  expect(own.places(answer.references)).toEqual(["cart.ts:2:2-7", "index.ts:3:30-35"]);
  expect(answer.symbol).toMatch(/total$/);
  expect(answer.file).toBe(
    target.file ? own.path(target.file) : target.symbol?.includes(":") ? own.path("index.ts") : undefined,
  );
});

test("an ambiguous name lists candidates that can be passed back, and definition answers for all", async () => {
  const error = await own.lsp({ action: "references", symbol: "total" }).catch((thrown) => thrown);
  expect(error).toMatchObject({
    name: "LspError",
    code: "ambiguous",
    candidates: [{ path: "Cart.total" }, { path: "Shop.Till.total" }],
  });
  expect(await own.lsp({ action: "references", symbol: error.candidates[1].target })).toMatchObject({ count: 1 });
  expect(await own.lsp({ action: "definition", symbol: "total" })).toMatchObject({ count: 2 });
  expect(await own.lsp({ action: "show", symbol: "total" })).toMatchObject({ count: 2 });
});

test("overloads, re-exports and imports of one declaration are one match", async () => {
  expect(await own.lsp({ action: "references", symbol: "pick" })).toMatchObject({ count: 4 });
  expect(await own.lsp({ action: "references", symbol: "pick", include_declaration: false })).toMatchObject({
    count: 1,
  });
  expect(own.places((await own.lsp({ action: "definition", symbol: "Cart", file: "index.ts" })).definitions)).toEqual([
    "cart.ts:1:13-17",
  ]);
});

test("an unknown name is a success with suggestions for a read, and not_found for a write", async () => {
  expect(await own.lsp({ action: "references", symbol: "Cart.totl" })).toMatchObject({
    found: false,
    references: [],
    count: 0,
    suggestions: ["Cart.total"],
  });
  const write = own.lsp({ action: "rename", symbol: "pik", new_name: "choose" });
  await expect(write).rejects.toMatchObject({ code: "not_found", suggestions: ["pick"] });
});

test("a batch mixes names and positions, and one bad entry does not sink the rest", async () => {
  const answer = await own.lsp({
    action: "references",
    symbols: ["Cart.total", "gone.ts:1:1", { file: "index.ts", line: 3, symbol: "due" }, "total", "nil"],
  });
  expect(answer).toMatchObject({
    action: "references",
    complete: false,
    results: [
      { count: 2 },
      { code: "not_found", target: "gone.ts:1:1" },
      { count: 1 },
      { code: "ambiguous" },
      { found: false },
    ],
  });
});

test("limit and offset page the list, and count stays the total", async () => {
  const page = await own.lsp({ action: "references", symbol: "pick", limit: 2, offset: 1 });
  expect([own.places(page.references), page.count]).toEqual([["pick.ts:1:16-20", "pick.ts:2:16-20"], 4]);
});

test.each([
  [{ action: "refrences" }, "invalid_input", /no action named "refrences".*Did you mean references/],
  [
    { action: "rename", symbol: "pick", newName: "x" },
    "invalid_input",
    /no parameter named "newName".*Did you mean new_name/,
  ],
  [{ action: "rename", symbol: "pick" }, "invalid_input", /new_name is missing/],
  [{ action: "undo", file: "cart.ts" }, "invalid_input", /undo has no parameter file/],
  [{ action: "hover" }, "invalid_input", /names no target/],
  [{ action: "hover", file: "cart.ts", line: 0, character: 0 }, "invalid_input", /line cannot be 0/],
  [
    { action: "hover", file: "cart.ts", line: 1, character: 1, column: 2 },
    "invalid_input",
    /Both character and column/,
  ],
  [{ action: "hover", symbol: "cart.ts:99:1" }, "invalid_input", /Line 99 is past the end.*has 4 lines/],
  [{ action: "hover", symbol: "cart.ts:1:99" }, "invalid_input", /Column 99 is past the end of line 1/],
  [
    { action: "hover", symbol: "index.ts:3:18" },
    "invalid_input",
    /no identifier.*due \(column 14\), Cart \(column 24\), total/,
  ],
  [{ action: "hover", symbol: "index.ts:3:1" }, "invalid_input", /no identifier/],
  [{ action: "hover", symbol: "src/cart.ts:1:1" }, "not_found", /does not exist.*Files of that name: cart.ts/],
  [{ action: "diagnostics", file: "blob.ts" }, "invalid_input", /blob.ts is a binary file/],
  [{ action: "symbols", file: "notes.xyz" }, "unsupported_language", /\.xyz files.*\.ts/],
  [{ action: "hover", symbols: Array(201).fill("pick") }, "invalid_input", /limit of 200 targets/],
  [{ action: "execute", code: " ".repeat(2 ** 20 + 1) }, "limit_exceeded", /above the limit/],
])("bad input %# names its cause and its remedy", async (input, code, words) => {
  const error = await own.lsp(input as Input).catch((thrown) => thrown);
  expect(`${error.message} ${error.remedy}`).toMatch(words);
  expect(error.code).toBe(code);
});

test("a file above the size limit is refused, and makes a search incomplete", async () => {
  const big = project({ "a.ts": "export const rate = 1;\n" });
  fs.writeFileSync(big.path("huge.ts"), "// padding\n".repeat(1_600_000));
  await expect(big.lsp({ action: "symbols", file: "huge.ts" })).rejects.toMatchObject({ code: "limit_exceeded" });
  expect(await big.lsp({ action: "definition", symbol: "rate" })).toMatchObject({
    count: 1,
    complete: false,
    warnings: [expect.stringContaining("huge.ts was not searched")],
  });
});

test("names and paths are text, never patterns or options", async () => {
  const odd = project({ "--help $(x).ts": "export const «$a» = 1;\n«$a»;\nconst a = 2;\n" });
  await odd.expectReferences({ symbol: "$a", file: "--help $(x).ts" });
  expect(await odd.lsp({ action: "references", symbol: "(a+)+[" })).toMatchObject({ found: false });
  expect(await odd.lsp({ action: "symbols", query: "[*" })).toMatchObject({ count: 0 });
});

test("a word in a string, which the server declines, is the input's fault and not the server's", async () => {
  const { lsp } = project(go.files);
  await expect(lsp({ action: "references", file: go.b, line: 5, symbol: "you" })).rejects.toMatchObject({
    code: "invalid_input",
    message: "b/b.go:5:35 holds no identifier: `you` stands in a string there.",
  });
});
