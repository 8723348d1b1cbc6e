import { z } from "zod";
import { mapLimited } from "../../base/async.js";
import { invalid } from "../../base/errors.js";
import { planAddImports, planOrganizeImports } from "../../edits/code-actions.js";
import { planDelete, planInsert, planReplace } from "../../edits/declarations.js";
import { checkWritable } from "../../edits/land.js";
import { planMove } from "../../edits/move-file.js";
import { planMoveSymbols } from "../../edits/move-symbols.js";
import type { Plan } from "../../edits/plan.js";
import { planRename } from "../../edits/rename.js";
import { withLineEnds } from "../../edits/workspace-edit.js";
import type { Call } from "../../registry/call.js";
import { Source } from "../../workspace/source.js";
import { statIfPresent } from "../../workspace/stamp.js";
import { sourceAt } from "../target.js";
import type { ScriptApi, ScriptReads } from "./api.js";
import { declarationIn, fileIn, name, operation, symbolIn, targetIn, text, type Operation } from "./arguments.js";

const withText = { ...symbolIn, text: text.regex(/\S/, "must not be blank") };

export const writes: Record<Exclude<keyof ScriptApi, keyof ScriptReads>, Operation<Plan>> = {
  renameSymbol: operation({ ...symbolIn, newName: name }, async (call, args) =>
    planRename(call, await targetIn(call, args), args.newName, true),
  ),
  replaceSymbolBody: operation(withText, async (call, args) =>
    planReplace(call, await declarationIn(call, args), args.text),
  ),
  insertBeforeSymbol: operation(withText, async (call, args) =>
    planInsert(call, await declarationIn(call, args), args.text, "before"),
  ),
  insertAfterSymbol: operation(withText, async (call, args) =>
    planInsert(call, await declarationIn(call, args), args.text, "after"),
  ),
  deleteSymbol: operation(symbolIn, async (call, args) => planDelete(call, await declarationIn(call, args))),
  moveSymbol: operation({ ...symbolIn, to: name }, (call, { file, symbolPath, to }) =>
    moveSymbols(call, file, [symbolPath], to),
  ),
  moveSymbols: operation({ file: name, symbolPaths: z.array(name), to: name }, (call, { file, symbolPaths, to }) =>
    moveSymbols(call, file, symbolPaths, to),
  ),
  moveFile: operation({ from: name, to: name }, (call, { from, to }) =>
    planMove(call, { from: fileIn(call, from), to: fileIn(call, to) }),
  ),
  organizeImports: operation({ file: name }, (call, { file }) =>
    planOrganizeImports(call, sourceAt(call, fileIn(call, file)).file),
  ),
  addMissingImports: operation({ file: name }, (call, { file }) =>
    planAddImports(call, sourceAt(call, fileIn(call, file)).file),
  ),
  writeFile: operation({ file: name, text }, (call, args) => {
    const file = plainFile(call, args.file);
    const old = call.view.find(file);
    // An existing file keeps its byte order mark, and its line ends if it has but one kind.
    const keepsCrlf = old?.eol === "\r\n" && !/(?<!\r)\n/.test(old.text);
    const fitted = keepsCrlf ? withLineEnds(args.text, "\r\n") : args.text;
    return {
      view: call.view.with([[file, old ? old.withText(fitted.replace(/^\uFEFF/, "")) : Source.fromText(file, fitted)]]),
    };
  }),
  deleteFile: operation({ file: name }, (call, args) => ({
    view: call.view.with([[call.view.read(plainFile(call, args.file)).file, null]]),
  })),
};

async function moveSymbols(call: Call, file: string, paths: string[], to: string): Promise<Plan> {
  const declarations = await mapLimited(paths, (symbolPath) => declarationIn(call, { file, symbolPath }));
  return planMoveSymbols(call, declarations, fileIn(call, to));
}

function plainFile(call: Call, given: string): string {
  const file = fileIn(call, given);
  checkWritable(call, file);
  if (statIfPresent(file)?.isDirectory()) throw invalid(`${call.show(file)} is a directory.`, "Name a file.");
  return file;
}
