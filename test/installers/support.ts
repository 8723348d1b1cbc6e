import { spawn, type ChildProcess } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import type { AddressInfo } from "node:net";
import os from "node:os";
import path from "node:path";
import { crc32 } from "node:zlib";
import { Header } from "tar";
import { onTestFinished } from "vitest";
import type { Environment } from "../../src/base/environment.js";
import { LspError } from "../../src/base/errors.js";
import { processAlive } from "../../src/base/process.js";
import { thisPlatform } from "../../src/installers/routes.js";
import type { Asset, Installable, InstallContext, InstallRoute } from "../../src/installers/types.js";

/** A program that passes the probe. */
export const PROGRAM = "#!/bin/sh\necho demo 1.2.3\n";

export function demo(...install: InstallRoute[]): Installable {
  return { name: "demo", install, manual: { any: "get demo" }, probe: ["--version"] };
}

export function archive(url: string, sha256: Asset["sha256"], bin = "bin/demo") {
  return { via: "archive", version: "1.2.3", assets: { [thisPlatform()]: { url, sha256, bin } } } as const;
}

/** Its name has a space and an accent, as a user's home may. */
export function scratch(): string {
  const directory = realpathSync(mkdtempSync(path.join(os.tmpdir(), "polylsp é-")));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

export function context(env: Environment = {}): InstallContext & { messages: string[] } {
  const messages: string[] = [];
  return { home: scratch(), env, messages, progress: (message) => messages.push(message) };
}

/** A directory of stand-in executables, each the body of a script for the Node.js that runs the tests. */
export function standIns(scripts: Record<string, string>): string {
  const directory = scratch();
  for (const [name, body] of Object.entries(scripts)) {
    const prelude = 'const fs = require("node:fs"), args = process.argv.slice(2);';
    const file = path.join(directory, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, `#!${process.execPath}\n${prelude}\n${body}\n`, { mode: 0o755 });
  }
  return directory;
}

type Reply = string | Buffer | ((response: http.ServerResponse) => void);

/** A web server on loopback. It answers 404 to any other path. */
export async function serve(replies: Record<string, Reply>, tls?: https.ServerOptions) {
  const requests: string[] = [];
  const answer: http.RequestListener = (request, response) => {
    requests.push(request.url ?? "");
    const reply = replies[request.url ?? ""];
    if (typeof reply === "function") reply(response);
    else response.writeHead(reply === undefined ? 404 : 200).end(reply);
  };
  const server = tls ? https.createServer(tls, answer) : http.createServer(answer);
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `${tls ? "https" : "http"}://127.0.0.1:${(server.address() as AddressInfo).port}`, requests, server };
}

export async function failure(promise: Promise<unknown>): Promise<LspError> {
  const outcome = await promise.catch((error: unknown) => error);
  if (outcome instanceof LspError) return outcome;
  throw new Error(`Expected an LspError, got ${JSON.stringify(outcome)}`, { cause: outcome });
}

/** Runs a script in a process of its own, with `module`, a path under src/, imported as `subject`. */
export function inAnotherProcess(module: string, script: string): ChildProcess & { stdout: NodeJS.ReadableStream } {
  const url = new URL(`../../src/${module}`, import.meta.url).href;
  const source = `import * as subject from ${JSON.stringify(url)};\n${script}`;
  const child = spawn(process.execPath, ["--import", "tsx", "--input-type=module", "-e", source], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  return child;
}

/** In a container with no init, a killed orphan stays a zombie for good. */
export function running(pid: number): boolean {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return processAlive(pid);
  }
}

export function sha256(bytes: string | Buffer): string {
  return createHash("sha256").update(bytes).digest("hex");
}

/** The archives are written by hand because no archiver agrees to make the malformed ones. */
export interface Entry {
  name: string;
  text?: string;
  mode?: number;
  link?: string;
}

export function tar(entries: Entry[]): Buffer {
  const blocks = entries.flatMap(({ name, text = "", mode = 0o644, link }) => {
    const header = Buffer.alloc(512);
    const type = link ? "SymbolicLink" : "File";
    new Header({ path: name, mode, size: text.length, type, linkpath: link, mtime: new Date(0) }).encode(header);
    return [header, Buffer.from(text.padEnd(Math.ceil(text.length / 512) * 512, "\0"))];
  });
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}

export function zip(entries: Entry[]): Buffer {
  const u16 = (...values: number[]) => Buffer.from(Uint16Array.from(values).buffer);
  const u32 = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);
  let body = Buffer.alloc(0);
  let index = Buffer.alloc(0);
  for (const { name, text = "", mode = 0o644, link } of entries) {
    const data = Buffer.from(link ?? text);
    const shared = [u16(20, 0, 0, 0, 33), u32(crc32(data), data.length, data.length), u16(name.length, 0)];
    const place = u32(((link ? 0o120000 : 0o100000) | mode) * 0x10000, body.length);
    index = Buffer.concat([index, u32(0x02014b50), u16(0x0314), ...shared, u16(0, 0, 0), place, Buffer.from(name)]);
    body = Buffer.concat([body, u32(0x04034b50), ...shared, Buffer.from(name), data]);
  }
  const end = [u32(0x06054b50), u16(0, 0, entries.length, entries.length), u32(index.length, body.length), u16(0)];
  return Buffer.concat([body, index, ...end]);
}
