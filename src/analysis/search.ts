import { escapeRegExp } from "../base/words.js";
import type { Call } from "../registry/call.js";
import { comparePlaces } from "../workspace/source.js";
import { isLinkage, mayDeclare, outlinesOf, programFiles, splitPath } from "./lookup.js";
import { isNested, type Declaration } from "./outline.js";

/**
 * The declarations whose names are like a query, best first: equal, then by prefix, then by substring, then by the
 * query's letters in order. As for a lookup, the text picks the files and their outlines give the answer.
 */
export async function searchSymbols(call: Call, query: string, files = call.view.textFiles()): Promise<Declaration[]> {
  const parts = splitPath(query.toLowerCase());
  const [wanted = query, owner] = parts.toReversed();
  const letters = Array.from(wanted, escapeRegExp);
  // Each gap excludes the letter that ends it, so the search never backtracks.
  const gaps = letters.slice(1).map((letter) => `(?:(?!${letter})[\\p{ID_Continue}$])*${letter}`);
  const spread = `(?<![\\p{L}\\p{N}])${letters[0] ?? ""}${gaps.join("")}`;
  const pattern = new RegExp(`${escapeRegExp(wanted)}|${spread}`, "iu");
  const rank = ({ name }: Declaration) => {
    const lower = name.toLowerCase();
    return [query === name, lower === wanted, lower.startsWith(wanted), lower.includes(wanted), true].indexOf(true);
  };

  for (const gap of call.view.workspace.blindSpots(() => true)) call.notes.incomplete(gap);
  const alike = (file: string) =>
    call
      .scan(file)
      .words(0, Infinity)
      .filter(({ name }) => pattern.test(name));
  const holders = programFiles(call, files).filter(
    (file) => pattern.test(call.view.find(file)?.text ?? "") && mayDeclare(call, file, () => alike(file)),
  );
  const isWanted = (each: Declaration) =>
    pattern.test(each.name) &&
    (owner === undefined || each.path.at(-2)?.toLowerCase().includes(owner) === true) &&
    (!isNested(each) || ["function", "method", "class"].includes(each.kind)) &&
    !/[\s(]/.test(each.name) &&
    !isLinkage(call, each);
  const found = (await outlinesOf(call, holders)).flat().filter(isWanted);
  return found.sort((a, b) => rank(a) - rank(b) || a.name.length - b.name.length || comparePlaces(a, b));
}
