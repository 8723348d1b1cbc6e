import { remember } from "../../base/collections.js";
import type { Run, Scan, Syntax } from "../../workspace/syntax.js";

export const keys: Syntax["keys"] = {
  formOf(text, { start, end }) {
    const lead = /([{,])\s*(?:async\s+)?$/.exec(text.codeBefore(start, 200))?.[1];
    const at = text.skipTrivia(end);
    const next = /^(?:[:(,}]|=(?![=>]))/.exec(text.source.text.slice(at, at + 2))?.[0];
    if (!lead || !next || text.regionAt(start) !== "code" || text.inLinkage(start)) return undefined;
    if (plainData(text).some((run) => run.start < start && start < run.end)) return undefined;
    if (lead === "," && text.openerBefore(start) !== "{") return undefined;
    return ":(".includes(next) ? "plain" : "shorthand";
  },
  longhand: (key, variable) => `${key}: ${variable}`,
};

const TYPING = /[(<]|\bsatisfies\b|\bas\s+(?!const\b)/g;
const data = new WeakMap<Scan, Run[]>();

/** The literals that nothing gives a type. A table of data has keys by the thousand, and each would be a slow question. */
function plainData(scan: Scan): Run[] {
  const { file, text } = scan.source;
  // In JavaScript a comment can give the type.
  if (!/\.[cm]?tsx?$/.test(file)) return [];
  return remember(data, scan, () =>
    Array.from(text.matchAll(/^(?:export )?const [\w$]+ = (?=[[{])/gm)).flatMap(({ index, 0: head }) => {
      const start = index + head.length;
      const end = scan.bracketEnd(start);
      const statement = text.slice(start, end) + text.slice(end, end + 200).split(/[;\n]/)[0];
      const isTyped = Array.from(statement.matchAll(TYPING)).some(
        (each) => scan.regionAt(start + each.index) === "code",
      );
      return isTyped ? [] : { start, end };
    }),
  );
}
