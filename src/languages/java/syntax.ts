import type { Syntax } from "../../workspace/syntax.js";
import { anyOf, quotedStrings, slashComments, words } from "../common.js";

export const syntax: Syntax = {
  identifier: /[\p{ID_Start}_$][\p{ID_Continue}$]*/u,
  keywords: words(`_ abstract assert boolean break byte case catch char class const continue default do double else
      enum extends false final finally float for goto if implements import instanceof int interface long native new null
      package private protected public return short static strictfp super switch synchronized this throw throws
      transient true try void volatile while`),
  comment: slashComments,
  string: anyOf(/"""(?:\\[\s\S]|[^\\])*?"""/, quotedStrings),
  linkage: /^[ \t]*import\s[^;]*;/,
  accessor: /(?:(?<!\.)\.|::)\s*$/,
  // A part of a package's name.
  isLabel: (before, after, { name, inLinkage }) =>
    /^[a-z]/.test(name) &&
    (/\b(?:package|module|exports|opens|requires|to)\s+(?:\w+\.)*$/.test(before) ||
      (inLinkage ? after.startsWith(".") : /^(?:\.[a-z]\w*)*\.[A-Z]\w*[a-z]/.test(after))),
  decorator: /^@(?!interface\b)[\w.]+/,
  overloads: true,
  bareMembers: true,
};
