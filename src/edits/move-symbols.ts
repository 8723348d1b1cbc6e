import { importersOf } from "../analysis/dependents.js";
import { outlineOf, type Declaration } from "../analysis/outline.js";
import { groupBy } from "../base/collections.js";
import { invalid } from "../base/errors.js";
import type { Problem } from "../languages/types.js";
import type { Call } from "../registry/call.js";
import { noteEmbeddedName } from "./embedders.js";
import { checkWritable } from "./land.js";
import { workbenchOf, type Plan } from "./plan.js";

/** Moves top-level declarations, those of one file at a time. */
export async function planMoveSymbols(call: Call, declarations: readonly Declaration[], to: string): Promise<Plan> {
  checkWritable(call, to);
  let current = call;
  const problems: Problem[] = [];
  for (const [file, own] of groupBy(declarations, (each) => each.file)) {
    const server = (await current.server(file)).require("moveSymbol");
    const { language } = server;
    const nested = own.find(({ parent }) => parent !== undefined);
    if (nested)
      throw invalid(`${nested.path.join(".")} is not a top-level declaration.`, `Move ${nested.path[0]} instead.`);
    if (file === to) throw invalid(`${own[0]!.name} is already in ${call.show(to)}.`, "Choose another file for `to`.");
    if (call.catalog.languageOf(to)?.id !== language.id) {
      throw invalid(`${call.show(to)} is not a ${language.title} file.`, "Give a file of the same language as `to`.");
    }
    for (const declaration of own) await noteEmbeddedName(call, declaration);
    // An earlier move may have shifted this file's text.
    const { top } = await outlineOf(current, file);
    const names = [...new Set(own.map(({ name }) => name))].flatMap(
      (name) => top.find((each) => each.name === name) ?? [],
    );
    const moved = await language.refactorings!.moveSymbols!(workbenchOf(current), names, to);
    problems.push(...moved.problems);
    current = call.on(moved.view);
  }
  return { view: current.view, problems, check: filesToCheck(current, to, declarations) };
}

/**
 * A move changes no type, only where a name is found. So it can raise an error in the edited files, in those that pass
 * all of a module's names on, and in those that hold a moved name.
 */
function filesToCheck(after: Call, to: string, declarations: readonly Declaration[]): string[] | undefined {
  const { view, catalog } = after;
  const language = catalog.languageOf(to)!;
  const isOwn = (file: string) => catalog.languageOf(file)?.id === language.id && view.find(file) !== null;
  const edited = [...view.overlay.keys()].filter(isOwn);
  const passers = importersOf(after, language, edited, (statement) => statement.includes("*"), { onlyPassing: true });
  const holders = declarations.flatMap(({ name }) => view.filesWith(name)).filter(isOwn);
  return passers && [...new Set([...passers, ...holders])];
}
