import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { typescript } from "../support/greeters.js";
import { fakeServer } from "../support/processes.js";
import { cli } from "../support/project.js";
import { freeze, Home, overMcp, serverOf } from "./support.js";

const RENAME = { action: "rename", symbol: "greet", new_name: "hail", apply_edits: true } as const;

test("a command prints the same, and exits the same, with and without the daemon", async () => {
  const own = new Home().project({
    ...typescript.files,
    "deep/c.ts": "export const c: string = 1;\n",
    "s.js": "6 * 7",
  });
  const commands: [string[], { cwd?: string; input?: string }?][] = [
    [["--root", "..", "hover", "c.ts:1:14"], { cwd: own.path("deep") }],
    [["diagnostics"]],
    [["rename", "greet", "--new-name", "1 bad", "--json"]],
    [["references", "--no-such-flag"]],
    [["refrences"]],
    [["replace_symbol", "greet", "--text", "-"], { input: "export function greet(é: string) {\n  return é;\n}" }],
    [["execute", "s.js"]],
    [["execute", "missing.js"]],
  ];
  const statuses = [];
  for (const [args, options] of commands) {
    const alone = own.cli(args, { ...options, env: { POLYLSP_NO_DAEMON: "1" } });
    const shared = await own.cli(args, options);
    expect(shared).toEqual(await alone);
    statuses.push(shared.status);
  }
  expect(statuses).toEqual([0, 1, 2, 2, 2, 0, 0, 2]);
});

test("the library's errors keep their shape, and bad input stays bad", async () => {
  const own = new Home().project({ ...typescript.files, "c.ts": "export function greet() {}\n" });
  const ambiguous = { name: "LspError", code: "ambiguous", candidates: [{ path: "greet" }, { path: "greet" }] };
  await expect(own.lsp({ action: "references", symbol: "greet" })).rejects.toMatchObject(ambiguous);
  for (const limit of [Number.NaN, 1n as unknown as number]) {
    await expect(own.lsp({ action: "references", ...own.cursor, limit })).rejects.toMatchObject({
      code: "invalid_input",
    });
  }
});

test("root, read-only mode and undo belong to each client", async () => {
  const home = new Home();
  const [own, other] = [home.project(), home.project()];
  const [reader, writer] = await Promise.all([overMcp(own, "--read-only"), overMcp(own)]);
  await other.expectReferences();
  expect(await writer.call({ action: "symbols", file: other.path("a.ts") })).toContain("outside_root");
  expect((await own.cli(["symbols", other.path("a.ts")])).stdout).toContain("greet");
  expect(await writer.call({ action: "status" })).not.toContain(other.root);

  const before = own.snapshot();
  expect(await reader.call(RENAME)).toContain("read_only");
  const refused = await own.cli(["rename", "greet", "--new-name", "hail"], { env: { POLYLSP_READ_ONLY: "1" } });
  expect(refused.stderr).toContain("read_only");
  expect(await writer.call(RENAME)).toContain("applied to 2 files");
  expect(await reader.call({ action: "references", symbol: "hail" })).toContain("3 references");
  await expect(own.lsp({ action: "undo", apply_edits: true })).rejects.toMatchObject({ code: "not_found" });
  await writer.call({ action: "undo", apply_edits: true });
  expect(own.snapshot()).toEqual(before);
});

test("trust, toolchain and server belong to each client, and the daemon keeps nothing of its starter's", async () => {
  const home = new Home();
  const own = home.project();
  const starter = { POLYLSP_TYPESCRIPT_SERVER: fakeServer("no-edits"), POLYLSP_READ_ONLY: "1", TOKEN: "first" };
  expect((await own.cli(["hover", "a.ts:1:17"], { env: starter })).stdout).toContain("héllo");
  const serverFor = async (options: Parameters<typeof own.newKit>[0]) => {
    const { lsp } = own.newKit(options);
    expect((await lsp({ action: "hover", ...own.cursor })).contents).toContain("function greet");
    return (await lsp({ action: "status", file: "a.ts" })).pid!;
  };
  const plain = await serverFor({});
  const apart = [
    await serverFor({ untrusted: true }),
    await serverFor({ env: { PATH: `${home.directory}${path.delimiter}${process.env.PATH}` } }),
    await serverFor({ env: { NODE_PATH: own.root } }),
  ];
  expect(new Set([plain, ...apart]).size).toBe(4);
  expect(await serverFor({ readOnly: true, env: { EDITOR: "ed" } })).toBe(plain);
  expect((await own.lsp(RENAME)).applied).toBe(true);
  for (const pid of process.platform === "linux" ? [...home.daemons, plain] : []) {
    expect(fs.readFileSync(`/proc/${pid}/environ`, "utf8")).not.toContain("TOKEN=first");
  }
});

