import type { Difference } from "../../edits/diff.js";
import { commit, findUndo, type Undo } from "../../edits/journal/index.js";
import { ANONYMOUS, checkReach } from "../../edits/land.js";
import type { Setting } from "../../registry/call.js";
import { Source } from "../../workspace/source.js";
import { defineAction } from "../action.js";
import { optional } from "../parameters.js";
import { describeWrite, renderWrite } from "../write.js";

export const undo = defineAction({
  name: "undo",
  summary: "revert an applied write",
  details:
    "By default this client's latest write; at the command line, the latest under the root. It never overwrites later edits. Like every write it needs `apply_edits`, and can itself be undone by its `undo_id`.",
  example: { apply_edits: true },
  effect: "write",
  input: optional("undo_id", "apply_edits"),
  anchor: (setting, { undo_id }) => find(setting, undo_id).root,
  async run(call, { undo_id, apply_edits }) {
    const { caller, signal } = call;
    const { id, root, action, changes, directories } = find(call.setting, undo_id);
    const differences = differencesOf(changes);
    checkReach(call, differences, root);
    const preview = { undoes: id, undone_action: action, ...describeWrite(call, differences) };
    if (!apply_edits) return preview;
    await call.setting.beforeWrite();
    const request = { home: caller.home, root, client: caller.id ?? ANONYMOUS, action: "undo", signal, undoes: id };
    const committed = await commit({ ...request, changes, directories });
    for (const warning of committed.warnings) call.notes.warn(warning);
    return { ...preview, applied: true, applied_files: committed.files, undo_id: committed.id };
  },
  render: (answer, text) => renderWrite(`undo ${answer.undone_action} ${answer.undoes}`, answer, text),
});

function find({ caller, scope }: Setting, id: string | undefined): Undo {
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
