import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { setImmediate as turn, setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build } from "esbuild";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import type { LspError } from "../../src/base/errors.js";
import type { runScript, Script } from "../../src/sandbox/index.js";

// The sandbox starts its worker from a bundle beside it, which has to lie where it finds node_modules.
const repository = fileURLToPath(new URL("../..", import.meta.url));
const outdir = path.join(repository, ".cache", `sandbox-${process.pid}`, "dist");
let sandbox: { runScript: typeof runScript; LspError: typeof LspError };

beforeAll(async () => {
  const options = { bundle: true, platform: "node", format: "esm", packages: "external" } as const;
  const contents = 'export * from "./src/sandbox/index.ts"; export * from "./src/base/errors.ts";';
  const outfile = path.join(outdir, "index.js");
  await build({ ...options, stdin: { contents, resolveDir: repository }, outfile });
  await build({
    ...options,
    entryPoints: { "sandbox-worker": path.join(repository, "src/sandbox/worker.ts") },
    outdir,
  });
  sandbox = await import(pathToFileURL(outfile).href);
});
afterAll(() => fs.rmSync(path.dirname(outdir), { recursive: true }));

function run(code: string, options: Partial<Script> = {}) {
  return sandbox.runScript({
    code,
    functions: ["echo", "fail", "findReferences", "findSymbol", "readFile"],
    call: async (name, args) => {
      if (name !== "fail") return args[0];
      throw new sandbox.LspError("not_found", {
        message: "No such symbol.",
        remedy: "Try total.",
        suggestions: ["total"],
      });
    },
    timeoutMs: 60_000,
    memoryMb: 32,
    maxLogBytes: 1000,
    maxResultBytes: 1000,
    ...options,
  });
}

const failure = (code: string, options?: Partial<Script>) =>
  run(code, options).then(
    (output) => expect.unreachable(`The script gave ${JSON.stringify(output)}`),
    (error: LspError) => error,
  );

describe("the result", () => {
  test.each<[string, unknown]>([
    ["const a = await lsp.echo(2);\na * 2", 4],
    ["lsp.echo({ a: [1] })", { a: [1] }],
    ["const a = 1;", null],
    ["\uFEFF#!/usr/bin/env polylsp\r\nawait lsp.echo('é\\0😀\\ud800') // done", "é\0😀\ud800"],
    ["if (await lsp.echo(true)) 'yes'; else 'no'", "yes"],
    ["const a = await lsp.echo(1);\nreturn a + 1;", 2],
    ["if (false) return 'early';\nconst a = [1, 2]\na\n  .map((n) => n * 2); // twice; really", [2, 4]],
    ["if (false) return;\nconst f = (n) => n + 1\nf\n(2)", 3],
    ["if (false) return;\nlet n = 0;\nfor (const a of [1, 2])\n  n += a\nn", 3],
    ["let n = 0;\nn++;\nfor (;;) { if (++n > 3) return n; }", 4],
    ["return later();\nfunction later() { return 5 }", 5],
    ["const a = 1, b = 2\n{ a, b }", { a: 1, b: 2 }],
    ["const n = 1;\n// The answer:\n{\n  count: n,\n  more: { n },\n};\n", { count: 1, more: { n: 1 } }],
    ["const n = 7;\nif (n)\n{ n }", 7],
    [
      "[new Map([['a', new Set([1n])]]), new Map([[1, 2]]), undefined, NaN, /a/g, new Date(0), new Map([[1, 2]]).keys()]",
      [{ a: ["1"] }, [[1, 2]], null, "NaN", "/a/g", "1970-01-01T00:00:00.000Z", [1]],
    ],
    ["const s = {}, a = { s, t: s }; a.a = a; a", { s: {}, t: {}, a: "[Circular]" }],
    ["[lsp.echo(1)]", ["[Promise: await it to get its value]"]],
    ["[typeof require, typeof process, typeof fetch, typeof std, typeof lsp.writeFile]", Array(5).fill("undefined")],
    ["lsp.echo.constructor('return typeof process')()", "undefined"],
    ["await lsp.fail().catch((e) => [e.code, e.message, e.remedy])", ["not_found", "No such symbol.", "Try total."]],
    ["const p = lsp.fail(); await lsp.echo(); try { await p } catch {} 'handled'", "handled"],
  ])("of %j", async (code, result) => {
    expect(await run(code)).toEqual({ result, logs: [], warnings: [] });
  });

  test.each<[string, unknown]>([
    ["Array.from({ length: 100 }, (_, i) => i)", [0, 1, 2, 3]],
    ["'😀'.repeat(100)", "😀😀"],
    ["({ a: 'x'.repeat(100) })", '{"a":"xxxx'],
  ])("of %j is truncated", async (code, result) => {
    const output = await run(code, { maxResultBytes: 10 });
    expect(output).toEqual({ result, logs: [], warnings: [expect.stringContaining("truncated")] });
  });
});