test("progress reaches a host, and its cancellation frees the workspace", async () => {
  const own = new Home().project();
  const { call } = await overMcp(own, "--server", `typescript=${fakeServer("stalls")}`, "--timeout", "1000");
  const cancel = new AbortController();
  const onprogress = ({ message }: { message?: string }) => cancel.abort(message);
  await expect(call({ ...RENAME, ...own.cursor }, { signal: cancel.signal, onprogress })).rejects.toThrow(
    "Starting tsc",
  );
  await own.expectReferences();
});

test.each(["SIGINT", "SIGKILL"] as const)("a command that is sent %s writes nothing afterwards", async (signal) => {
  const home = new Home();
  const own = home.project();
  const idleSeconds = async () => (await home.report()).servers[0]!.idle_s;
  await own.expectReferences();
  const before = own.snapshot();
  const thaw = freeze(await serverOf(own));
  await expect.poll(idleSeconds, { timeout: 60_000 }).toBeGreaterThan(0);
  const args = [cli, "rename", "greet", "--new-name", "hail", "--apply"];
  const child = spawn(process.execPath, args, { cwd: own.root, env: { ...process.env, ...own.env } });
  // The write has begun once it is using the server.
  await expect.poll(idleSeconds, { timeout: 60_000 }).toBe(0);
  child.kill(signal);
  await once(child, "exit");
  thaw();
  await own.expectReferences();
  expect(own.snapshot()).toEqual(before);
});

test("a write that was cancelled while the daemon stood still does not land when it goes on", async () => {
  const home = new Home();
  const own = home.project();
  await own.expectReferences();
  const thaw = freeze(home.daemons[0]!);
  await expect(own.lsp(RENAME, { signal: AbortSignal.timeout(50) })).rejects.toMatchObject({ code: "cancelled" });
  thaw();
  await own.expectReferences();
  expect(own.read("b.ts")).not.toContain("hail");
});

test("the daemon writes only once its client has said that it still waits", async () => {
  const home = new Home();
  const own = home.project();
  await own.expectReferences();
  const before = own.snapshot();
  const socket = net.connect((await home.report()).socket);
  const shell = { cwd: own.root, env: { ...process.env, ...own.env } };
  const request = { method: "command", argv: ["rename", "greet", "--new-name", "hail", "--apply"], shell };
  socket.write(`${JSON.stringify({ id: 1, type: "request", request })}\n`);
  for await (const line of createInterface(socket)) {
    if (JSON.parse(line).type === "beat") continue;
    expect(JSON.parse(line)).toEqual({ id: 1, type: "question", question: { about: "write" } });
    break;
  }
  socket.end("not a message\n");
  await own.expectReferences();
  expect(own.snapshot()).toEqual(before);
});

test("a write whose daemon dies before it has begun is made once, by the next daemon", async () => {
  const home = new Home();
  const own = home.project();
  await own.expectReferences();
  freeze(await serverOf(own));
  const pending = own.lsp({ action: "insert_after", symbol: "greet", text: "export const z = 1;", apply_edits: true });
  await expect(own.newKit({ timeoutMs: 200 }).lsp({ action: "symbols", file: "a.ts" })).rejects.toThrow("No answer");
  process.kill(home.daemons[0]!, "SIGKILL");
  expect((await pending).applied).toBe(true);
  expect(own.read("a.ts").match(/const z/g)).toHaveLength(1);
});

test.each([
  ["just as it writes is not repeated", true, "write_failed", 1],
  ["every time is given up", false, "internal", 3],
])("a call whose daemon dies %s", async (_when, writes, code, attempts) => {
  const home = new Home();
  const { socket: file } = await home.report();
  let requests = 0;
  const dying = net.createServer((socket) => {
    createInterface(socket).on("line", (line) => {
      const { id, type } = JSON.parse(line);
      requests += Number(type === "request");
      if (type !== "request" || !writes) socket.destroy();
      else socket.write(`${JSON.stringify({ id, type: "question", question: { about: "write" } })}\n`);
    });
  });
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  await once(dying.listen(file), "listening");
  onTestFinished(() => void dying.close());
  await expect(home.project().lsp(RENAME)).rejects.toMatchObject({ code });
  expect(requests).toBe(attempts);
});
