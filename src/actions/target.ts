import { isLinkage, lookUp, splitPath, suggest, type Match } from "../analysis/lookup.js";
import { resolveName } from "../analysis/navigate.js";
import { declarationAt, outlineOf, type Declaration } from "../analysis/outline.js";
import { invalid, LspError } from "../base/errors.js";
import { counted, listed } from "../base/words.js";
import type { Feature } from "../languages/types.js";
import type { Call } from "../registry/call.js";
import type { Point, Source } from "../workspace/source.js";
import { statIfPresent } from "../workspace/stamp.js";
import type { Scan, Word } from "../workspace/syntax.js";
import { namedOf } from "./answers.js";
import type { Pointer } from "./parameters.js";

export type Target = Match;

/** Everything that a pointer could mean. Only a name can mean nothing, or several things. */
export async function findTargets(call: Call, pointer: Pointer): Promise<Target[]> {
  const { file, symbol, line } = pointer;
  if (line !== undefined || (pointer.character ?? pointer.column) !== undefined)
    return [await pointedAt(call, pointer)];
  if (symbol === undefined || splitPath(symbol).length === 0) {
    throw invalid(
      "The call names no target.",
      'Give `symbol` (a name, or "path:line:column"), or `file`, `line` and `column`.',
    );
  }
  if (file !== undefined && !statIfPresent(file)?.isDirectory()) return lookUp(call, symbol, sourceAt(call, file).file);
  return lookUp(call, symbol, undefined, file);
}

/** The one thing that a write is about. */
export async function requireTarget(call: Call, pointer: Pointer): Promise<Target> {
  const targets = await findTargets(call, pointer);
  if (targets.length === 0) throw await notFound(call, pointer);
  return theOnly(call, pointer.symbol ?? "", targets);
}

/** The declaration of a target, which may itself be a use. */
export async function declarationOf(call: Call, target: Target): Promise<Declaration | undefined> {
  const own = target.declaration ?? (call.catalog.languageOf(target.file) && (await declarationAt(call, target)));
  if (own && !isLinkage(call, own)) return own;
  const [definition] = await resolveName(call, await call.server(target.file), target);
  if (!definition || !call.owns(definition.file) || !call.catalog.languageOf(definition.file)) return undefined;
  return declarationAt(call, definition);
}

/** `needs` is what will be done with it: a server that cannot do that is the first thing to say. */
export async function requireDeclaration(call: Call, target: Target, needs?: Feature): Promise<Declaration> {
  if (needs) (await call.server(target.file)).require(needs);
  const declaration = await declarationOf(call, target);
  if (declaration) return declaration;
  throw new LspError("not_found", {
    message: `\`${target.name}\` at ${call.show(target)} is not a declaration in the outline of one of the project's files.`,
    remedy: "Name a function, type, member or variable that the symbols action lists.",
  });
}

export function theOnly(call: Call, symbol: string, targets: readonly Target[]): Target {
  if (targets.length === 1) return targets[0]!;
  const candidates = targets.map((each) => ({ ...namedOf(each, each.declaration), target: call.show(each) }));
  const lines = candidates.slice(0, 20).map(({ target, kind, path }) => `\n  ${target}  ${kind} ${path}`);
  throw new LspError("ambiguous", {
    message: `${symbol} could mean ${targets.length} declarations:${lines.join("")}${targets.length > 20 ? "\n  …" : ""}`,
    remedy: "Pass one of these positions as `symbol`, or narrow the name with its container or with `file`.",
    candidates,
  });
}

export async function notFound(call: Call, { symbol = "", file }: Pointer): Promise<LspError> {
  const suggestions = await suggest(call, symbol, file && call.view.find(file) ? file : undefined);
  return new LspError("not_found", {
    message: `Nothing is named ${symbol} ${file ? `in ${call.show(file)}` : `under ${call.root}`}.`,
    remedy: suggestions.length > 0 ? `Close matches: ${suggestions.join(", ")}.` : "Search with the symbols action.",
    suggestions,
  });
}

