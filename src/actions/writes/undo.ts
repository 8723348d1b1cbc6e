import { checkAllWritable } from "../../edits/commit.js";
import type { Difference } from "../../edits/diff.js";
import { commit, findUndo, type Undo } from "../../edits/journal/index.js";
import { Source } from "../../workspace/source.js";
import { defineAction } from "../action.js";
import type { Call } from "../call.js";
import { optional } from "../parameters.js";
import { ANONYMOUS, describeWrite, renderWrite } from "../write.js";

export const undo = defineAction({
  name: "undo",
  summary: "revert an applied write",
  details:
    "By default this client's latest write; at the command line, the latest under the root. It never overwrites later edits. Like every write it needs `apply_edits`, and can itself be undone by its `undo_id`.",
  example: { apply_edits: true },
  effect: "write",
  queued: true,
  input: optional("undo_id", "apply_edits"),
  anchor: (given, { undo_id }) => find(given, undo_id).root,
  async run(context, { undo_id, apply_edits }) {
    const { caller, signal, snapshot } = context;
    const { id, root, action, changes, directories } = find(context, undo_id);
    const differences = differencesOf(changes);
    checkAllWritable(snapshot, differences, root);
    const preview = { undoes: id, undone_action: action, ...describeWrite(snapshot, differences) };
    if (!apply_edits) return preview;
    const request = { home: caller.home, root, client: caller.id ?? ANONYMOUS, action: "undo", signal, undoes: id };
    const committed = await context.commit(() => commit({ ...request, changes, directories }));
    return {
      ...preview,
      applied: true,
      applied_files: committed.files,
      undo_id: committed.id,
      warnings: committed.warnings,
    };
  },
  render: (answer, text) => renderWrite(`undo ${answer.undone_action} ${answer.undoes}`, answer, text),
});

function find({ caller, scope }: Call, id: string | undefined): Undo {
  return findUndo({ home: caller.home, root: scope.root, client: caller.id, id });
}

function differencesOf(changes: Undo["changes"]): Difference[] {
  const sourceOf = (file: string, bytes: Buffer | null | undefined) => (bytes ? Source.fromBytes(file, bytes) : null);
  const old = new Map(changes.map(({ file, before }) => [file, before]));
  const left = new Set(changes.map(({ movedFrom }) => movedFrom));
  return changes
    .filter(({ file, after }) => after !== null || !left.has(file))
    .map(({ file, after, movedFrom = file }) => ({
      before: sourceOf(movedFrom, old.get(movedFrom)),
      after: sourceOf(file, after),
    }));
}
