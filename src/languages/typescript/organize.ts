import { displayPath } from "../../base/paths.js";
import type { ParsedFile, Run } from "../../workspace/syntax.js";
import type { View } from "../../workspace/view.js";
import { loadedBy, loadsCode, runsCode } from "../loading.js";
import { Splices } from "../splices.js";
import type { Refactored, Workbench } from "../types.js";
import { layoutOf } from "./layout.js";
import { JAVASCRIPT } from "./paths.js";

/** One statement that loads a module. */
interface Load extends Run {
  specifier: string;
}

/**
 * The server sorts imports whatever they do, and merges exports wrongly. Its result is taken only if the module exports
 * what it did and runs code in the order that it did. Otherwise the unused imports go, and the rest stay in place.
 */
export async function organizeImports(
  bench: Workbench,
  file: string,
  sourceAction: (kind: string) => Promise<View>,
): Promise<Refactored> {
  const text = bench.parse(file);
  const loads = loadsIn(text);
  const fixed = loads.filter(
    (load) => text.at("effect", load.start) ?? loadsCode(bench, loadedBy(bench, file, load), file),
  );
  const needed = loads.filter((load) => isNeeded(bench, text, load));

  const sorted = await sourceAction("source.organizeImports");
  const result = bench.parse(file, sorted);
  const [was, now] = [loads, loadsIn(result)].map((all) => [...new Set(all.map(({ specifier }) => specifier))]) as [
    string[],
    string[],
  ];
  const before = (order: string[], specifier: string) =>
    order
      .slice(0, order.indexOf(specifier))
      .filter((each) => now.includes(each) && was.includes(each))
      .sort()
      .join();
  const moved = fixed.find(
    ({ specifier }) => now.includes(specifier) && before(was, specifier) !== before(now, specifier),
  );
  const keepsAll = needed.every(({ specifier }) => now.includes(specifier));
  if (!moved && keepsAll && exportsOf(text) === exportsOf(result)) return { view: sorted };

  const pruned = await sourceAction("source.removeUnusedImports");
  const left = loadsIn(bench.parse(file, pruned));
  const splices = new Splices(pruned);
  for (const load of needed.filter(({ specifier }) => !left.some((each) => each.specifier === specifier))) {
    const next = left.find(({ specifier }) => was.indexOf(specifier) > was.indexOf(load.specifier));
    const line = `import ${load.specifier}${text.textOf(load).endsWith(";") ? ";" : ""}`;
    if (next || left.length === 0) splices.insert(file, next?.start ?? loads[0]!.start, `${line}\n`);
    else splices.insert(file, left.at(-1)!.end, `\n${line}`);
  }
  const warning = `The imports of ${displayPath(bench.root, file)} were not sorted, since it may matter when ${moved?.specifier} is loaded.`;
  return { view: splices.applied(), warnings: moved ? [warning] : [] };
}

export function keepsImport(bench: Workbench, text: ParsedFile, item: Run): boolean {
  const load = loadsIn(text).find(({ start, end }) => start <= item.start && item.start < end);
  return (
    load !== undefined && text.all("import.item", load.start, load.end).length === 1 && isNeeded(bench, text, load)
  );
}

/** The compiler drops an unused import from TypeScript, unless it is told not to. In JavaScript it always runs. */
function isNeeded(bench: Workbench, { source: { file } }: ParsedFile, load: Load): boolean {
  const isLoaded = JAVASCRIPT.test(file) || layoutOf(bench.view).configFor(file)?.options.verbatimModuleSyntax === true;
  return isLoaded && loadedBy(bench, file, load).some((each) => runsCode(bench, each));
}

function loadsIn(text: ParsedFile): Load[] {
  return text.all("import.path").flatMap((run) => {
    const { start, end } = text.around("import", run.start)!;
    return text.around("import.deferred", run.start) ? [] : { start, end, specifier: text.textOf(run) };
  });
}

/** The words of all export lists, each with its module, in a form that no reordering or merging changes. */
function exportsOf(text: ParsedFile): string {
  const lists = text.all("own.export").filter(({ start }) => text.inImportOrExport(start));
  const entries = lists.flatMap(({ start, end }) => {
    const [from] = text.all("import.path", start, end);
    const names = text.words(start, from?.start ?? end).filter((word) => text.regionAt(word.start) === "code");
    const all = text.all("import.all", start, end).map((each) => text.textOf(each));
    return [...names.map(({ name }) => name), ...all].map((name) => `${name} ${from ? text.textOf(from) : ""}`);
  });
  return [...new Set(entries)].sort().join();
}
