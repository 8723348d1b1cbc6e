import { LspError } from "../../base/errors.js";
import { displayPath, isInside } from "../../base/paths.js";
import { listed } from "../../base/words.js";

/** Refuses a write to `real`, which the caller knows as `named`, unless it lies below the root. */
export function assertInside(root: string, real: string, named: string = real): void {
  if (real !== root && isInside(root, real)) return;
  const subject = real === named ? `${real} is` : `${displayPath(root, named)} leads to ${real}, which is`;
  throw new LspError("outside_root", {
    message: `${subject} not below the root ${root}. Nothing was written.`,
    remedy: "Leave that file out of the change, or use a root that contains it.",
  });
}

export function changedMeanwhile(root: string, files: string[]): LspError {
  return new LspError("conflict", {
    message: `${listFiles(root, files)} changed on disk after this change was planned. Nothing was written.`,
    remedy: "Repeat the call, so that it starts from the files as they are now.",
  });
}

export function listFiles(root: string, files: string[]): string {
  const names = [...new Set(files)].map((file) => displayPath(root, file)).sort();
  return listed(names, 10);
}
