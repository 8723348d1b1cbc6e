import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import type { ServerResponse } from "node:http";
import path from "node:path";
import { text } from "node:stream/consumers";
import { expect, test, vi } from "vitest";
import { canInstall, findInstalled, install, manualRemedy } from "../../src/installers/index.js";
import type { Installable, InstallContext } from "../../src/installers/types.js";
import {
  archive,
  context,
  demo,
  failure,
  inAnotherProcess,
  PROGRAM,
  running,
  scratch,
  serve,
  sha256,
  standIns,
} from "./support.js";

const PATIENCE = { timeout: 60_000 };
const goRoute = { via: "go", package: "example.com/demo", version: "v1.2.3", bin: "demo" } as const;

/** A `go` whose install writes the program and then runs `after`. */
function fakeGo(after = "", program = PROGRAM): string {
  return `if (args[0] !== "install") console.log("linux amd64");
  else {
    fs.mkdirSync(process.env.GOBIN);
    fs.writeFileSync(process.env.GOBIN + "/demo", ${JSON.stringify(program)}, { mode: 0o755 });
    ${after}
  }`;
}

/** Starts a child of its own, reports both ids and never finishes. */
function hang(report: string): string {
  return `const { pid } = require("node:child_process").spawn(process.execPath, ["-e", "setInterval(() => {}, 1e3)"]);
    fs.writeFileSync(${JSON.stringify(report)}, JSON.stringify([process.pid, pid]));`;
}

function reportedIds(report: string): Promise<number[]> {
  return vi.waitFor(() => JSON.parse(readFileSync(report, "utf8")) as number[], PATIENCE);
}

function installElsewhere(tool: Installable, { home, env }: InstallContext) {
  const where = `{ ...${JSON.stringify({ home, env })}, progress: console.log }`;
  const script = `console.log((await subject.install(${JSON.stringify(tool)}, ${where})).command);`;
  return inAnotherProcess("installers/index.ts", script);
}

test("two processes that install at once share one install", async () => {
  const held: ServerResponse[] = [];
  const site = await serve({ "/demo": (response) => held.push(response) });
  const tool = demo(archive(`${site.url}/demo`, sha256(PROGRAM)));
  const where = context();

  const first = text(installElsewhere(tool, where).stdout);
  await vi.waitFor(() => expect(held).toHaveLength(1), PATIENCE);
  const second = install(tool, where);
  await vi.waitFor(() => expect(where.messages).toEqual(["Waiting for another install of demo"]), PATIENCE);
  expect(findInstalled(tool, where)).toBeUndefined();
  held[0]?.end(PROGRAM);

  expect((await first).trim().split("\n").at(-1)).toBe((await second).command);
  expect(site.requests).toEqual(["/demo"]);
  expect(findInstalled(tool, where)).toEqual(await second);
});

test("an install killed half way leaves no process and no install, and the retry is clean", async () => {
  const report = path.join(scratch(), "ids");
  const tool = demo(goRoute);
  const where = context({ PATH: standIns({ go: fakeGo(`fs.writeFileSync("debris", ""); ${hang(report)}`) }) });

  const victim = installElsewhere(tool, where);
  const ids = await reportedIds(report);
  expect(ids.map(running)).toEqual([true, true]);
  victim.kill("SIGKILL");
  await once(victim, "exit");
  await vi.waitFor(() => expect(ids.map(running)).toEqual([false, false]), PATIENCE);
  expect(findInstalled(tool, where)).toBeUndefined();

  const { prefix = "" } = await install(tool, { ...where, env: { PATH: standIns({ go: fakeGo() }) } });
  expect(readdirSync(prefix).sort()).toEqual(["bin", "polylsp-install.json"]);
});

test("an install whose lock is taken away starts over instead of failing", async () => {
  const held: ServerResponse[] = [];
  const site = await serve({ "/demo": (response) => held.push(response) });
  const where = context();
  const outcome = install(demo(archive(`${site.url}/demo`, sha256(PROGRAM))), where);
  await vi.waitFor(() => expect(held).toHaveLength(1), PATIENCE);
  rmSync(path.join(where.home, "servers/demo/lock"), { recursive: true });
  await vi.waitFor(() => expect(held).toHaveLength(2), PATIENCE);
  held[1]?.end(PROGRAM);
  expect(readFileSync((await outcome).command, "utf8")).toBe(PROGRAM);
});

test("cancelling stops the manager, tries no other route and frees the lock", async () => {
  const report = path.join(scratch(), "ids");
  const site = await serve({ "/demo": PROGRAM });
  const tool = demo(goRoute, archive(`${site.url}/demo`, sha256(PROGRAM)));
  const where = context({ PATH: standIns({ go: fakeGo(hang(report)) }) });
  const cancel = new AbortController();

  const outcome = failure(install(tool, { ...where, signal: cancel.signal }));
  const ids = await reportedIds(report);
  cancel.abort();
  expect((await outcome).code).toBe("cancelled");
  await vi.waitFor(() => expect(ids.map(running)).toEqual([false, false]), PATIENCE);
  expect([site.requests, readdirSync(path.join(where.home, "servers/demo"))]).toEqual([[], []]);
});

