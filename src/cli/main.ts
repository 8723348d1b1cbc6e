#!/usr/bin/env node
// A call to a warm daemon should cost little more than starting Node.js, so all else is loaded only when it is needed.
import fs from "node:fs";
import { DaemonClient } from "../daemon/client.js";
import { dispatch } from "./dispatch.js";
import type { Io } from "./io.js";

const interrupt = new AbortController();
for (const signal of ["SIGINT", "SIGTERM"] as const) process.once(signal, () => interrupt.abort());
// A reader such as `head` may leave early, which is no failure.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

const io: Io = {
  cwd: process.cwd(),
  env: { ...process.env },
  colour: process.stdout.isTTY && process.stdout.hasColors(),
  watched: process.stderr.isTTY,
  signal: interrupt.signal,
  out: (text) => process.stdout.write(text),
  err: (text) => process.stderr.write(text),
  read,
};
const texts = new Map<string | undefined, Promise<string>>();
const argv = process.argv.slice(2);
const daemon = new DaemonClient(io);
const status = await dispatch(argv, daemon, io).catch(async (error: unknown) =>
  (await import("./program.js")).reportFailure(error, argv.includes("--json"), io),
);
await daemon.close();
process.stdout.write("", () => process.exit(status));

/** A pipe can be read only once, and a command is run again when its daemon dies. */
function read(file?: string): Promise<string> {
  const fresh = async () => {
    if (file === undefined) return (await import("node:stream/consumers")).text(process.stdin);
    return new TextDecoder("utf-8", { fatal: true }).decode(await fs.promises.readFile(file));
  };
  return texts.get(file) ?? texts.set(file, fresh()).get(file)!;
}
