import { expect, test } from "vitest";
import { typescript } from "../support/greeters.js";
import { project } from "../support/project.js";

const files = { ...typescript.files, "package.json": '{ "name": "sample" }', "docs/guide.md": "Call greet.\n" };

test("text is a tally, the mentions and a line for each hit, with no colour in a pipe", async () => {
  expect(await project(files).cli(["refs", "greet"])).toEqual({
    status: 0,
    stderr: "",
    stdout: `greet: 3 references in 2 files
b.ts 2, a.ts 1
mentions: docs/guide.md 1
a.ts:1:17 export function greet(who: string) {
b.ts:1:10 import { greet } from "./a";
b.ts:2:27 export const said = ["x", greet("you")];
`,
  });
});

test("--json prints the library's object", async () => {
  const own = project(files);
  const { stdout } = await own.cli(["references", "a.ts:1:17", "--json", "--no-include-declaration"]);
  const answer = await own.lsp({ action: "references", symbol: "a.ts:1:17", include_declaration: false });
  expect(JSON.parse(stdout)).toEqual({ ...answer, count: 2, elapsed_ms: expect.any(Number) });
});

test("paths start from the shell's directory, and printed ones can be passed back", async () => {
  const own = project(files);
  for (const target of [["../b.ts:2:27"], ["b.ts:2:27"], ["greet", "../b.ts"]]) {
    expect((await own.cli(["definition", ...target], { cwd: own.path("docs") })).stdout).toContain("\na.ts:1:17 ");
  }
});

test("several targets are one batch", async () => {
  const { stdout } = await project(files).cli(["references", "said", "b.ts:2:27"]);
  expect(stdout).toMatch(/^said: 1 reference, all in the declaring file\n.*\n\ngreet: 3 references/);
});

test("a write needs --apply, takes its text from standard input, and is refused when read-only", async () => {
  const own = project(files);
  const insert = ["insert-after", "greet", "--text", "-"];
  const input = "export const more = 1;\n";
  expect((await own.cli(insert, { input })).stdout).toContain("+export const more = 1;");
  expect(await own.cli([...insert, "--apply"], { input, env: { POLYLSP_READ_ONLY: "1" } })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("read_only"),
  });
  expect(own.read("a.ts")).not.toContain("more");
  await own.cli([...insert, "--apply"], { input });
  expect(own.read("a.ts")).toContain("}\n\nexport const more = 1;\n");
});

test("execute runs a file, or standard input", async () => {
  const own = project({ ...files, "job.js": '\uFEFFconsole.log("é");\r\n(await lsp.listFiles("*.ts")).length\r\n' });
  const stdout = "script: finished, no file changed\nlogs:\né\nresult: 2\n";
  expect(await own.cli(["execute", "job.js"])).toMatchObject({ stdout });
  expect(await own.cli(["execute"], { input: own.read("job.js") })).toMatchObject({ stdout });
});

test("diagnostics exits with 1 on errors alone", async () => {
  const own = project(files);
  expect(await own.cli(["diagnostics"])).toMatchObject({ status: 0, stdout: "No problems in 2 files\n" });
  own.write({ "a.ts": typescript.breaking });
  expect(await own.cli(["diagnostics", "b.ts"])).toMatchObject({
    status: 1,
    stdout:
      '1 error in b.ts\nb.ts:2:33 error 2554: Expected 0 arguments, but got 1.\n    export const said = ["x", greet("you")];\n',
  });
});

test.each([
  [["refrences", "greet"], 2, "invalid_input"],
  [["references", "greet", "--bogus"], 2, "invalid_input"],
  [["rename", "greet"], 2, "invalid_input"],
  [["hover", "greet", "--server", "typescript"], 2, "invalid_input"],
  [["hover", "gone.ts:1:1"], 1, "not_found"],
  [["symbols", "../a.ts", "--workspace", "."], 1, "outside_root"],
])("%j exits with %i", async (args, status, code) => {
  const own = project(files);
  expect(await own.cli(args)).toEqual({ status, stdout: "", stderr: expect.stringContaining(`error (${code}): `) });
  const json = await own.cli([...args, "--json"]);
  expect([json.status, JSON.parse(json.stdout)]).toMatchObject([
    status,
    { error: expect.any(String), code, remedy: expect.any(String) },
  ]);
});
