import type { Run } from "../workspace/syntax.js";
import type { Workbench } from "./types.js";

/** The project's modules that a file loads as it starts, or that one statement of it does. */
export function loadedBy(bench: Workbench, file: string, { start, end }: Run = { start: 0, end: Infinity }): string[] {
  const text = bench.parse(file);
  const imports = bench.importsIn(file).filter((each) => start <= each.start && each.start < end);
  const eager = imports.filter((each) => !text.around("import.deferred", each.start));
  return [...new Set(eager.flatMap(({ targets }) => targets))].filter((target) => target !== file);
}

/** Whether a module's top level does more than declare things. */
export function runsCode(bench: Workbench, file: string): boolean {
  const text = bench.parse(file);
  return text.all("effect").some(({ start }) => !text.around("import.deferred", start));
}

/** Whether loading some modules runs code at any depth or, with `importer`, goes round a circle, where order matters too. */
export function loadsCode(bench: Workbench, modules: readonly string[], importer?: string): boolean {
  const [open, done] = [new Set([importer]), new Set<string>()];
  const visit = (file: string): boolean => {
    if (open.has(file)) return importer !== undefined;
    if (done.has(file)) return false;
    open.add(file);
    if (runsCode(bench, file) || loadedBy(bench, file).some(visit)) return true;
    open.delete(file);
    done.add(file);
    return false;
  };
  return modules.some(visit);
}
