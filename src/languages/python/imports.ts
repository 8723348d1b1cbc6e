import { scan, type Run, type Scan } from "../../workspace/syntax.js";
import type { Source } from "../../workspace/source.js";
import type { Feature } from "../types.js";
import { syntax } from "./syntax.js";

/** polylsp does these itself, with any server. */
export const importFeatures: readonly Feature[] = ["moveFile", "organizeImports", "addMissingImports"];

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

export function scanned(source: Source): Scan {
  return scan(source, syntax);
}

/** Every import statement, at any depth. */
export function statementsIn(text: Scan): Statement[] {
  const { text: code } = text.source;
  const starts = code.matchAll(
    /(?<=(?:^|[;:])[ \t]*)(?:from[ \t]*(?<from>[\p{ID_Continue}.]+)[ \t]*(?:\\\r?\n\s*)?)?\bimport\b/dgmu,
  );
  return [...starts].flatMap((match) => {
    const start = match.index;
    if (text.regionAt(start) !== "code") return [];
    const listStart = start + match[0].length;
    const list = /^[ \t]*\((?:#.*(?!.)|[^#)])*\)|^(?:\\\r?\n|[^;#\r\n])*/.exec(code.slice(listStart))![0].trimEnd();
    const plain = list.replace(/#.*|\\/g, (skipped) => " ".repeat(skipped.length));
    const names = Array.from(plain.matchAll(/([\p{ID_Continue}.]+|\*)(?:\s+as\s+(\p{ID_Continue}+))?/gu), (item) => {
      const at = listStart + item.index;
      return { name: item[1]!, alias: item[2], start: at, end: at + item[0].length };
    });
    const [span, end] = [match.indices?.groups?.from, listStart + list.length];
    const { line, character } = text.source.pointAt(start);
    const before = text.source.line(line).slice(0, character);
    return {
      start,
      end,
      from: span && { name: code.slice(...span), start: span[0], end: span[1] },
      names,
      indent: /^\s*/.exec(before)![0],
      annotated: list.includes("#") || before.trim() !== "" || /^[ \t]*[#;]/.test(code.slice(end, end + 200)),
    };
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
