import { LspError } from "../base/errors.js";
import { counted, listed } from "../base/words.js";
import { differencesOf, editsBetween, unifiedDiff, type Difference } from "../edits/diff.js";
import { checkReach, land } from "../edits/land.js";
import type { Plan } from "../edits/plan.js";
import { verify, type Verdict } from "../edits/verify.js";
import { isInside } from "../base/paths.js";
import { Call } from "../registry/call.js";
import { comparePoints, Source, type Edit } from "../workspace/source.js";
import { diagnosticOf, rangeOf, type Diagnostic, type Envelope, type Range } from "./answers.js";
import type { WriteOptions } from "./parameters.js";
import { diagnosticText } from "./reads/diagnostics.js";
import type { Text } from "./text.js";

export interface Verification {
  status: Verdict["status"];
  /** In the files and positions of the result. */
  new_errors: Diagnostic[];
  checked_files: string[];
}

/** What every write answers with. */
export interface Written {
  applied: boolean;
  /** A unified diff that `git apply` accepts in `root`. */
  diff: string;
  root: string;
  /** The edits by file, in the paths and positions from before the write. */
  changes: Record<string, { range: Range; newText: string }[]>;
  files_affected: number;
  /** Every path that is changed, created or removed. */
  touched_files: string[];
  moved: { from: string; to: string }[];
  verification: Verification;
  applied_files?: string[];
  undo_id?: string;
}

/** The end of every write: checks a plan, describes it, and writes it if that was asked for and is safe. */
export async function finishWrite(call: Call, action: string, plan: Plan, options: WriteOptions): Promise<Written> {
  const differences = differencesOf(plan.view, plan.moves ?? []);
  checkReach(call, differences);
  const skips = options.verify === false || differences.length === 0;
  const verdict = skips ? undefined : await Call.surviving(() => verify(call, plan));
  const written = describeWrite(call, differences, plan.edits);
  if (verdict) {
    const new_errors = verdict.errors.map((each) => diagnosticOf(plan.view, each));
    written.verification = { status: verdict.status, new_errors, checked_files: verdict.files.toSorted() };
  }
  if (!options.apply_edits || differences.length === 0) return written;

  if (verdict?.status === "failed" && !options.force && !plan.tolerant) {
    const lines = verdict.errors.slice(0, 10).map((each) => `\n  ${call.show(each)} ${each.message.split("\n")[0]}`);
    throw new LspError("verification_failed", {
      message: `Nothing was written: this ${action} would add ${counted(verdict.errors.length, "error")}.${lines.join("")}`,
      remedy: "Change the request, or repeat it with force to write it anyway. Without apply_edits it shows the diff.",
    });
  }
  if (call.notes.gaps.size > 0 && !options.force) {
    throw new LspError("incomplete", {
      message: `Nothing was written: this ${action} rests on an answer that may be partial. ${[...call.notes.gaps].join(" ")}`,
      remedy: "Remove the cause, or repeat the call with force and check those places yourself.",
    });
  }
  const { id, files } = await land(call, action, plan, differences);
  return { ...written, applied: true, applied_files: files, undo_id: id };
}

/** A write as a preview that was not verified. */
export function describeWrite(call: Call, differences: readonly Difference[], exact?: Plan["edits"]): Written {
  const touched = differences.flatMap(({ before, after }) => [before?.file ?? [], after?.file ?? []].flat());
  const root = touched.every((file) => isInside(call.root, file)) ? call.root : call.view.workspace.root;
  const changes = differences.flatMap(({ before, after }) => {
    const old = before ?? Source.fromText(after!.file, "");
    const edits: Edit[] = exact?.get(old.file) ?? (old.binary ? [] : editsBetween(old, after?.text ?? ""));
    const sorted = edits.toSorted((a, b) => comparePoints(a.range.start, b.range.start));
    return edits.length > 0
      ? [[old.file, sorted.map(({ range, newText }) => ({ range: rangeOf(range), newText }))] as const]
      : [];
  });
  return {
    applied: false,
    diff: unifiedDiff(root, differences),
    root,
    changes: Object.fromEntries(changes),
    files_affected: differences.length,
    touched_files: [...new Set(touched)].sort(),
    moved: differences.flatMap(({ before, after }) =>
      before && after && before.file !== after.file ? [{ from: before.file, to: after.file }] : [],
    ),
    verification: { status: "skipped", new_errors: [], checked_files: [] },
  };
}

/** `more` adds an action's own lines, above the diff. */
export function renderWrite(subject: string, answer: Written & Envelope, text: Text, more?: () => void): void {
  const { applied, files_affected, verification, moved, undo_id, complete } = answer;
  const { status, new_errors, checked_files } = verification;
  const outcome = applied ? "applied to" : "preview, nothing written; would change";
  text.headline(
    `${subject}: ${files_affected === 0 ? "nothing to change" : `${outcome} ${counted(files_affected, "file")}`}`,
  );
  if (files_affected > 0 && answer.action !== "undo") {
    const detail =
      status === "failed"
        ? counted(new_errors.length, "new error")
        : `${counted(checked_files.length, "file")} checked`;
    text.line(`verification: ${status}${status === "skipped" ? "" : ` (${detail})`}`);
  }
  if (new_errors.length > 0) text.block(new_errors.map((each) => diagnosticText(each, text)).join("\n"), 0.4);
  if (moved.length > 0)
    text.line(`moved: ${listed(moved.map(({ from, to }) => `${text.path(from)} -> ${text.path(to)}`))}`);
  const edited = Object.entries(answer.changes).map(([file, edits]) => `${text.path(file)} ${edits.length}`);
  if (edited.length > 0) text.line(`edits: ${listed(edited, 10)}`);
  more?.();
  if (files_affected === 0) return;
  if (applied) text.suggest({ action: "undo", undo_id, apply_edits: true }, "to revert");
  else if (complete && status !== "failed") text.repeat({ apply_edits: true }, "to write it");
  if (!applied || answer.action === "execute") text.block(answer.diff);
}
