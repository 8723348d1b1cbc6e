import type { Syntax } from "../../workspace/syntax.js";
import { anyOf, slashComments, words } from "../common.js";

export const syntax: Syntax = {
  identifier: /(?:r#)?[\p{ID_Start}_]\p{ID_Continue}*/u,
  keywords: words(`_ abstract as async await become box break const continue crate do dyn else enum extern false
      final fn for if impl in let loop macro match mod move mut override priv pub ref return self Self static struct
      super trait true try type typeof unsafe unsized use virtual where while yield`),
  comment: slashComments,
  // A lone quote starts a lifetime, so a character literal is matched exactly.
  string: anyOf(
    /\b[bc]?r(?<fence>#*)"[\s\S]*?"\k<fence>/,
    /"(?:\\[\s\S]|[^"\\])*"/,
    /'(?:\\(?:u\{\w+\}|x\w\w|.)|[\ud800-\udbff].|[^'\\])'/,
  ),
  linkage: /^[ \t]*(?:pub(?:\([^)]*\))?\s+)?(?:use|extern\s+crate)\s[^;]*;/,
  accessor: /(?:(?<!\.)\.|::)\s*$/,
  alias: /^\s+as\s+([^\s,;}]+)/,
  // A lifetime or a loop's label, a macro's variable, and a word in an attribute.
  isLabel: (before) => /['$]$|#!?\[[^\]]*$/.test(before),
  decorator: /^#(?=\[)/,
};
