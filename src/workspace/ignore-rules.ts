import { readFileSync } from "node:fs";
import path from "node:path";
import ignore, { type Ignore } from "ignore";
import { statIfPresent } from "./stamp.js";

/** The ignore files that apply in a directory, innermost first. */
export type IgnoreRules = readonly { base: string; matcher: Ignore }[];

export function withIgnoreFile(rules: IgnoreRules, base: string, name: string): IgnoreRules {
  const file = path.join(base, name);
  if (!statIfPresent(file)?.isFile()) return rules;
  const matcher = ignore({ ignorecase: false, allowRelativePaths: true }).add(readFileSync(file, "utf8"));
  return [{ base, matcher }, ...rules];
}

export function isIgnored(rules: IgnoreRules, file: string, isDirectory: boolean): boolean {
  for (const { base, matcher } of rules) {
    const relative = file.slice(base.length + 1).replaceAll(path.sep, "/");
    const { ignored, unignored } = matcher.test(isDirectory ? `${relative}/` : relative);
    if (ignored || unignored) return ignored;
  }
  return false;
}
