// The built package's doors, as the benchmarks use them.
import { execFileSync, spawn, type ChildProcessByStdio } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { fileURLToPath } from "node:url";
import type { DaemonReport } from "../src/daemon/report.js";
import { benchCache } from "./corpora.js";

const built = (file: string) => new URL(`../dist/${file}`, import.meta.url);
export const { createToolkit } = (await import(built("index.js").href)) as typeof import("polylsp");
export const cli = fileURLToPath(built("cli.cjs"));

/** A home of its own keeps a benchmark away from the user's daemon, and `npm run` must have no say in the servers. */
export const env: NodeJS.ProcessEnv = {
  ...process.env,
  POLYLSP_HOME: path.join(benchCache, "home"),
  POLYLSP_NO_DAEMON: "",
  PATH: process.env.PATH?.split(path.delimiter)
    .filter((each) => !each.includes("node_modules"))
    .join(path.delimiter),
};

export function command(cwd: string, ...args: string[]): string {
  return execFileSync(process.execPath, [cli, ...args], { cwd, env, encoding: "utf8" });
}

export function daemonReport(): DaemonReport {
  return JSON.parse(command(benchCache, "daemon", "status", "--json")) as DaemonReport;
}

export function stopDaemon(): void {
  command(benchCache, "daemon", "stop");
}

interface Response {
  result?: { content?: { text: string }[]; isError?: boolean };
  error?: { message: string };
}

/** An MCP host with no SDK, so that only the server is timed. */
export class Host {
  readonly child: ChildProcessByStdio<Writable, Readable, null>;
  readonly #waiting = new Map<number, (response: Response) => void>();
  readonly #ready: Promise<unknown>;
  readonly #exited: Promise<unknown>;
  #lastId = 0;

  constructor(cwd: string, args = [cli, "mcp"], { node = process.execPath, variables = env } = {}) {
    this.child = spawn(node, args, { cwd, env: variables, stdio: ["pipe", "pipe", "ignore"] });
    this.#exited = once(this.child, "exit").then(() => {
      for (const settle of this.#waiting.values()) settle({ error: { message: `${args[0]} exited` } });
    });
    createInterface(this.child.stdout).on("line", (line) => {
      if (!line.startsWith("{")) return;
      const { id, ...response } = JSON.parse(line) as Response & { id: number };
      this.#waiting.get(id)?.(response);
    });
    const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "bench", version: "1" } };
    this.#ready = this.#request("initialize", hello).then(() => {
      this.#send({ method: "notifications/initialized" });
      return this.#request("tools/list", {});
    });
  }

  /** A tool's text. A failure is thrown. */
  async call(input: object, name = "lsp"): Promise<string> {
    await this.#ready;
    const { content = [], isError } = await this.#request("tools/call", { name, arguments: input });
    const text = content.map((each) => each.text).join("\n");
    if (isError) throw new Error(text);
    return text;
  }

  async close(): Promise<void> {
    this.child.kill();
    await this.#exited;
  }

  async #request(method: string, params: object): Promise<NonNullable<Response["result"]>> {
    const id = ++this.#lastId;
    const { result, error } = await new Promise<Response>((resolve) => {
      this.#waiting.set(id, resolve);
      this.#send({ id, method, params });
    });
    this.#waiting.delete(id);
    if (!result) throw new Error(error?.message);
    return result;
  }

  #send(message: object): void {
    this.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }
}

export interface Running {
  pid: number;
  parent: number;
  megabytes: number;
}

/** A process and all that it started, with the resident memory of each. */
export function familyOf(pid: number): Running[] {
  const lines = execFileSync("ps", ["-A", "-o", "pid=,ppid=,rss="], { encoding: "utf8" }).trim().split("\n");
  const all = lines.map((line) => {
    const [own = 0, parent = 0, kilobytes = 0] = line.trim().split(/\s+/).map(Number);
    return { pid: own, parent, megabytes: kilobytes / 1024 };
  });
  const from = (head: Running): Running[] => [head, ...all.filter(({ parent }) => parent === head.pid).flatMap(from)];
  return all.filter((each) => each.pid === pid).flatMap(from);
}

export function isAlive(pid: number): boolean {
  return familyOf(pid).some(({ megabytes }) => megabytes > 0);
}
