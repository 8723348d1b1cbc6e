import { spawn, type ChildProcessByStdio } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import type { Readable, Writable } from "node:stream";
import { pathToFileURL } from "node:url";
import { env } from "../doors.js";
import type { Declared } from "../sample.js";

export interface BareLaunch {
  command: string;
  args: string[];
  languageId: string;
  /** A line of the server's log before which its answers are partial. */
  readyAt?: RegExp;
}

interface Message {
  id?: number;
  method?: string;
  params?: { message?: string; items?: unknown[] };
  result?: unknown;
  error?: { message: string };
}

/** The least that a client of a language server can do: it opens the file that it asks about, and checks nothing. */
export class BareClient {
  readonly #child: ChildProcessByStdio<Writable, Readable, null>;
  readonly #waiting = new Map<number, (message: Message) => void>();
  readonly #open = new Set<string>();
  readonly #ready: Promise<void>;
  #logged = () => {};
  #received = Buffer.alloc(0);
  #lastId = 0;

  constructor(
    private readonly root: string,
    private readonly launch: BareLaunch,
  ) {
    this.#child = spawn(launch.command, launch.args, { cwd: root, env, stdio: ["pipe", "pipe", "ignore"] });
    this.#child.stdout.on("data", (chunk: Buffer) => this.#read(chunk));
    this.#child.once("exit", () => {
      for (const settle of this.#waiting.values()) settle({ error: { message: `${launch.command} exited` } });
    });
    const logged = launch.readyAt && new Promise<void>((resolve) => (this.#logged = resolve));
    const rootUri = pathToFileURL(root).href;
    // Without diagnostics by pull, a server would check each opened file while the next call is being timed.
    const textDocument = { diagnostic: { dynamicRegistration: true }, hover: { contentFormat: ["markdown"] } };
    const capabilities = { textDocument, workspace: { configuration: true } };
    const workspaceFolders = [{ uri: rootUri, name: "root" }];
    this.#ready = this.#request("initialize", { processId: process.pid, rootUri, workspaceFolders, capabilities }).then(
      () => {
        this.#send({ method: "initialized", params: {} });
        if (logged) this.#send({ method: "workspace/didChangeConfiguration", params: { settings: {} } });
        return logged;
      },
    );
  }

  async ask(method: "references" | "hover" | "definition", { file, line, character }: Declared): Promise<unknown> {
    await this.#ready;
    const uri = pathToFileURL(path.join(this.root, file)).href;
    if (!this.#open.has(file)) {
      this.#open.add(file);
      const text = fs.readFileSync(path.join(this.root, file), "utf8");
      const textDocument = { uri, text, version: 1, languageId: this.launch.languageId };
      this.#send({ method: "textDocument/didOpen", params: { textDocument } });
    }
    const context = method === "references" ? { includeDeclaration: true } : undefined;
    const position = { line: line - 1, character };
    return this.#request(`textDocument/${method}`, { textDocument: { uri }, position, context });
  }

  async close(): Promise<void> {
    this.#child.kill("SIGKILL");
    await once(this.#child, "exit");
  }

  async #request(method: string, params: object): Promise<unknown> {
    const id = ++this.#lastId;
    const { result, error } = await new Promise<Message>((resolve) => {
      this.#waiting.set(id, resolve);
      this.#send({ id, method, params });
    });
    this.#waiting.delete(id);
    if (error) throw new Error(error.message);
    return result;
  }

  #send(message: object): void {
    const body = JSON.stringify({ jsonrpc: "2.0", ...message });
    this.#child.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  }

  #read(chunk: Buffer): void {
    this.#received = Buffer.concat([this.#received, chunk]);
    for (let start; (start = this.#received.indexOf("\r\n\r\n") + 4) >= 4;) {
      const end = start + Number(/Content-Length: (\d+)/.exec(this.#received.toString("latin1", 0, start))?.[1]);
      if (this.#received.length < end) return;
      const message = JSON.parse(this.#received.toString("utf8", start, end)) as Message;
      this.#received = this.#received.subarray(end);
      const { id, method, params } = message;
      if (method === undefined) this.#waiting.get(id!)?.(message);
      else if (id !== undefined) this.#send({ id, result: params?.items?.map(() => ({})) ?? null });
      else if (this.launch.readyAt?.test(params?.message ?? "")) this.#logged();
    }
  }
}
