import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { LspError, messageOf } from "../../base/errors.js";
import { displayPath, realPath } from "../../base/paths.js";
import { applyStep, readState, sameState, type Step } from "./disk.js";
import { encodeEntry, type DirectoryMove, type FileChange } from "./format.js";
import { record } from "./history.js";
import { announce, discard, findRival, pendingPath } from "./pending.js";
import { planCommit } from "./plan.js";
import { recover, release } from "./recover.js";
import { changedMeanwhile, listFiles } from "./refusals.js";
import { rollBack } from "./rollback.js";
import { planUndo } from "./undo.js";

export interface CommitRequest {
  home: string;
  root: string;
  /** An opaque id of the caller, by which `findUndo` finds its latest write. */
  client: string;
  /** A label for messages. */
  action: string;
  changes: FileChange[];
  /** Directories that move, in order. Whatever in them `changes` does not list moves along unchanged. */
  directories?: DirectoryMove[];
  signal?: AbortSignal;
  /** The commit that this one reverts. `changes` must then be those that `findUndo` gave. */
  undoes?: string;
}

export interface Committed {
  id: string;
  files: string[];
  /** What was done about interrupted commits that were found on the way. */
  warnings: string[];
}

const LOCK_PATIENCE_MS = 30_000;

/** Writes all of the changes or none. Once the first file is touched it runs to the end without yielding. */
export async function commit(request: CommitRequest): Promise<Committed> {
  const { home, signal } = request;
  const id = randomBytes(6).toString("hex");
  const warnings = new Set<string>();
  const deadline = Date.now() + LOCK_PATIENCE_MS;
  for (;;) {
    signal?.throwIfAborted();
    let withdraw: (() => void) | undefined;
    try {
      const root = realPath(request.root);
      withdraw = announce(home, id, root);
      const rival = findRival(home, root);
      if (!rival) for (const warning of recover({ home, root, except: id })) warnings.add(warning);
      // Another process may have taken up a recovery in the meantime.
      if (!rival && !findRival(home, root)) {
        write({ ...request, root }, id);
        return { id, files: request.changes.map(({ file }) => file), warnings: [...warnings] };
      }
      if (rival && Date.now() > deadline) throw stillLocked(root, rival.owner);
    } catch (error) {
      if (error instanceof LspError || (signal?.aborted && error === signal.reason)) throw error;
      throw writeFailed(`The change could not be prepared: ${messageOf(error)}. Nothing was written.`, error);
    } finally {
      withdraw?.();
    }
    // Two writers that saw each other both give way, and must not come back at the same moment.
    await sleep(2 + Math.random() * 25);
  }
}

function write({ home, root, client, action, changes, directories = [], signal, undoes }: CommitRequest, id: string) {
  const steps = undoes ? planUndo(home, root, undoes) : planCommit(root, changes, directories);
  const data = encodeEntry({ root, action, changes, directories, steps });
  signal?.throwIfAborted();
  const pending = store(home, id, data);

  const begun: Step[] = [];
  try {
    for (const step of steps) {
      // Editors and other tools take no lock, so each file is looked at once more just before it is replaced.
      if (!sameState(readState(step.path), step.from)) throw changedMeanwhile(root, [step.path]);
      begun.push(step);
      applyStep(step, id);
    }
    record(home, pending, { id, client, bytes: data.length, undoes });
  } catch (error) {
    const { edited, failures } = rollBack(begun, id);
    release(home, id, failures.length === 0);
    if (error instanceof LspError && failures.length + edited.length === 0) throw error;
    const last = begun.at(-1);
    const cause = `The ${action} failed${last ? ` at ${displayPath(root, last.path)}` : ""}: ${messageOf(error)}.`;
    if (failures.length > 0) {
      throw writeFailed(`${cause} Restoring the files failed too (${failures[0]}); the next call tries again.`, error);
    }
    const except = edited.length > 0 ? `, except ${listFiles(root, edited)}, which something else has edited` : "";
    throw writeFailed(`${cause} Every file is as it was before${except}.`, error);
  }
}

/** Puts the entry on the disk, whole, before the project is touched. */
function store(home: string, id: string, data: Buffer): string {
  const part = pendingPath(home, id, "part");
  const entry = pendingPath(home, id, "entry");
  try {
    fs.writeFileSync(part, data, { mode: 0o600, flush: true });
    fs.renameSync(part, entry);
    return entry;
  } catch (error) {
    discard(part);
    throw error;
  }
}

function writeFailed(message: string, cause: unknown): LspError {
  const remedy = "Check the permissions and the free space of the project and of POLYLSP_HOME, then repeat the call.";
  return new LspError("write_failed", { message, remedy, cause });
}

function stillLocked(root: string, owner: string): LspError {
  return new LspError("timeout", {
    message: `Process ${owner.split("-")[0]} is still writing under ${root} after ${LOCK_PATIENCE_MS / 1000} s. Nothing was written.`,
    remedy: "Let that process finish, or end it, then repeat the call.",
  });
}
