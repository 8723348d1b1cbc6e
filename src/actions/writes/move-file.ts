import { checkWritable } from "../../edits/commit.js";
import { planMove } from "../../edits/move-file.js";
import { defineAction } from "../action.js";
import { parameters, writing } from "../parameters.js";
import { finishWrite, renderWrite } from "../write.js";

export const moveFile = defineAction({
  name: "move_file",
  summary: "move a file or a directory, and update the imports",
  details:
    "`to` is the full new path, and must not exist. Where imports cannot be updated, the move is refused. `mentions` lists the files that still seem to name the old path.",
  example: { file: "src/tax.ts", to: "src/lib/tax.ts", apply_edits: true },
  effect: "write",
  needs: ["moveFile"],
  input: { file: parameters.file, to: parameters.to, ...writing },
  async run(context, input) {
    const { file: from, to } = input;
    checkWritable(context.snapshot, to);
    const plan = await planMove(context.servers, { from, to });
    return { to, ...(await finishWrite(context, "move_file", plan, input)), mentions: plan.mentions };
  },
  render: (answer, text) =>
    renderWrite(`move ${text.path(answer.file ?? "")} to ${text.path(answer.to)}`, answer, text, () =>
      text.mentions(answer.mentions),
    ),
});
