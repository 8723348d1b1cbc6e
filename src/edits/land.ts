import path from "node:path";
import { LspError } from "../base/errors.js";
import { isInside, realPath } from "../base/paths.js";
import { listed } from "../base/words.js";
import type { Call } from "../registry/call.js";
import { outside } from "../registry/scope.js";
import { wholeWord } from "../workspace/view.js";
import type { Difference } from "./diff.js";
import { commit, type Committed, type FileChange } from "./journal/index.js";
import type { Plan } from "./plan.js";

/** The journal's name for callers that have none of their own. */
export const ANONYMOUS = "shell";

/** Files that a plan rests on changed before it could be written. */
export class Overtaken extends LspError {
  constructor(
    message: string,
    readonly files: string[],
    /** One of them is a file that the plan changes too. */
    readonly clashes: boolean,
  ) {
    super("conflict", { message, remedy: "Repeat the call, which plans it again on the files as they are now." });
  }
}

/** Refuses a draft that reaches beyond the boundary or the workspace, or into what is not the project's to edit. */
export function checkReach(call: Call, differences: readonly Difference[], within?: string): void {
  for (const { before, after } of differences) {
    for (const file of new Set([before?.file ?? [], after?.file ?? []].flat())) checkWritable(call, file, within);
  }
}

export function checkWritable(call: Call, file: string, within = call.view.workspace.root): void {
  const { workspace } = call.view;
  const { boundary } = call.setting.scope;
  const real = realPath(file);
  for (const root of [boundary ?? within, within]) {
    if (!isInside(root, file) || !isInside(root, real)) throw outside(file, root);
  }
  const { packages, checkouts } = workspace.tree;
  const names = path.relative(workspace.root, real).toLowerCase().split(path.sep);
  const owner =
    ([...packages].some(([each, { listings }]) => listings.length > 0 && isInside(each, real)) &&
      "an installed package") ||
    ([...checkouts.keys()].some((each) => isInside(each, real)) && "another repository or worktree") ||
    (names.includes(".git") && "the repository's own data");
  if (!owner) return;
  throw new LspError("outside_root", {
    message: `${file} belongs to ${owner}, so this change cannot be made.`,
    remedy: "Change only the project's own files.",
  });
}

/** Writes a draft, unless something that it was planned on has changed meanwhile. */
export async function land(
  call: Call,
  action: string,
  plan: Plan,
  differences: readonly Difference[],
): Promise<Committed> {
  const { view, caller, signal } = call;
  await call.setting.beforeWrite();
  await view.workspace.catchUp();
  // A file that the plan never read matters too, if it has come to hold a name that is being taken away.
  const usesOldName = (file: string) =>
    call.catalog.languageOf(file) !== undefined &&
    view.workspace.tree.files.get(file)?.ignored === false &&
    plan.renames?.some(([name]) => wholeWord(name).test(view.workspace.read(file)?.text ?? ""));
  const changed = new Set([...view.outdated(), ...[...view.changed].filter(usesOldName)]);
  if (changed.size > 0) {
    const message = `Nothing was written: ${listed([...changed].map((file) => call.show(file)))} changed during this ${action}.`;
    throw new Overtaken(
      message,
      [...changed],
      [...changed].some((file) => plan.view.overlay.has(file)),
    );
  }
  const changes = differences.flatMap(({ before, after }): FileChange[] => {
    if (!before || !after || before.file === after.file) {
      return [{ file: (before ?? after)!.file, before: before?.bytes ?? null, after: after?.bytes ?? null }];
    }
    return [
      { file: before.file, before: before.bytes, after: null },
      { file: after.file, before: null, after: after.bytes, movedFrom: before.file },
    ];
  });
  const { directories } = plan;
  const request = { home: caller.home, root: view.workspace.root, client: caller.id ?? ANONYMOUS, action, signal };
  const committed = await commit({ ...request, changes, directories });
  for (const warning of committed.warnings) call.notes.warn(warning);
  return committed;
}
