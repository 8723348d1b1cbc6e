#!/usr/bin/env node
import { text } from "node:stream/consumers";
import { Engine } from "../actions/engine.js";
import { runCommand } from "./command.js";

const interrupt = new AbortController();
for (const signal of ["SIGINT", "SIGTERM"] as const) process.once(signal, () => interrupt.abort());
// A reader such as `head` may leave early, which is no failure.
process.stdout.on("error", () => {});

const engine = new Engine();
const status = await runCommand(process.argv.slice(2), engine, {
  cwd: process.cwd(),
  env: { ...process.env },
  colour: process.stdout.isTTY && process.stdout.hasColors(),
  signal: interrupt.signal,
  out: (line) => process.stdout.write(line),
  err: (line) => process.stderr.write(line),
  input: () => text(process.stdin),
});
await engine.close();
process.stdout.write("", () => process.exit(status));