test("a stalled registry ends in a failure with the command to run by hand", async () => {
  const registry = await serve({ "/demo": () => {} });
  const env = { PATH: process.env.PATH, HOME: scratch(), npm_config_registry: registry.url };
  const tool = demo({ via: "npm", packages: { demo: "1.2.3" }, bin: "demo" });
  const error = await failure(install(tool, context({ ...env, POLYLSP_INSTALL_TIMEOUT: "8" })));
  expect(registry.requests).toEqual(["/demo"]);
  expect(error.code).toBe("install_failed");
  expect(error.message).toContain("stalled: it printed nothing for 8 s");
  expect(error.remedy).toContain("`get demo`");
});

test("a dead shim is passed over for the next copy on PATH", async () => {
  const PATH = [standIns({ go: "process.exit(127)" }), standIns({ go: fakeGo() })].join(path.delimiter);
  expect((await install(demo(goRoute), context({ PATH }))).origin).toBe("go example.com/demo@v1.2.3");
});

test("go is found through GOROOT when a host has stripped PATH and HOME", async () => {
  const check = 'if (!process.env.HOME || process.env.GOOS !== "linux") process.exit(1);';
  const where = context({ GOROOT: standIns({ "bin/go": fakeGo(check) }), GOOS: "plan9" });
  expect([canInstall(demo(goRoute), where), canInstall(demo(goRoute), context())]).toEqual([true, false]);
  expect(existsSync((await install(demo(goRoute), where)).command)).toBe(true);
});

test("when every route fails the error gives each reason, and a later route is used when it works", async () => {
  const PATH = standIns({
    rustup: 'console.error("no toolchain at https://me:secret@mirror/"); process.exit(1)',
    go: fakeGo("", "#!/bin/sh\necho wrong libc >&2\nexit 3\n"),
  });
  const failing = [
    { via: "gem", packages: { demo: "1" }, bin: "demo" },
    { via: "rustup", components: ["demo"], bin: "demo" },
    goRoute,
  ] as const;
  const where = context({ PATH });
  const error = await failure(install(demo(...failing), where));
  expect(error.message.replace(/`[^`]*go-\w+/, "`PREFIX").split("\n")).toEqual([
    "demo could not be installed.",
    "- gem demo@1: it needs `ruby`, which is not on PATH",
    `- rustup demo: \`${PATH}/rustup --version\` exited with status 1:`,
    "    no toolchain at https://***@mirror/",
    "- go example.com/demo@v1.2.3: it installed, but does not run: `PREFIX/bin/demo --version` exited with status 3:",
    "    wrong libc",
  ]);

  const site = await serve({ "/demo": PROGRAM });
  const tool = demo(...failing, archive(`${site.url}/demo`, sha256(PROGRAM)));
  expect((await install(tool, where)).origin).toBe("archive 1.2.3");
});

test("a server with no version flag must answer `initialize`", async () => {
  const tool = { ...demo(goRoute), probe: undefined, handshake: ["--stdio"] };
  const error = await failure(install(tool, context({ PATH: standIns({ go: fakeGo() }) })));
  expect(error.message).toContain("--stdio` exited without answering");
});

test("an install whose program was deleted, or whose pin has changed, does not count", async () => {
  const where = context({ PATH: standIns({ go: fakeGo() }) });
  const { command } = await install(demo(goRoute), where);
  expect(findInstalled(demo({ ...goRoute, version: "v2.0.0" }), where)).toBeUndefined();
  rmSync(command);
  expect(findInstalled(demo(goRoute), where)).toBeUndefined();
  expect(existsSync((await install(demo(goRoute), where)).command)).toBe(true);
});

test("an unusable home or time limit is named", async () => {
  const home = path.join(scratch(), "file");
  writeFileSync(home, "");
  const error = await failure(install(demo(goRoute), { ...context(), home }));
  expect([error.code, error.remedy]).toEqual(["install_failed", expect.stringContaining("POLYLSP_HOME")]);
  const bad = await failure(install(demo(goRoute), context({ POLYLSP_INSTALL_TIMEOUT: "soon" })));
  expect([bad.code, bad.message]).toEqual(["invalid_config", expect.stringContaining('"soon"')]);
});

test("the remedy offers the commands of the user's own system", () => {
  const tool = { ...demo(), manual: { brew: "brew x", apt: "apt x", winget: "winget x" } };
  const commands = (platform: NodeJS.Platform) => manualRemedy(tool, platform).match(/`.*`/)?.[0];
  expect((["linux", "darwin", "win32"] as const).map(commands)).toEqual([
    "`apt x` or `brew x`",
    "`brew x`",
    "`winget x`",
  ]);
});