test("logs hold any value, up to their limit", async () => {
  const { logs } = await run("console.log('a', 1n, undefined, { s: new Set([1]) }); console.error(new Error('b'))");
  expect(logs).toEqual(['a 1 undefined {"s":[1]}', "Error: b"]);
  expect(await run("for (let i = 0; i < 1e5; i++) console.log('abcd'); 1", { maxLogBytes: 12 })).toEqual({
    result: 1,
    logs: ["abcd", "abcd", "ab"],
    warnings: ["The logs were truncated at their limit of 12 bytes."],
  });
});

describe("calls", () => {
  test("keep their arguments", async () => {
    const seen: unknown[] = [];
    const code = "const o = { a: 1 }; lsp.echo(/a\\/b/gi, undefined, null, o, new Set(['x'])); o.a = 2";
    await run(code, { call: async (_, args) => seen.push(...args) });
    expect(seen).toStrictEqual([/a\/b/gi, undefined, null, { a: 1 }, ["x"]]);
  });

  test("run one at a time and in order, awaited or not", async () => {
    const events: string[] = [];
    const code = "lsp.echo(1); await Promise.all([lsp.echo(2), lsp.echo(3)]); lsp.echo(4).then(() => lsp.echo(5)); 0";
    await run(code, {
      call: async (_, [n]) => {
        events.push(`<${Number(n)}`);
        await turn();
        events.push(">");
      },
    });
    expect(events.join("")).toBe("<1><2><3><4><5>");
  });

  test("free their memory", async () => {
    const code = "let n = 0; for (let i = 0; i < 100; i++) n += (await lsp.readFile()).length; n";
    expect((await run(code, { memoryMb: 8, call: async () => "x".repeat(2e5) })).result).toBe(2e7);
  });

  test("that fail name themselves, their line and the logs so far", async () => {
    const error = await failure("console.log('so far');\nawait lsp.fail(\n  'a.ts',\n  String('totl'),\n);");
    expect(error.toJSON()).toEqual({
      code: "not_found",
      error: 'The script failed at line 2: lsp.fail("a.ts", "totl"): No such symbol.\n  2 | await lsp.fail(',
      remedy: "Try total.",
      suggestions: ["total"],
      logs: ["so far"],
    });
  });

  test("that are not available say why", async () => {
    const error = await failure("await lsp.writeFile('a', '')", { unavailable: { writeFile: "this is read-only." } });
    expect(error.message).toContain("line 1: lsp.writeFile is not available: this is read-only.");
  });

  test("settle before an aborted run ends, and no more are made", async () => {
    const controller = new AbortController();
    const reason = new Error("cancelled");
    const events: string[] = [];
    const error = await failure("lsp.echo(); lsp.echo()", {
      signal: controller.signal,
      call: async (_name, _args, signal) => {
        const aborted = once(signal, "abort");
        controller.abort(reason);
        await aborted;
        for (let turns = 0; turns < 1000; turns++) await turn();
        events.push("settled");
      },
    });
    expect(error).toBe(reason);
    expect(events).toEqual(["settled"]);
  });
});

