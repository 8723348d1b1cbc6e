import path from "node:path";
import { groupBy, uniqueBy } from "../../base/collections.js";
import type { ParsedFile } from "../../workspace/syntax.js";
import { Splices } from "../splices.js";
import type { Refactored, Workbench } from "../types.js";
import { boundBy, parsed, statementsIn, written, type Imported, type Statement } from "./imports.js";
import { Modules } from "./modules.js";
import { standardModules } from "./standard.js";

export interface Entry {
  from: string | undefined;
  names: Pick<Imported, "name" | "alias">[];
}

/**
 * Removes the unused top-level imports, and sorts the rest into isort's sections. A statement with a comment or a `*`
 * stays as and where it is, and so does everything in an `__init__`, whose imports are its interface.
 */
export async function organizeImports({ view }: Workbench, file: string): Promise<Refactored> {
  const text = parsed(view.read(file));
  const { text: code } = text.source;
  const statements = statementsIn(text);
  const modules = new Modules(view);
  const splices = new Splices(view);
  const keepsAll = path.parse(file).name === "__init__";
  const isUsed = (item: Imported) =>
    item.alias === item.name ||
    !text.isKnown(code.length) ||
    text.occurrences(boundBy(item)).some(({ start }) => {
      // A string may be a quoted type or an entry of `__all__`, and a comment may be a type comment.
      const inRemark =
        text.regionAt(start) === "comment" && !/^#\s*type:/.test(code.slice(text.literalAt(start)!.start, start));
      return !text.inImportOrExport(start) && !inRemark && !text.at("member", start);
    });

  for (const run of runsOf(text, statements)) {
    const entries = run.map(({ from, names }) => ({
      from: from?.name,
      names: keepsAll || from?.name === "__future__" ? names : names.filter(isUsed),
    }));
    const sorted = sortedBlock(entries, (name) => sectionOf(modules, file, name));
    const [start, end] = [run[0]!.start, run.at(-1)!.end];
    const gap = /^(?:[ \t]*\r?\n)*/.exec(code.slice(end))![0];
    const isAfterGap = /(?:^|\n[ \t]*\r?\n)$/.test(code.slice(0, start));
    const removed = isAfterGap ? gap : (/^[ \t]*\r?\n/.exec(gap)?.[0] ?? "");
    splices.replace(file, { start, end: sorted ? end : end + removed.length }, sorted);
  }
  return { view: splices.applied() };
}

/** The top-level imports that may trade places: those with nothing but blank lines between them. */
function runsOf({ source }: ParsedFile, statements: Statement[]): Statement[][] {
  const runs: Statement[][] = [];
  for (const statement of statements) {
    if (statement.indent || statement.annotated || statement.names[0]?.name === "*") continue;
    const last = runs.at(-1)?.at(-1);
    if (last && source.text.slice(last.end, statement.start).trim() === "") runs.at(-1)!.push(statement);
    else runs.push([statement]);
  }
  return runs;
}

/** `__future__`, the standard library, other packages, the project's own, and relative imports. */
export function sectionOf(modules: Modules, file: string, name: string): number {
  if (name === "__future__") return 0;
  if (name.startsWith(".")) return 4;
  const [head = ""] = name.split(".");
  return standardModules.has(head) ? 1 : modules.resolve(file, head) ? 3 : 2;
}

/** Within a section, plain imports come first, and `..a` comes before `.a`. */
export function sortKey({ from, names }: Entry): string {
  const name = from ?? names[0]?.name ?? "";
  const dots = /^\.*/.exec(name)![0].length;
  return `${Number(from !== undefined)}${99 - dots}${name.slice(dots).toLowerCase()}`;
}

function sortedBlock(entries: Entry[], section: (name: string) => number): string {
  const single = entries.flatMap(({ from, names }) => names.map((item) => ({ from, names: [item] })));
  const unique = uniqueBy(single, ({ from, names }) => written(from, names));
  const merged = [...groupBy(unique, (entry) => entry.from ?? entry).values()].map((group) => ({
    from: group[0]!.from,
    names: group.flatMap(({ names }) => names).sort((a, b) => compare(memberKey(a.name), memberKey(b.name))),
  }));
  merged.sort((a, b) => compare(sortKey(a), sortKey(b)));
  return [...groupBy(merged, ({ from, names }) => section(from ?? names[0]!.name))]
    .sort(([a], [b]) => a - b)
    .map(([, group]) => group.map(({ from, names }) => written(from, names)).join("\n"))
    .join("\n\n");
}

/** Constants, then classes, then the rest. */
export function memberKey(name: string): string {
  return `${/^[A-Z][A-Z\d_]+$/.test(name) ? 0 : /^[A-Z]/.test(name) ? 1 : 2}${name.toLowerCase()}`;
}

function compare(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}
