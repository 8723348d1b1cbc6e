import { literalsIn, type Syntax } from "../../workspace/syntax.js";
import { anyOf, quotedStrings, slashComments, words } from "../common.js";
import { handovers } from "./commonjs.js";
import { literalsWithJsx } from "./jsx.js";
import { keys } from "./keys.js";

const plain: Syntax = {
  identifier: /#?[\p{ID_Start}_$][\p{ID_Continue}$]*/u,
  keywords: words(`await break case catch class const continue debugger default delete do else enum export extends
    false finally for function if implements import in instanceof interface let new null package private protected
    public return static super switch this throw true try typeof var void while with yield`),
  comment: slashComments,
  string: anyOf(
    quotedStrings,
    /`(?:\\[\s\S]|[^`\\])*`/,
    // A regular expression, told from a division by what stands before it.
    /\/(?<=[(,=:[!&|?;{]\s*\/|return \/)(?:\\.|\[(?:\\.|[^\]\\\r\n])*\]|[^/\\\r\n[])+\//,
  ),
  interpolated: (text, start, offset) => text[start] === "`" && /\$\{[^}"']*$/.test(text.slice(start, offset)),
  linkage: anyOf(
    /\b(?:import|export)\s+(?:type\s+)?(?:[\w$]+\s*,?\s*)?(?:\{[^}]*\}|\*(?:\s*as\s+[\w$]+)?)?\s*from\s*["'].*?["']/,
    /\bexport\s+(?:type\s+)?\{[^}]*\}/,
    /\bimport\s*["'].*?["']/,
    /(?:\b(?:const|let|var|import)\s+(?:[\w$]+|\{[^}]*\})\s*=\s*(?:await\s+)?)?\b(?:require|import)\s*\(\s*["'].*?["']\s*\)/,
    /\bmodule\.exports\s*=\s*\{[^{}()]*\}/,
  ),
  imports: /["']/,
  importsNames: true,
  alias: /^\s*(?:as\s|:)\s*([\w$]+)/,
  // Also the name that a whole module is given, and the key of a property.
  isLabel: (before, after, { inLinkage }) =>
    isContextualKeyword(before, after) ||
    (inLinkage ? /\*\s*as\s+$/.test(before) : /[{,]\s*$/.test(before) && /^\s*:/.test(after)),
  handovers,
  keys,
  decorator: /^@[\w$.]+/,
  declarationPrefix: /(?:\b(?:export|default|declare|const|let|var|using|await)\s+)+$/,
};

export const syntax: Syntax = {
  ...plain,
  literals: (text) => (/<\/[\w$>]/.test(text) ? literalsWithJsx(text, plain) : literalsIn(text, plain)),
};

/** `from`, `type`, `of` and their like are keywords only by their place, which is mostly before another word. */
function isContextualKeyword(before: string, after: string): boolean {
  return (
    /^[ \t]+(?!(?:as|from|in|of|instanceof|satisfies|extends|implements|is)\b)[\p{ID_Start}_$"']/u.test(after) ||
    (/\b(?:import|export)\s+$/.test(before) && /^\s*[{*]/.test(after)) ||
    /\bfor\s*(?:await\s*)?\(\s*(?:const|let|var)\s+(?:[\w$]+|[[{].*[\]}])\s+$/.test(before)
  );
}
