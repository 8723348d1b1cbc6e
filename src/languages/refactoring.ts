import type { Session } from "../client/session.js";
import type { Gap, Remarks, Results } from "../workspace/gaps.js";
import type { Place } from "../workspace/source.js";
import type { ParsedFile, Run, Word } from "../workspace/syntax.js";
import type { View } from "../workspace/view.js";
import type { Import, TopLevel, Variant } from "./modules.js";
import type { Reshaping } from "./reshaping.js";
import type { Feature } from "./serving.js";
import type { SignatureRules } from "./signatures.js";

export interface Move {
  from: string;
  to: string;
}

/** An error that a draft would bring, found by other means than diagnostics. */
export interface Problem extends Place {
  message: string;
}

/** What a language's refactorings are given. None of them touches the disk. */
export interface Workbench {
  root: string;
  view: View;
  signal: AbortSignal;
  /** The server for a file, seeing this view or another. */
  server: (file: string, view?: View, feature?: Feature) => Promise<Session>;
  /** Every reference to what is at a place, checked against the text. */
  references: (place: Place) => Promise<Results<Place>>;
  parse: (file: string, view?: View) => ParsedFile;
  /** Where the server leads from a name, in this view or another. */
  definitionsAt: (place: Place, view?: View) => Promise<Place[]>;
  /** A file's imports, each with the files of the project that it may lead to. */
  importsIn: (file: string) => (Import & { targets: string[] })[];
  /** The files that may import one of some paths, in this view or another. */
  importersOf: (files: readonly string[], view?: View) => string[];
  /** What may take the place of a declaration on another platform. */
  counterpartsOf: (declared: TopLevel) => TopLevel[];
  /** Whether to import a variant is to get a declaration. */
  provides: (variant: Variant, declared: TopLevel) => boolean;
}

/** A new view. One with gaps is not applied without `force`, and one with problems fails the verification. */
export interface Refactored extends Remarks {
  view: View;
  problems?: Problem[];
  /** What is private to whom has changed, which can break code that spells none of the moved names. */
  changesAccess?: boolean;
}

/** A symbol that a convention is asked about. Its place is its declaration's name. */
export interface Subject extends Word {
  place: Place;
  text: ParsedFile;
  /** Those that are known so far. */
  references: readonly Place[];
}

/** What a convention ties to a symbol. */
export interface Ties {
  /** Places that spell its name and that no server leads from. A rename replaces them. */
  uses?: Place[];
  /** Other declarations that must have the same name. Their references become the symbol's. */
  linked?: Place[];
  /** The places that may be either, and that the rule cannot settle. */
  gaps?: Gap[];
}

/** A rule by which a framework, a tool or the language's runtime finds something by its name, unseen by the server. */
export interface Convention {
  name: string;
  tiesOf?: (bench: Workbench, subject: Subject) => Ties | undefined | Promise<Ties | undefined>;
  /** Why a symbol must keep its name. `renamed` is the view in which it has the new one. */
  objectToRename?: (
    bench: Workbench,
    subject: Subject,
    rename: { newName: string; renamed: View },
  ) => string | undefined | Promise<string | undefined>;
  /** Why a function must keep its parameters. Its `references` are the declarations that would change with it. */
  objectToSignature?: (bench: Workbench, subject: Subject) => string | undefined | Promise<string | undefined>;
  /** The files that belong beside one that moves, and where each must go. They need not exist. */
  movesWith?: (move: Move, view: View) => Move[];
  /** The files that are loaded in the place of one on other platforms. A move must not part it from them. */
  variantsOf?: (view: View, file: string) => string[];
  objectToMove?: (move: Move) => string | undefined;
}

/** What a language vouches for, so that a write can be proven harmless without diagnostics. */
export interface Proofs {
  /** Whether the checker treats two names alike. It does not where spelling has a meaning, as a leading underscore may. */
  treatsAlike: (one: string, other: string) => boolean;
  /**
   * For a language whose classes are told apart by name: whether a type that is matched by shape, in the project or in
   * a library, may have a member of one of these names.
   */
  mayMatchByShape?: (server: Session, names: readonly string[]) => Promise<boolean>;
  /** The files in which a plain move may add an error. The others are proven unaffected. Nothing, if there is no proof. */
  unprovenAfterMove?: (bench: Workbench, after: View, moves: readonly Move[]) => Promise<string[] | undefined>;
}

export interface Refactorings {
  proofs?: Proofs;
  conventions?: readonly Convention[];
  signatures?: SignatureRules;
  reshaping?: Reshaping;
  /** Whether an import that its file no longer uses must stay all the same. */
  keepsImport?: (bench: Workbench, text: ParsedFile, item: Run) => boolean;
  /** Corrects one edit of a rename. `replaced` is the old name, and `text` what the server would put there. */
  renameText?: (text: string, replaced: string, newName: string) => string;
  /**
   * Updates imports for files that are about to move, and returns the view with those edits, every file still at its
   * old path. `requested` is the file or directory that was named; `moves` lists each file.
   */
  updateImports?: (bench: Workbench, requested: Move, moves: readonly Move[]) => Promise<Refactored>;
  /**
   * The imports that resolved before and now resolve to nothing, or to another module. With this rule, a plain move is
   * verified by it alone.
   */
  brokenImports?: (bench: Workbench, before: View, after: View, moves: readonly Move[]) => Promise<Problem[]>;
  /** Moves the top-level declarations whose names are at `names`, all in one file. */
  moveSymbols?: (bench: Workbench, names: readonly Place[], to: string) => Promise<Refactored>;
  /** The names in a declaration that stand for something outside it. The default asks about every name in its text. */
  freeNames?: (bench: Workbench, name: Place) => Promise<Place[] | undefined>;
  /** These replace the defaults, which use the server's `source.organizeImports` and its quick fixes. */
  organizeImports?: (
    bench: Workbench,
    file: string,
    sourceAction: (kind: string) => Promise<View>,
  ) => Promise<Refactored>;
  addMissingImports?: (bench: Workbench, file: string) => Promise<Refactored>;
  /** Matches the titles of the quick fixes that add an import, for the default `addMissingImports`. */
  importFix?: RegExp;
}
