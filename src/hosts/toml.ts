import { parse, TomlError } from "smol-toml";
import { attempt } from "../base/errors.js";
import { lineEnding, type ConfigFormat } from "./types.js";

/** TOML, edited a statement at a time, because writing a parsed document back would lose its comments. */
export const toml: ConfigFormat = {
  parse(text) {
    try {
      return parse(text, { integersAsBigInt: "asNeeded" });
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      const reason = error.message.split("\n")[0]?.replace("Invalid TOML document: ", "");
      throw new Error(`it is not valid TOML (${reason} on line ${error.line})`, { cause: error });
    }
  },

  update(text, keys, fields) {
    const eol = lineEnding(text);
    const header = `[${keys.join(".")}]`;
    const statements = split(text && !text.endsWith("\n") ? text + eol : text);
    let table = statements.findIndex((statement) => isHeader(statement) && means(statement, header));
    if (table < 0) table = statements.push(statements.at(-1)?.trim() ? eol : "", header + eol) - 1;

    for (const [key, value] of Object.entries(fields).reverse()) {
      const next = statements.findIndex((statement, index) => index > table && isHeader(statement));
      const body = statements.slice(table + 1, next < 0 ? undefined : next);
      const at = body.findIndex((statement) => key in toml.parse(statement));
      const literal = Array.isArray(value) ? `[${value.map(quote).join(", ")}]` : quote(value);
      const old = body[at];
      if (old === undefined) statements.splice(table + 1, 0, `${key} = ${literal}${eol}`);
      else statements[table + 1 + at] = reassign(old, literal, eol);
    }
    const result = statements.join("");
    if (parses(result)) return result;
    throw new Error(`it defines its servers with inline tables or dotted keys, which leave no place for ${header}`);
  },
};

/** Cuts a valid document into statements: each is the fewest whole lines that parse by themselves. */
function split(text: string): string[] {
  const statements: string[] = [];
  let open = "";
  for (const line of text.split(/(?<=\n)/)) {
    open += line;
    if (!parses(open)) continue;
    statements.push(open);
    open = "";
  }
  return statements;
}

/** Gives an assignment a new value. Comments on its inner lines move above it, and one after the value stays there. */
function reassign(statement: string, literal: string, eol: string): string {
  const lines = statement.trimEnd().split(eol);
  const comments = lines.map((line, index) => {
    const without = (at: number) => lines.with(index, line.slice(0, at)).join(eol);
    return line.slice(
      [...line.matchAll(/[ \t]*#/g)].find(({ index }) => means(without(index), statement))?.index ?? line.length,
    );
  });
  const above = comments.slice(0, -1).flatMap((comment) => (comment ? [comment.trim() + eol] : []));
  return `${above.join("")}${statement.slice(0, statement.indexOf("="))}= ${literal}${comments.at(-1)}${eol}`;
}

function isHeader(statement: string): boolean {
  return statement.trimStart().startsWith("[");
}

function means(text: string, other: string): boolean {
  return parses(text) && JSON.stringify(toml.parse(text)) === JSON.stringify(toml.parse(other));
}

function parses(text: string): boolean {
  return attempt(() => toml.parse(text)) !== undefined;
}

/** A JSON string is a TOML string, once DEL is escaped too. */
function quote(text: string): string {
  return JSON.stringify(text).replaceAll("\x7f", "\\u007f");
}
