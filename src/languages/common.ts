import type { Feature } from "./types.js";

/** What nearly every server of a programming language can do. */
export const navigation: readonly Feature[] = [
  "definition",
  "references",
  "hover",
  "completion",
  "documentSymbol",
  "rename",
  "diagnostics",
];

/** What a server that knows types can do as well. */
export const semantics: readonly Feature[] = [
  ...navigation,
  "typeDefinition",
  "implementation",
  "documentHighlight",
  "calls",
  "formatting",
  "codeAction",
];

export const slashComments = /\/\/.*|\/\*[\s\S]*?\*\//;
export const hashComments = /#.*/;
export const quotedStrings = /"(?:\\[\s\S]|[^"\\\r\n])*"|'(?:\\[\s\S]|[^'\\\r\n])*'/;

/** One pattern that matches what any of several does, the earlier first. */
export function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"));
}

export function words(list: string): string[] {
  return list.trim().split(/\s+/);
}
