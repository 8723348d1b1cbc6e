import { createHash } from "node:crypto";
import { readFileSync, statSync, type Stats } from "node:fs";
import { attempt } from "../base/errors.js";
import { limits } from "../base/limits.js";

/** What tells one version of a file from the next. */
export interface Stamp {
  size: number;
  mtimeMs: number;
  ctimeMs: number;
  ino: number;
  /** A digest of the content, kept while the file is so new that another write could share its timestamps. */
  digest?: string;
}

export function stampOf(file: string, stats: Stats): Stamp {
  const { size, mtimeMs, ctimeMs, ino } = stats;
  // File systems that keep whole seconds tick every one or two; the others tick with the kernel's clock.
  const tick = ctimeMs % 1000 === 0 ? 2000 : 20;
  const racy = stats.isFile() && size <= limits.sourceBytes && Math.abs(Date.now() - ctimeMs) < tick;
  return { size, mtimeMs, ctimeMs, ino, digest: racy ? digestOf(file) : undefined };
}

export function unchanged(file: string, old: Stamp, now: Stamp): boolean {
  const alike = old.size === now.size && old.mtimeMs === now.mtimeMs && old.ctimeMs === now.ctimeMs;
  return alike && old.ino === now.ino && (old.digest === undefined || old.digest === (now.digest ?? digestOf(file)));
}

/** Follows links. A path that cannot be reached, for whatever reason, is one that no server can read either. */
export function statIfPresent(file: string): Stats | undefined {
  return attempt(() => statSync(file, { throwIfNoEntry: false }));
}

function digestOf(file: string): string {
  return attempt(() => createHash("sha1").update(readFileSync(file)).digest("base64")) ?? "unreadable";
}
