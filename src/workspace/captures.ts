/** A tree-sitter grammar, and the query files that say what its nodes mean. The build puts both in dist/grammars. */
export interface Grammar {
  name: string;
  queries: readonly string[];
  /** The grammar of the text that is captured as `@embedded`. */
  embeds?: Grammar;
  /** What the grammar is shown in place of a text that it would misread. Every offset must stay the same. */
  disguise?: (text: string) => string;
}

/** A run of text, in offsets. */
export interface Run {
  start: number;
  end: number;
}

export interface Capture extends Run {
  name: string;
  /** All captures of the same match, if it has more than this one. */
  match: readonly Capture[] | undefined;
}

/**
 * The captures that all query files share; each is optional. A file's first paragraph is often compiled alone, and must
 * hold its comments, strings, `code` and `opaque` text. It may also mark `embedded`, a program in the embedded grammar,
 * and `embedded.fragment`, an expression in it.
 */
export type CaptureName =
  // Comments, strings, and the code that a string interpolates.
  | "comment"
  | "string"
  | "code"
  // A comment that is no doc comment, such as a `#!` line.
  | "comment.directive"
  // Where the grammar first fails to fit, and text that it does not read.
  | "error"
  | "opaque"
  // A statement that brings names in, and a list of names to export.
  | "import"
  | "export"
  // What is imported from, and a name with the other name that it is given.
  | "import.path"
  | "import.name"
  | "import.alias"
  // An import of all names, the name that it gives the module, and the two ends of a default export.
  | "import.all"
  | "import.namespace"
  | "import.default"
  | "export.default"
  // A name that is exported by an assignment, or a pattern whose names are exported.
  | "export.binding"
  // One item of an import, and the name that it binds where that is not its last.
  | "import.item"
  | "import.binding"
  // Text whose imports do not run as the module loads, and a statement that does more than declare.
  | "import.deferred"
  | "effect"
  // A declaration and its name, where the server's range falls short.
  | "declaration"
  | "declaration.name"
  // A member that the server's outline may lack, and a string that must repeat the declared name.
  | "declaration.member"
  | "declaration.echo"
  // A statement such as `export const` with a declaration in it, and what stands above one.
  | "wrapper"
  | "wrapped"
  | "decorator"
  // A supertype, and the name of the type that lists it.
  | "supertype"
  | "supertype.of"
  // An expression that is called, and the two sides of `a.b`.
  | "call"
  | "member"
  | "member.object"
  // A word that is no use of anything when it does not resolve.
  | "label"
  // Keys that a type may check, and their braces.
  | "key"
  | "key.shorthand"
  | "key.holder"
  // A literal that nothing gives a type, unless it holds something `typed`.
  | "data"
  | "typed"
  // Names that are one symbol though the server keeps them apart, as in `exports.a = a`.
  | "linked"
  | "linked.entry"
  | "linked.module"
  // The name of a declaration, by what it declares, such as `kind.class`.
  | `kind.${string}`
  // What only one language's own code reads.
  | `own.${string}`;
