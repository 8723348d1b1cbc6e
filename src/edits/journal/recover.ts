import fs from "node:fs";
import { attempt, messageOf } from "../../base/errors.js";
import { realPath } from "../../base/paths.js";
import { unlessAbsent } from "./disk.js";
import type { Entry } from "./format.js";
import { readEntry } from "./history.js";
import { NOBODY } from "./owner.js";
import { announce, discard, isAbandoned, listPending, overlaps, pendingPath, type Pending } from "./pending.js";
import { listFiles } from "./refusals.js";
import { rollBack } from "./rollback.js";

/**
 * Rolls back the commits overlapping `root` whose process died half way, and returns warnings that say what was done.
 * When there are none, it costs one listing of an empty directory. `except` is the id of the caller's own commit.
 */
export function recover({ home, root, except }: { home: string; root: string; except?: string }): string[] {
  try {
    const abandoned = listPending(home).filter((pending) => pending.id !== except && isAbandoned(pending));
    for (const { file, kind } of abandoned) if (kind !== "entry") discard(file);
    return abandoned.filter(({ kind }) => kind === "entry").flatMap((entry) => recoverOne(home, realPath(root), entry));
  } catch (error) {
    // Reads must go on working when the journal does not.
    return [`The journal under ${home} could not be checked for interrupted writes: ${messageOf(error)}.`];
  }
}

function recoverOne(home: string, root: string, pending: Pending): string[] {
  const entry = readEntry(pending.file);
  if (!entry || (entry.root !== undefined && !overlaps(root, entry.root))) return [];
  if ("problem" in entry) {
    const remedy = entry.newer ? "Run that release here to restore the files." : "Check the files, then delete it.";
    return [`A write was interrupted, and was left as it is: its record ${pending.file} ${entry.problem}. ${remedy}`];
  }
  const withdraw = announce(home, pending.id, entry.root);
  try {
    // Of several processes that find the same entry, only one can rename it.
    const mine = pendingPath(home, pending.id, "entry");
    const won = unlessAbsent(() => {
      fs.renameSync(pending.file, mine);
      return true;
    });
    return won ? restore(home, pending.id, entry) : [];
  } finally {
    withdraw();
  }
}

function restore(home: string, id: string, { root, action, steps }: Entry): string[] {
  // Restoring the deleted files of a project that has itself been deleted would bring part of it back.
  const { restored, edited, failures } = rollBack(fs.existsSync(root) ? steps : [], id);
  release(home, id, failures.length === 0);
  const subject = `An earlier ${action} in ${root} was interrupted`;
  const warnings = [];
  if (restored.length > 0) warnings.push(`${subject} and has been rolled back: restored ${listFiles(root, restored)}.`);
  if (edited.length > 0) {
    warnings.push(
      `${subject}. Edited since, and so not restored: ${listFiles(root, edited)}. Check for a partial change.`,
    );
  }
  if (failures.length > 0) {
    warnings.push(`${subject} and could not be rolled back fully: ${failures[0]}. The next call tries again.`);
  }
  return warnings.length > 0 ? warnings : [`${subject}; none of its changes are on disk.`];
}

/** Ends this thread's work on a rolled-back entry: drops it, or leaves it for the next call of any process. */
export function release(home: string, id: string, finished: boolean): void {
  const mine = pendingPath(home, id, "entry");
  if (finished) return discard(mine);
  // If this fails, it is still taken up by this thread's next call, or by anyone's once this process ends.
  attempt(() => fs.renameSync(mine, pendingPath(home, id, "entry", NOBODY)));
}
