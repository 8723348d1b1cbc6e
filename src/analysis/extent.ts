import type { Call } from "../registry/call.js";
import type { Run, Scan } from "../workspace/syntax.js";
import { outlineOf, type Declaration } from "./outline.js";

/** A declaration's text, from its first decorator or keyword to its end. */
export interface Extent extends Run {
  /** Where its doc comment starts; `start`, if it has none. */
  docStart: number;
}

/** Servers differ in what a range takes in: keywords, decorators, comments, a value. This is the same for all. */
export async function extentOf(call: Call, declaration: Declaration): Promise<Extent> {
  const text = call.scan(declaration.file);
  const siblings = declaration.parent?.children ?? (await outlineOf(call, declaration.file)).top;
  const overloads = text.syntax.overloads ? [] : siblings.filter((each) => each.name === declaration.name);
  const parts = overloads.map((each) => ownExtent(text, each));
  const extent = ownExtent(text, declaration);
  const touching = (from: number, to: number) => from <= to && text.skipTrivia(from) >= to;
  for (const part of parts) if (touching(extent.end, part.start)) extent.end = part.end;
  for (const part of parts.toReversed()) if (touching(part.end, extent.start)) extent.start = part.start;
  return { ...extent, docStart: docStartOf(text, extent.start) };
}

export function lineStartOf(text: string, offset: number): number {
  let start = offset;
  while (start > 0 && text[start - 1] !== "\n" && text[start - 1] !== "\r") start--;
  return start;
}

export function startsLine(text: string, offset: number): boolean {
  return text.slice(lineStartOf(text, offset), offset).trim() === "";
}

function ownExtent(scan: Scan, declaration: Declaration): Run {
  const { source, syntax } = scan;
  const { text } = source;
  const name = source.offsetAt(declaration.start);
  let start = Math.min(name, scan.skipTrivia(source.offsetAt(declaration.range.start)));
  let end = source.offsetAt(declaration.range.end);
  if (end <= source.offsetAt(declaration.end)) end = statementEnd(scan, source.offsetAt(declaration.end));
  while (end > start && /\s/.test(text[end - 1]!)) end--;

  // One of several in `const a = 1, b = 2` owns neither the keyword nor the semicolon.
  const before = text.slice(Math.max(0, start - 200), start);
  if (text[scan.skipTrivia(end)] === "," || /,\s*$/.test(before)) return { start: decoratedStart(scan, start), end };
  const prefix = syntax.declarationPrefix?.exec(before.slice(lineStartOf(before, before.trimEnd().length)))?.[0];
  if (prefix && scan.regionAt(start - prefix.length) === "code") start -= prefix.length;
  if (text[end - 1] !== ";") end += /^[ \t]*;/.exec(text.slice(end, end + 20))?.[0].length ?? 0;
  return { start: decoratedStart(scan, start), end };
}

/** The end of the statement that goes on at `from`: the first line end, comma or semicolon outside all brackets. */
function statementEnd(scan: Scan, from: number): number {
  const { text } = scan.source;
  let [end, assigned] = [from, false];
  for (let offset = from; offset < text.length;) {
    const literal = scan.literalAt(offset);
    const char = text[offset]!;
    if (literal?.region === "comment" || (!literal && (/[\r\n;)\]}]/.test(char) || (char === "," && !assigned)))) break;
    assigned ||= char === "=";
    if (literal) offset = literal.end;
    else if (char === "\\") offset += text[offset + 1] === "\r" ? 3 : 2;
    else offset = "([{".includes(char) ? scan.bracketEnd(offset) : offset + 1;
    if (!/\s/.test(char)) end = offset;
  }
  return end;
}

/** Moves back over the decorators that a server left out of a range. */
function decoratedStart(scan: Scan, start: number): number {
  const { text } = scan.source;
  const { decorator } = scan.syntax;
  if (!decorator) return start;
  const endOfDecorator = (offset: number) => {
    const length = decorator.exec(text.slice(offset, offset + 200))?.[0].length;
    if (length === undefined || scan.regionAt(offset) !== "code") return undefined;
    return /[([]/.test(text[offset + length] ?? "") ? scan.bracketEnd(offset + length) : offset + length;
  };
  let earliest = start;
  for (let [line, looked] = [lineStartOf(text, start), 0]; looked < 100; looked++) {
    const first = line + (/^[ \t]*/.exec(text.slice(line, line + 200))?.[0].length ?? 0);
    let offset: number | undefined = first;
    while (offset !== undefined && offset < earliest) {
      const end = endOfDecorator(offset);
      offset = end === undefined ? undefined : scan.skipTrivia(end);
    }
    if (offset === earliest) earliest = first;
    if (line === 0) break;
    line = lineStartOf(text, line - 1);
  }
  return earliest;
}

/** The comments on the lines directly above, with no blank line between. */
function docStartOf(scan: Scan, start: number): number {
  const { text } = scan.source;
  for (let top = start; ;) {
    let previous = top;
    while (previous > 0 && /\s/.test(text[previous - 1]!)) previous--;
    const comment = scan.literalAt(previous - 1);
    const adjacent = text.slice(previous, top).split("\n").length <= 2;
    const isDoc =
      comment?.region === "comment" &&
      startsLine(text, comment.start) &&
      !/^(#!|\/\/!|\/\/\/\s*<)/.test(text.slice(comment.start, comment.start + 6));
    if (!isDoc || !adjacent) return top;
    top = comment.start;
  }
}
