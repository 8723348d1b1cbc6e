import fs from "node:fs";
import path from "node:path";
import { messageOf } from "../../base/errors.js";
import { realPath } from "../../base/paths.js";
import { applyStep, isTorn, readState, sameState, stagingPath, unlessAbsent, type State, type Step } from "./disk.js";

export interface Rollback {
  restored: string[];
  /** Files that hold neither their old content nor the commit's, and were left alone. */
  edited: string[];
  failures: string[];
}

/** Takes back whichever of `steps` were carried out. It judges by the disk alone, so it can be interrupted and run again. */
export function rollBack(steps: Step[], id: string): Rollback {
  const result: Rollback = { restored: [], edited: [], failures: [] };
  const attempt = (work: () => void) => {
    try {
      work();
    } catch (error) {
      result.failures.push(messageOf(error));
    }
  };
  for (const directory of new Set(steps.map((step) => path.dirname(step.path)))) {
    const staged = stagingPath(directory, id);
    attempt(() => unlessAbsent(() => fs.lstatSync(staged)) && fs.unlinkSync(staged));
  }

  const reversed = steps.toReversed();
  // A path that turns from a file into a directory, or back, has two steps; the earlier one knows its first state.
  const original = new Map(reversed.map((step) => [step.path, step.from]));
  for (const step of reversed) {
    attempt(() => {
      const current = readState(step.path);
      if (sameState(current, step.from) || sameState(current, original.get(step.path) ?? null)) return;
      const directory = path.dirname(step.path);
      const isFile = (step.from ?? step.to)?.kind !== "directory";
      if (!isOurs(current, step) || realPath(directory) !== directory) {
        if (isFile) result.edited.push(step.path);
        return;
      }
      if (current?.kind === "directory" && fs.readdirSync(step.path).length > 0) return;
      if (!current) fs.mkdirSync(directory, { recursive: true });
      applyStep({ ...step, from: current, to: step.from }, id);
      if (isFile) result.restored.push(step.path);
    });
  }
  return result;
}

function isOurs(current: State, { from, to, inPlace }: Step): boolean {
  if (sameState(current, to)) return true;
  if (!inPlace || current?.kind !== "file" || from?.kind !== "file" || to?.kind !== "file") return false;
  return isTorn(current.bytes, from.bytes, to.bytes) || isTorn(current.bytes, to.bytes, from.bytes);
}
