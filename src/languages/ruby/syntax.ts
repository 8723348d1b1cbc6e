import type { Scan, Syntax, Word } from "../../workspace/syntax.js";
import { anyOf, words } from "../common.js";

export const syntax: Syntax = {
  identifier: /@{0,2}[\p{ID_Start}_]\p{ID_Continue}*(?:[?!](?!=))?/u,
  keywords: words(`BEGIN END alias and begin break case class def defined? do else elsif end ensure false for if in
      module next nil not or redo rescue retry return self super then true undef unless until when while yield`),
  comment: /^=begin\b[\s\S]*?^=end\b.*|#.*/,
  string: anyOf(/(?<![$?])"(?:\\[\s\S]|#\{[^{}]*\}|[^"\\\r\n])*"/, /(?<![$?])'(?:\\[\s\S]|[^'\\\r\n])*'/),
  interpolated: (text, start, offset) => text[start] === '"' && /#\{[^}]*$/.test(text.slice(start, offset)),
  accessor: /(?:(?<!\.)\.|::)\s*$/,
  bareMembers: true,
  // The key of a hash, or a keyword argument.
  isLabel: (_before, after) => /^:(?!:)/.test(after),
};

/** Where a local variable is introduced: its first assignment or parameter since the method, or the file, began. */
export function localDeclaration(text: Scan, { name, start }: Word): number | undefined {
  const code = text.source.text;
  const isBare = (word: Word) =>
    text.accessorBefore(word.start) === undefined && !/[:@$]/.test(code[word.start - 1] ?? "");
  const own = text.occurrences(name).filter((word) => word.start <= start && isBare(word));
  if (!/^[\p{Ll}_]/u.test(name) || own.at(-1)?.start !== start || code[start + name.length] === "(") return undefined;
  const scope = [...code.slice(0, start).matchAll(/^[ \t]*(?:\w+[ \t]+)?(?:def|class|module)\b/gm)].at(-1)?.index ?? 0;
  return own.find((word) => {
    if (word.start < scope || text.regionAt(word.start) !== "code") return false;
    const [before, after] = [code.slice(scope, word.start), code.slice(word.end, word.end + 200)];
    const isParameter = /^\s*(?:\w+\s+)?def\s+[^\s(]+(?:\(|\((?:[^()]|\([^()]*\))*,)\s*[*&]*$/.test(before);
    const isBlockParameter = /(?:\bdo|\{)\s*\|[^|\n]*$|\brescue\b.*=>\s*$/.test(before);
    return isParameter || isBlockParameter || /^(?:\s*,\s*\*?\w+)*\s*(?:\|\||&&)?=(?![=~>])/.test(after);
  })?.start;
}
