import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { findOnPath, probe } from "../../src/installers/index.js";
import { pathCandidates } from "../../src/installers/lookup.js";
import { scratch, standIns } from "./support.js";

test("every executable is found in PATH order, and nothing through a relative entry", () => {
  const [first, second, project] = [standIns({ demo: "" }), standIns({ demo: "" }), standIns({ demo: "" })];
  const [plain, folder, dangling] = [scratch(), scratch(), scratch()];
  writeFileSync(path.join(plain, "demo"), "");
  mkdirSync(path.join(folder, "demo"));
  symlinkSync("gone", path.join(dangling, "demo"));
  const entries = ["", path.relative(process.cwd(), project), plain, first, folder, dangling, second, first];
  expect(findOnPath("demo", { PATH: entries.join(path.delimiter) })).toEqual([`${first}/demo`, `${second}/demo`]);
  expect(findOnPath("demo", {})).toEqual([]);
});

test("on Windows a .cmd shim is a candidate, and neither its shell twin nor the working directory is", () => {
  const env = { Path: '.;"C:\\Program Files\\nodejs";;tools', PathExt: ".EXE;.CMD" };
  const directory = "C:\\Program Files\\nodejs";
  expect(pathCandidates("npm", env, "win32")).toEqual([`${directory}\\npm.exe`, `${directory}\\npm.cmd`]);
  expect(pathCandidates("npm.CMD", env, "win32")).toEqual([`${directory}\\npm.CMD`]);
});

test("a probe closes stdin, survives a flood of output and says why a program is no good", async () => {
  const directory = standIns({
    reader: 'process.stdin.resume().on("end", () => console.log("reader v0.23.0-pre.1"))',
    flood: 'process.stderr.write("x".repeat(5e6)); console.log("2.0")',
    shim: 'console.error("Unknown binary"); process.exit(1)',
  });
  const check = (name: string) =>
    probe({ command: path.join(directory, name), args: [], origin: "PATH" }, [], { env: {} });
  expect(await check("reader")).toEqual({ ok: true, output: "reader v0.23.0-pre.1", version: "0.23.0-pre.1" });
  expect(await check("flood")).toMatchObject({ ok: true, version: "2.0" });
  expect(await check("shim")).toEqual({
    ok: false,
    reason: `\`${directory}/shim\` exited with status 1:\nUnknown binary`,
  });
  expect(await check("absent")).toEqual({ ok: false, reason: expect.stringMatching(/could not be started.*ENOENT/) });
});
