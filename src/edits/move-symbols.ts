import { foreignUseGaps } from "../analysis/foreign.js";
import { outlineOf, type Declaration } from "../analysis/outline.js";
import { workbenchOf } from "../analysis/references.js";
import { Variants } from "../analysis/variants.js";
import { mapLimited } from "../base/async.js";
import { groupBy } from "../base/collections.js";
import { invalid } from "../base/errors.js";
import { listed } from "../base/words.js";
import type { Problem } from "../languages/types.js";
import type { Servers } from "../registry/servers.js";
import type { Snapshot } from "../registry/snapshot.js";
import { remarksOf } from "../workspace/gaps.js";
import { holds } from "../workspace/source.js";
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
  let changesAccess = false;
  for (const [file, own] of groupBy(declarations, (each) => each.file)) {
    const current = servers.on(plan.view);
    const { language } = await current.for(file, "moveSymbol");
    // A method that is written apart from its type is at the top level too.
    const nested = own.find(({ parent, start }) => parent !== undefined && holds(parent.range, start));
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
    const { all } = await outlineOf(current, file);
    const names = [...new Set(own.map(({ path }) => path.join()))].flatMap(
      (wanted) => all.find(({ path }) => path.join() === wanted) ?? [],
    );
    const moved = await language.refactorings!.moveSymbols!(workbenchOf(current), names, to);
    const problems = [...(moved.problems ?? []), ...names.flatMap((name) => leftVariants(current.snapshot, name))];
    plan = chain(plan, { ...moved, problems, ...remarksOf({ gaps }, moved) });
    changesAccess ||= moved.changesAccess === true;
  }
  if (changesAccess) return plan;
  // A move changes no type, only where a name is found.
  const names = declarations.map(({ name }) => name);
  return { ...plan, names: { gone: names, added: names, topLevel: true } };
}

/** Once it is imported from its new file, every platform gets this one's version. */
function leftVariants(snapshot: Snapshot, { file, name }: Declaration): Problem[] {
  const others = new Variants(snapshot).modulesInPlaceOf({ file, name });
  if (others.length === 0) return [];
  const shown = listed(others.map((each) => snapshot.show(each)));
  const message = `On some platforms \`${name}\` comes from ${shown} instead, which a move would end. Re-export it from here by hand.`;
  return [{ ...snapshot.view.read(file).place(0, 0), message }];
}
