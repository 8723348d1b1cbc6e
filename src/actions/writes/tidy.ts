import { planAddImports, planFormat, planOrganizeImports } from "../../edits/code-actions.js";
import type { Plan } from "../../edits/plan.js";
import type { Feature } from "../../languages/types.js";
import type { Servers } from "../../registry/servers.js";
import { defineAction } from "../action.js";
import { parameters, writing } from "../parameters.js";
import { sourceAt } from "../target.js";
import { finishWrite, renderWrite } from "../write.js";

export const organizeImports = onFile("organize_imports", "organizeImports", planOrganizeImports, {
  summary: "sort a file's imports and drop unused ones",
  details:
    "It changes no behaviour: an import that runs code keeps its place, and one that another module takes from this file stays.",
});

export const addMissingImports = onFile("add_missing_imports", "addMissingImports", planAddImports, {
  summary: "import the names that a file lacks",
  details:
    "Where a name can come from several modules, the server's first choice is taken and a warning lists the others.",
});

export const format = onFile("format", "formatting", planFormat, {
  summary: "format a file",
  details:
    "With the server's formatter. The file keeps its line ends and, where the formatter allows, its indentation.",
});

function onFile<Name extends string>(
  name: Name,
  feature: Feature,
  plan: (servers: Servers, file: string) => Promise<Plan>,
  words: { summary: string; details: string },
) {
  return defineAction({
    name,
    ...words,
    example: { file: "src/cart.ts", apply_edits: true },
    effect: "write",
    needs: [feature],
    input: { file: parameters.file, ...writing },
    run: async (context, input) =>
      finishWrite(context, name, await plan(context.servers, sourceAt(context.servers, input.file).file), input),
    render: (answer, text) => renderWrite(`${name} ${text.path(answer.file ?? "")}`, answer, text),
  });
}
