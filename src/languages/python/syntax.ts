import type { Syntax } from "../../workspace/syntax.js";
import { anyOf, hashComments, quotedStrings, words } from "../common.js";

export const syntax: Syntax = {
  keywords: words(`False None True and as assert async await break class continue def del elif else except finally
      for from global if import in is lambda nonlocal not or pass raise return try while with yield`),
  comment: hashComments,
  string: anyOf(/"""(?:\\[\s\S]|[^\\])*?"""/, /'''(?:\\[\s\S]|[^\\])*?'''/, quotedStrings),
  interpolated: (text, start, offset) =>
    /fr?$/i.test(text.slice(Math.max(0, start - 2), start)) && /\{[^}:!"']*$/.test(text.slice(start, offset)),
  linkage: /^[ \t]*(?:from\s+\S+\s+import\s*\([^)]*\)|(?:from\s+\S+\s+)?import\b(?:\\\r?\n|[^;\r\n])*)/,
  importsNames: true,
  alias: /^\s+as\s+(\S+?)(?=[\s,);#]|$)/,
  // A keyword argument that `**kwargs` takes resolves to nothing.
  isLabel: (before, after) => /[(,]\s*$/.test(before) && /^\s*=(?!=)/.test(after),
  echo: /^\s*=\s*(?:\w+\.)?(?:TypeVar(?:Tuple)?|ParamSpec|NewType|NamedTuple|namedtuple|TypedDict|(?:Int|Str)?Enum)\(\s*["']/,
  decorator: /^@[\w.]+/,
  blankLines: 2,
};
