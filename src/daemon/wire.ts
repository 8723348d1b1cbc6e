// Both ends are always the same build, so the protocol has no version: one JSON message a line.
import type { Socket } from "node:net";
import type { Envelope } from "../actions/answers.js";
import type { Printed } from "../actions/engine.js";
import type { Caller } from "../base/caller.js";
import type { Environment } from "../base/environment.js";
import type { ErrorJson } from "../base/errors.js";
import type { DaemonReport } from "./report.js";

/** Where a command was typed, as plain data. */
export interface Shell {
  cwd: string;
  env: Environment;
  /** Whether standard output is a terminal that wants colour. */
  colour: boolean;
  /** Whether standard error is a terminal, so that someone is watching the progress. */
  watched: boolean;
}

export type Request =
  | { method: "answer"; input: unknown }
  | { method: "print"; input: unknown; colour?: boolean }
  | { method: "command"; argv: readonly string[]; shell: Shell }
  | { method: "report" }
  | { method: "stop" };

export interface Results {
  answer: Envelope;
  print: Printed;
  command: { status: number; stdout: string };
  report: DaemonReport;
  /** Never answered: the connection closes when the daemon has gone. */
  stop: never;
}

/** What only the client can tell: whether it still waits for a write, or the text of a file or of its standard input. */
export type Question = { about: "write" } | { about: "read"; file?: string };

/** `caller` is sent when it differs from the connection's last one. */
export type ToDaemon = { id: number } & (
  | { type: "request"; request: Request; caller?: Caller }
  | { type: "reply"; text?: string; error?: ErrorJson }
  | { type: "cancel" }
);

export type ToClient = { id: number } & (
  | { type: "result"; result: unknown }
  | { type: "error"; error: ErrorJson }
  | { type: "progress"; text: string }
  | { type: "question"; question: Question }
  | { type: "beat" }
);

/** How often a daemon that is working for a client says so. */
export const BEAT_MS = 1000;

export function send(socket: Socket, message: ToDaemon | ToClient): void {
  if (socket.writable) socket.write(`${JSON.stringify(message)}\n`);
}

/** Hands over each message. A line that is none ends the connection, and every failure shows as its `close`. */
export function receive<Message>(socket: Socket, use: (message: Message) => void): void {
  let partial = "";
  socket.on("error", () => {});
  socket.setEncoding("utf8").on("data", (chunk: string) => {
    const lines = chunk.split("\n");
    lines[0] = partial + lines[0];
    partial = lines.pop()!;
    try {
      for (const line of lines) use(JSON.parse(line) as Message);
    } catch {
      socket.destroy();
    }
  });
}
