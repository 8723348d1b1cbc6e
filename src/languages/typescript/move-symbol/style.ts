import * as ts from "typescript/ast";
import { JAVASCRIPT } from "../paths.js";
import { WHOLE, type Clause } from "./clauses.js";
import type { Module } from "./module.js";

/** How a file writes its imports. */
export interface Style {
  quote: string;
  semicolon: string;
  /** What stands just inside braces. */
  padding: string;
  /** It writes `import { type A }`. */
  inlineTypes: boolean;
  /** What it declares a required module with. */
  keyword: string;
  eol: string;
}

/** One name to import or to export. */
export interface Wanted {
  verb: Clause["verb"];
  /** Nothing for `export { a }`. */
  specifier?: string;
  /** What the specifier resolves to. */
  file?: string;
  taken: string;
  given: string;
  typeOnly: boolean;
  attributes?: string;
  /** It is written `import a = require("a")`. */
  equals?: boolean;
}

/** The style of the first module, and where that shows none, of the next. */
export function styleOf(modules: readonly Module[]): Style {
  const clauses = modules.flatMap((each) => each.clauses).filter(({ verb }) => verb !== "@import");
  const statements = modules.flatMap((each) => each.statements);
  const ended = statements.find(
    (each) =>
      ts.isImportDeclaration(each) ||
      ts.isExportDeclaration(each) ||
      ts.isVariableStatement(each) ||
      ts.isExpressionStatement(each) ||
      ts.isTypeAliasDeclaration(each),
  );
  const texts = modules.map(({ source }) => source.text).join("\n");
  const quote = clauses.find(({ specifier }) => specifier)?.specifier?.getText()[0] ?? /[=(] ?(["'])/.exec(texts)?.[1];
  const inline = clauses.map(({ list }) => list?.getText() ?? "").find((each) => /^\{.+\}$/.test(each));
  const declarator = clauses.find(({ verb }) => verb === "require")?.node;
  return {
    quote: quote ?? '"',
    semicolon: (ended ? ended.getText().endsWith(";") : /;\s*$/m.test(texts) || !/\breturn\b/.test(texts)) ? ";" : "",
    padding: inline === undefined || inline[1] === " " ? " " : "",
    inlineTypes: clauses.some(({ typeOnly, entries }) => !typeOnly && entries.some((each) => each.typeOnly)),
    keyword: /^\w+/.exec(declarator?.parent.getText() ?? "")?.[0] ?? "const",
    eol: modules.find(({ source }) => source.text.includes("\n"))?.source.eol ?? "\n",
  };
}

export function quoted(text: string, quote: string): string {
  return quote + text.replace(/[\\"']/g, (char) => (char === "\\" || char === quote ? `\\${char}` : char)) + quote;
}

/** A name as it stands between braces. */
export function elementOf({ verb, taken, given, typeOnly }: Wanted, inTypeClause: boolean): string {
  const spelled = (name: string) => (ts.isIdentifierText(name) ? name : JSON.stringify(name));
  const renamed = `${spelled(taken)}${verb === "require" ? ":" : " as"} ${spelled(given)}`;
  return (
    (typeOnly && !inTypeClause && verb !== "require" ? "type " : "") + (taken === given ? spelled(given) : renamed)
  );
}

export function isListed({ verb, taken }: Wanted): boolean {
  return taken !== WHOLE && (taken !== "default" || verb === "export" || verb === "require");
}

/** The statements for some names that all come from one module in one way. */
export function statementsFor(wanted: readonly Wanted[], style: Style, file: string): string[] {
  const { quote, semicolon, padding, keyword } = style;
  const [{ verb, specifier, attributes = "" }] = wanted as [Wanted];
  const from = specifier === undefined ? "" : quoted(specifier, quote);
  const write = (names: string, typeOnly: boolean) => {
    if (verb === "require") return `${keyword} ${names} = require(${from})${semicolon}`;
    if (verb === "@import") return `/** @import ${names} from ${from} */`;
    const type = typeOnly && !JAVASCRIPT.test(file) ? " type" : "";
    return `${verb}${type} ${names}${from && ` from ${from}`}${attributes}${semicolon}`;
  };
  const lone = wanted
    .filter((each) => !isListed(each))
    .map(({ taken, given, typeOnly, equals }) =>
      equals
        ? `import ${typeOnly ? "type " : ""}${given} = require(${from})${semicolon}`
        : write(taken === WHOLE && verb !== "require" ? `* as ${given}` : given, typeOnly),
    );
  const listed = wanted.filter(isListed);
  const [types, values] = [listed.filter((each) => each.typeOnly), listed.filter((each) => !each.typeOnly)];
  const lists = (style.inlineTypes && values.length > 0 ? [listed] : [types, values]).filter(({ length }) => length);
  return lone.concat(
    lists.map((list) => {
      const typeOnly = list.every((each) => each.typeOnly);
      return write(`{${padding}${list.map((each) => elementOf(each, typeOnly)).join(", ")}${padding}}`, typeOnly);
    }),
  );
}
