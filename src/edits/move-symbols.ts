import { foreignUseGaps } from "../analysis/foreign.js";
import { outlineOf, type Declaration } from "../analysis/outline.js";
import { workbenchOf } from "../analysis/references.js";
import { mapLimited } from "../base/async.js";
import { groupBy } from "../base/collections.js";
import { invalid } from "../base/errors.js";
import type { Servers } from "../registry/servers.js";
import { remarksOf } from "../workspace/gaps.js";
import { checkWritable } from "./commit.js";
import { chain, type Plan } from "./plan.js";

/** Moves top-level declarations, those of one file at a time. */
export async function planMoveSymbols(
  servers: Servers,
  declarations: readonly Declaration[],
  to: string,
): Promise<Plan> {
  const { snapshot } = servers;
  checkWritable(snapshot, to);
  let plan: Plan = { view: snapshot.view };
  for (const [file, own] of groupBy(declarations, (each) => each.file)) {
    const current = servers.on(plan.view);
    const { language } = await current.for(file, "moveSymbol");
    const nested = own.find(({ parent }) => parent !== undefined);
    if (nested)
      throw invalid(`${nested.path.join(".")} is not a top-level declaration.`, `Move ${nested.path[0]} instead.`);
    if (file === to)
      throw invalid(`${own[0]!.name} is already in ${snapshot.show(to)}.`, "Choose another file for `to`.");
    if (snapshot.languageOf(to)?.id !== language.id) {
      throw invalid(
        `${snapshot.show(to)} is not a ${language.title} file.`,
        "Give a file of the same language as `to`.",
      );
    }
    const gaps = (await mapLimited(own, (declaration) => foreignUseGaps(servers, declaration, []))).flat();
    // An earlier move may have shifted this file's text.
    const { top } = await outlineOf(current, file);
    const names = [...new Set(own.map(({ name }) => name))].flatMap(
      (name) => top.find((each) => each.name === name) ?? [],
    );
    const moved = await language.refactorings!.moveSymbols!(workbenchOf(current), names, to);
    plan = chain(plan, { ...moved, ...remarksOf({ gaps }, moved) });
  }
  // A move changes no type, only where a name is found.
  const names = declarations.map(({ name }) => name);
  return { ...plan, names: { gone: names, added: names, topLevel: true } };
}
