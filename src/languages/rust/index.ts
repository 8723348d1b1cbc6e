import { anyOf, slashComments, words } from "../common.js";
import type { Language } from "../types.js";
import { rustAnalyzerServer } from "./analyzer.js";

export const rust: Language = {
  id: "rust",
  title: "Rust",
  aliases: ["rs"],
  extensions: { ".rs": "rust" },
  rootMarkers: [[{ name: "Cargo.toml", containing: /^\s*\[workspace[\].]/m }], ["Cargo.toml", "rust-project.json"]],
  environment: /^(CARGO_|RUST(?!_BACKTRACE|_LOG))/,
  servers: [rustAnalyzerServer],
  syntax: {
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
  },
  outline: {
    pathOf: (name) => [IMPL.test(name) ? implementor(name) : name],
    isGroup: (name) => IMPL.test(name) || /^extern\b/.test(name),
    call: /^\s*(?:::<[^;(]*>)?\(|^!\s*[([{]/,
  },
  refactorings: { importFix: /^Import `/ },
};

const IMPL = /^impl\b/;

/** `Cart`, for `impl<T> Priced for &shop::Cart<T>`. */
function implementor(header: string): string {
  let plain = header.replaceAll("->", "");
  while (/<[^<>]*>/.test(plain)) plain = plain.replace(/<[^<>]*>/g, "");
  return /(\p{ID_Continue}+)\P{ID_Continue}*$/u.exec(plain.split(/\s\+/)[0]!)?.[1] ?? header;
}