describe("a failing script", () => {
  const sealed = "no modules, file system, network";
  test.each([
    ["1;\nnull.x", "script_failed", "at line 2: TypeError: cannot read property 'x' of null\n  2 | null.x", "Correct"],
    ["return 1;\nlet a: number", "script_failed", "at line 2: SyntaxError", "plain JavaScript"],
    ["if (1) {\n", "script_failed", "at line 1: SyntaxError", "syntax"],
    ["throw { why: 1 }", "script_failed", '{"why":1}', "Correct"],
    ["\nlsp.fail();\n'ok'", "not_found", "at line 2 in a promise that was not awaited: lsp.fail()", "total"],
    [
      "[1].forEach(async () => {\n  null.x })",
      "script_failed",
      "at line 2 in a promise that was not awaited",
      "Correct",
    ],
    [
      "\nlsp.findRefs('a')",
      "script_failed",
      "line 2: lsp.findRefs is not a function. Did you mean findReferences",
      "echo",
    ],
    ["readFile('a')", "script_failed", "readFile is not defined", "Write lsp.readFile."],
    ["lsp.echo([]).map(String)", "script_failed", "not a function", "needs await"],
    ["lsp.echo(lsp.readFile('a'))", "script_failed", "Argument 1 of lsp.echo is a promise", "Correct"],
    ["require('fs')", "script_failed", "require is not defined", sealed],
    ["import fs from 'fs'", "script_failed", "at line 1: SyntaxError", sealed],
    ["await import('fs')", "script_failed", "could not load module 'fs'", sealed],
    ["process.exit()", "script_failed", "process is not defined", sealed],
    ["await fetch('')", "script_failed", "fetch is not defined", sealed],
    ["await new Promise(() => {})", "script_failed", "can never settle", "no timers"],
    ["const f = () => f();\nf()", "script_failed", "at line 1: RangeError", "recursion"],
    ["JSON.parse('['.repeat(1e6))", "script_failed", "at line 1: RangeError", "recursion"],
    ["const a = [];\nfor (;;) try { a.push({}) } catch {}", "limit_exceeded", "limit of 32 MB", "less data"],
    ["await 0; for (let s = 'x'; ; ) s += s", "limit_exceeded", "limit of 32 MB", "less data"],
    ["new ArrayBuffer(1e9)", "limit_exceeded", "limit of 32 MB", "less data"],
    ["for (;;) lsp.echo()", "limit_exceeded", "limit of 32 MB", "less data"],
  ])("%j", async (script, code, message, remedy) => {
    expect(await failure(script)).toMatchObject({
      code,
      message: expect.stringContaining(message),
      remedy: expect.stringContaining(remedy),
    });
  });

  test.each([
    ["for (;;) {}", "."],
    ["for (;;) await 0", "."],
    ["for (const a = Array(1e6).fill('a'); ; ) a.toSorted()", "."],
    ["await lsp.echo(1)", ", during lsp.echo(1) at line 2.\n  2 | await lsp.echo(1)"],
  ])("is stopped at its deadline: %j", async (loop, ending) => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => void vi.useRealTimers());
    const last = loop.includes("lsp.echo") ? "echo" : "readFile";
    const error = await failure(`console.log('begun'); await lsp.readFile();\n${loop}`, {
      memoryMb: 128,
      call: async (name, _args, signal) => {
        // The deadline passes only once the script is under way, however slow the machine is.
        if (name === last) void sleep(100).then(() => vi.advanceTimersByTime(60_000));
        if (name === "echo") await once(signal, "abort");
      },
    });
    expect(error).toMatchObject({ code: "timeout", logs: ["begun"] });
    expect(error.message).toBe(`The script was stopped at its time limit of 60 s${ending}`);
    expect((await run("1 + 1")).result).toBe(2);
  });
});