/** A file that a server can be asked about. */
export function sourceAt(call: Call, file: string | undefined): Source {
  if (file === undefined) throw invalid("The call names no file.", "Give `file`.");
  const source = call.view.find(file);
  if (!source && statIfPresent(file)?.isDirectory()) throw invalid(`${file} is a directory.`, "Name a file in it.");
  if (!source) {
    const name = file.replace(/.*[\\/]/, "");
    const namesakes = call.view.files().filter((each) => each.replace(/.*[\\/]/, "") === name);
    const instead =
      namesakes.length > 0 ? ` Files of that name: ${listed(namesakes.map((each) => call.show(each)))}.` : "";
    const remedy = `Check the path. Relative paths start from ${call.root}.${instead}`;
    throw new LspError("not_found", { message: `${file} does not exist.`, remedy });
  }
  if (source.binary) {
    throw invalid(`${file} is a binary file, or text in UTF-16.`, "Name a source file that is saved as UTF-8.");
  }
  call.slotFor(file);
  return source;
}

/** The point that `line` and `character` or `column` name, whatever stands there. */
export function pointAt(source: Source, { line, character, column }: Pointer): Point {
  if (line === undefined) throw invalid("A position needs a line.", "Give `line`, which counts from 1.");
  if (line > source.lineCount) {
    const lines = source.lineCount - Number(source.line(source.lineCount - 1) === "");
    throw invalid(
      `Line ${line} is past the end of ${source.file}, which has ${counted(lines, "line")}.`,
      "Read the file again, or give a `symbol`.",
    );
  }
  const point = { line: line - 1, character: character ?? (column ?? 1) - 1 };
  const { length } = source.line(point.line);
  if (point.character <= length) return point;
  throw invalid(
    `Column ${point.character + 1} is past the end of line ${line} of ${source.file}, which has ${counted(length, "character")}.`,
    "Read the line again, or give the name as `symbol` instead of a column.",
  );
}

async function pointedAt(call: Call, pointer: Pointer): Promise<Target> {
  const source = sourceAt(call, pointer.file);
  const text = call.scan(source.file);
  const point = pointAt(source, pointer);
  const onLine = text.wordsOnLine(point.line).filter((word) => !isKeyword(text, word));
  const inCode = onLine.filter((word) => text.regionAt(word.start) === "code");
  const at = ({ name, start, end }: Word) => ({ ...source.place(start, end), name });
  const name = pointer.symbol === undefined ? undefined : splitPath(pointer.symbol).at(-1);
  const where = `${call.show(source.file)}:${point.line + 1}`;

  let problem: string;
  if ((pointer.character ?? pointer.column) !== undefined) {
    const word = text.wordAt(point);
    const isName = word !== undefined && !isKeyword(text, word);
    if (isName && (name === undefined || word.name === name)) return at(word);
    problem = `${where}:${point.character + 1} holds ${isName ? `${word.name}, not ${name}` : "no identifier"}.`;
  } else if (name !== undefined) {
    const word = [...inCode, ...onLine].find((each) => each.name === name);
    if (word) return at(word);
    problem = `${where} does not hold the name ${name}.`;
  } else {
    if (inCode.length === 1) return at(inCode[0]!);
    const declared = (await outlineOf(call, source.file)).all.find(({ start }) => start.line === point.line);
    if (declared) return { ...declared, declaration: declared };
    problem = `${where} declares nothing, and no column was given.`;
  }
  const names = inCode.map((word) => `${word.name} (column ${source.pointAt(word.start).character + 1})`);
  const others = names.length > 0 ? `The identifiers on that line are ${listed(names, 12)}.` : "That line has none.";
  throw invalid(`${problem} ${others}`, "Give the column of an identifier, or its name as `symbol`.");
}

/** Most reserved words can also be the name of a member, as in `map.delete` or `{ default: 1 }`. */
function isKeyword(text: Scan, { name, start, end }: Word): boolean {
  if (!text.syntax.keywords?.includes(name) || text.accessorBefore(start) !== undefined) return false;
  return !/^[.(:?<]/.test(text.source.text.slice(end, end + 1));
}
