import * as ts from "typescript/ast";
import type { Run } from "../../../workspace/syntax.js";

export interface Splice extends Run {
  text: string;
}

/** Comments that speak of the whole file, wherever they stand. */
const OF_FILE = /^\/\/\/\s*<|@ts-(no)?check\b|@jsx\w*\s|@flow\b|@(file|fileoverview|module|packageDocumentation)\b/;
const NOTICE = /^\/\*!|@license\b|\bcopyright\b|\bSPDX-|eslint-disable(?!-)|biome-ignore-all/i;
/** A comment that declares a type, and belongs to no statement. */
export const DECLARES = /@(typedef|callback|import)\b/;

/** A run of a text with some splices made. One that lies in what another replaces is dropped. */
export function spliced(text: string, splices: readonly Splice[], { start, end }: Run): string {
  const inside = splices.filter((each) => start <= each.start && each.end <= end);
  const isInsertion = (each: Run) => Number(each.start === each.end);
  let [result, at] = ["", start];
  for (const each of inside.sort((a, b) => a.start - b.start || isInsertion(b) - isInsertion(a) || b.end - a.end)) {
    if (each.start < at && each.end <= at && each.start < each.end) continue;
    result += text.slice(at, each.start) + each.text;
    at = Math.max(at, each.end);
  }
  return result + text.slice(at, end);
}

export function runOf(node: ts.Node): Run {
  return { start: node.getStart(), end: node.end };
}

export function holds({ start, end }: Run, node: ts.Node): boolean {
  return start <= node.getStart() && node.end <= end;
}

/** A statement with the comments directly above it, and the one that ends its line. */
export function withComments(node: ts.Node, accept: (comment: string) => boolean = () => true): Run {
  const { text } = node.getSourceFile();
  let start = node.getStart();
  for (const { pos, end } of (ts.getLeadingCommentRanges(text, node.pos) ?? []).toReversed()) {
    const comment = text.slice(pos, end);
    const isApart = OF_FILE.test(comment) || DECLARES.test(comment) || (node.pos === 0 && NOTICE.test(comment));
    if (isApart || /\n\s*\n/.test(text.slice(end, start)) || !accept(comment)) break;
    start = pos;
  }
  const trailing = ts.getTrailingCommentRanges(text, node.end)?.at(-1);
  return { start, end: trailing?.hasTrailingNewLine || trailing?.end === text.length ? trailing.end : node.end };
}

/** The comments at the top of a file that change how it is compiled. */
export function pragmasOf(text: string): string[] {
  const comments = (ts.getLeadingCommentRanges(text, 0) ?? []).map(({ pos, end }) => text.slice(pos, end));
  return comments.filter((each) => /^\/[/*\s]*(<reference (types|lib)|@(ts-(no)?check|jsx\w*|flow)\b)/.test(each));
}

/** The splices that take some runs out with their lines, and leave no blank lines doubled or at an edge. */
export function removals(text: string, runs: readonly Run[]): Splice[] {
  const merged: Run[] = [];
  for (const run of runs.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && text.slice(last.end, run.start).trim() === "") last.end = Math.max(last.end, run.end);
    else merged.push({ ...run });
  }
  return merged.map((run) => {
    const start = text.slice(0, run.start).trimEnd().length;
    const end = text.length - text.slice(run.end).trimStart().length;
    const [above, below] = [text.slice(start, run.start), text.slice(run.end, end)];
    const breaks = (gap: string) => gap.split("\n").length;
    if (start === 0) return { start, end, text: "" };
    if (end === text.length) return { start, end, text: below };
    // The gap that stays is left untouched, so that other splices may stand at its edge.
    return breaks(above) >= breaks(below) ? { start: run.start, end, text: "" } : { start, end: run.end, text: "" };
  });
}

/** Braces with some elements taken out and others put in. The layout and the comments stay, as does any order. */
export function relisted(list: ts.Node, dropped: (node: ts.Node) => boolean, added: readonly string[]): string {
  const { text } = list.getSourceFile();
  const elements: ts.Node[] = [];
  list.forEachChild((each) => void elements.push(each));
  let [at, comma] = [list.getStart() + 1, false];
  const items = elements.map((node) => {
    const lead = text.slice(at, node.getStart());
    const [after = "", mark, tail = ""] =
      /^(\s*,)?((?:[ \t]*\/\*(?:(?!\*\/).)*\*\/)*[ \t]*\/\/.*|(?:[ \t]*\/\*(?:(?!\*\/).)*\*\/)+(?=[ \t]*\r?\n))?/.exec(
        text.slice(node.end, list.end),
      ) ?? [];
    [at, comma] = [node.end + after.length, mark !== undefined];
    return { node: node as ts.Node | undefined, lead, body: node.getText(), tail };
  });
  if (items.length === 0) return added.length > 0 ? `{ ${added.join(", ")} }` : list.getText();

  const opening = /^\s*/.exec(items[0]!.lead)![0];
  const between = /\r?\n[ \t]*$/.exec(items[1]?.lead ?? items[0]!.lead)?.[0] ?? " ";
  const kept = items.filter(({ node }) => !dropped(node!));
  const key = (body: string) => body.replace(/^type\s+/, "").toLowerCase();
  const isSorted = kept.every(({ body }, index) => index === 0 || key(kept[index - 1]!.body) <= key(body));
  const first = kept[0];
  for (const body of added) {
    const next =
      isSorted && !ts.isObjectLiteralExpression(list) ? kept.findIndex((each) => key(each.body) > key(body)) : -1;
    kept.splice(next < 0 ? kept.length : next, 0, { node: undefined, lead: between, body, tail: "" });
  }
  const parts = kept.map((item, index) => {
    const gap = index === 0 ? opening : item === first && !item.lead.includes("\n") ? between : undefined;
    const lead = gap === undefined ? item.lead : gap + item.lead.trimStart();
    return `${lead}${item.body}${index < kept.length - 1 || comma ? "," : ""}${item.tail}`;
  });
  const closing = text.slice(at, list.end);
  const isCommentedOut = kept.at(-1)?.tail.includes("//") && !closing.includes("\n");
  return kept.length === 0 ? "{}" : `{${parts.join("")}${isCommentedOut ? "\n" : ""}${closing}`;
}
