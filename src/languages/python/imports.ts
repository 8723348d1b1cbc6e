import path from "node:path";
import type { Source } from "../../workspace/source.js";
import { parse, partner, type ParsedFile, type Run } from "../../workspace/syntax.js";
import type { Feature, Import } from "../types.js";
import { syntax } from "./syntax.js";

/** polylsp does these itself, with any server. */
export const importFeatures: readonly Feature[] = [
  "moveFile",
  "moveSymbol",
  "organizeImports",
  "addMissingImports",
  "extract",
  "inline",
];

const LINE_LENGTH = 88;

/** `a.b as c`, in either kind of statement. */
export interface Imported extends Run {
  name: string;
  alias?: string;
}

export interface Statement extends Run {
  /** What follows `from`, with its leading dots. Nothing, for a plain `import`. */
  from?: Run & { name: string };
  names: Imported[];
  indent: string;
  /** It holds a comment, or shares its line with one or with other code. */
  annotated: boolean;
}

export function parsed(source: Source): ParsedFile {
  return parse(source, syntax);
}

/** Every import statement, at any depth. */
export function statementsIn(text: ParsedFile): Statement[] {
  const { source } = text;
  return text.all("import").map(({ start, end }) => {
    const [from] = text.all("import.path", start, end);
    const names = text.all("own.imported", start, end).map((item) => {
      const name = text.at("import.name", item.start);
      const alias = partner(name, "import.alias");
      return { start: item.start, end: item.end, name: text.textOf(name ?? item), alias: alias && text.textOf(alias) };
    });
    const [first, last] = [source.pointAt(start), source.pointAt(end)];
    const before = source.line(first.line).slice(0, first.character);
    const beside = before + source.line(last.line).slice(last.character);
    return {
      start,
      end,
      from: from && { name: text.textOf(from), start: from.start, end: from.end },
      names,
      indent: before.slice(0, before.length - before.trimStart().length),
      annotated: beside.trim() !== "" || text.all("comment", start, end).length > 0,
    };
  });
}

/** The modules that a file imports: each package on the way, and each name that may be a module. */
export function importsOf(text: ParsedFile): Import[] {
  return statementsIn(text).flatMap(({ from, names }) =>
    names.flatMap(({ name, ...item }): Import[] => {
      const { start, end } = from ?? item;
      const modules = modulesOnWay(text, from?.name, name);
      return modules.map((module, index) => {
        return { start, end, name: module, passes: name === "*" && index === modules.length - 1 ? "names" : undefined };
      });
    }),
  );
}

/** The modules that one item of an import may pass through, outermost first. Its name, unless `*`, counts as the last. */
export function modulesOnWay({ source }: ParsedFile, from = "", name: string): string[] {
  const dots = from.search(/[^.]|$/);
  const base = dots > 0 ? path.join(source.file, "../".repeat(dots - 1), "..") : undefined;
  const parts = [from, name === "*" ? "" : name].join(".").split(".").filter(Boolean);
  const ways = parts.map((_, index) => parts.slice(0, index + 1).join("/"));
  return base === undefined ? ways : [base, ...ways.map((way) => path.join(base, way))];
}

/** Whether a module's own code binds a name at its top level. */
export function declaresAtTop(text: ParsedFile, name: string): boolean {
  return text.occurrences(name).some(({ start }) => {
    const declaration = partner(text.at("declaration.name", start), "declaration");
    return declaration && !text.isMember(start) && text.source.pointAt(declaration.start).character === 0;
  });
}

/** The name that an import binds. */
export function boundBy({ name, alias }: Pick<Imported, "name" | "alias">): string {
  return alias ?? name.split(".")[0]!;
}

export function written(
  from: string | undefined,
  names: readonly Pick<Imported, "name" | "alias">[],
  indent = "",
): string {
  const items = names.map(({ name, alias }) => (alias ? `${name} as ${alias}` : name));
  if (from === undefined) return `import ${items.join(", ")}`;
  const line = `from ${from} import ${items.join(", ")}`;
  if (indent.length + line.length <= LINE_LENGTH || items[0] === "*") return line;
  return `from ${from} import (\n${items.map((item) => `${indent}    ${item},\n`).join("")}${indent})`;
}
