import { createHash, randomBytes } from "node:crypto";
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import path from "node:path";
import { attempt } from "../base/errors.js";
import { realPath } from "../base/paths.js";
import { processAlive } from "../base/process.js";

/** Where a server keeps what it learns about one root. */
export function cacheDirectory(home: string, server: string, root: string): string {
  const name = `${server}-${createHash("sha256").update(root).digest("hex").slice(0, 12)}`;
  return made(path.join(home, "cache", name));
}

/** A directory for this process alone. Those of processes that were killed are cleared on the way. */
export function scratchDirectory(home: string): string {
  const parent = made(path.join(home, "scratch"));
  for (const name of readdirSync(parent)) {
    if (!processAlive(Number.parseInt(name, 10))) removeDirectory(path.join(parent, name));
  }
  return made(path.join(parent, `${process.pid}-${randomBytes(4).toString("hex")}`));
}

export function removeDirectory(directory: string): void {
  // A dying server may still be writing there. The next process clears it.
  attempt(() => rmSync(directory, { recursive: true, force: true }));
}

function made(directory: string): string {
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  return realPath(directory);
}
