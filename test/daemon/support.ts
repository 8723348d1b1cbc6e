import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, vi } from "vitest";
import type { DaemonReport } from "../../src/daemon/report.js";
import { typescript } from "../support/greeters.js";
import { alive } from "../support/processes.js";
import { cli, project, testHome, type Files, type Project } from "../support/project.js";

export type Report = DaemonReport & { running: boolean; unavailable?: string; others: DaemonReport[] };

/** A POLYLSP_HOME, and so a daemon, for one test. Only the installed servers are shared with other tests. */
export class Home {
  readonly directory: string;
  readonly #env: Record<string, string>;
  readonly #desk: Project;

  constructor(env: Record<string, string> = {}, name = "home") {
    const parent = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "plsp-")));
    this.directory = path.join(parent, name);
    for (const each of [this.directory, path.join(testHome, "servers")]) fs.mkdirSync(each, { recursive: true });
    fs.symlinkSync(path.join(testHome, "servers"), path.join(this.directory, "servers"), "junction");
    this.#env = { POLYLSP_HOME: this.directory, POLYLSP_NO_DAEMON: "", ...env };
    this.#desk = this.project({});
    onTestFinished(async () => {
      await this.#desk.cli(["daemon", "stop"]);
      fs.rmSync(parent, { recursive: true, force: true });
    });
  }

  /** A project whose every door leads to this daemon. */
  project(files: Files = typescript.files): Project {
    return project(files, { daemon: true, env: this.#env });
  }

  async report(): Promise<Report> {
    return JSON.parse((await this.#desk.cli(["daemon", "status", "--json"])).stdout) as Report;
  }

  /** The process of every daemon that has listened here. */
  get daemons(): number[] {
    const directory = path.join(this.directory, "daemon");
    const logs = fs.readdirSync(directory).filter((name) => name.endsWith(".log"));
    const text = logs.map((name) => fs.readFileSync(path.join(directory, name), "utf8")).join("");
    return Array.from(text.matchAll(/\[(\d+)\] polylsp \S+ is listening/g), ([, pid]) => Number(pid));
  }
}

export async function overMcp(own: Project, ...flags: string[]) {
  const env = { ...process.env, ...own.env } as Record<string, string>;
  const args = [cli, "mcp", ...flags];
  const transport = new StdioClientTransport({ command: process.execPath, args, cwd: own.root, env });
  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = async (input: Record<string, unknown>, options?: Parameters<Client["callTool"]>[2]) => {
    const { content } = await client.callTool({ name: "lsp", arguments: input }, undefined, options);
    return (content as [{ text: string }])[0].text;
  };
  return { call, client, pid: transport.pid! };
}

export async function serverOf(own: Project, file = "a.ts"): Promise<number> {
  return (await own.lsp({ action: "status", file })).pid!;
}

export async function ended(...pids: number[]): Promise<void> {
  await vi.waitFor(() => expect(alive(pids)).toEqual([]), { timeout: 60_000 });
}

/** Stops a process group, as a daemon and each server lead one, until the returned function is called. */
export function freeze(pid: number): () => void {
  const thaw = () => {
    for (const each of alive([pid])) process.kill(-each, "SIGCONT");
  };
  process.kill(-pid, "SIGSTOP");
  onTestFinished(thaw);
  return thaw;
}
