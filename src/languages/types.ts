import type { Environment, Progress } from "../base/environment.js";
import type { ProtocolFeature } from "../client/capabilities.js";
import type { DriverFactory } from "../client/client.js";
import type { Session } from "../client/session.js";
import type { Behaviour, JsonObject } from "../client/types.js";
import type { Executable, Installable } from "../installers/types.js";
import type { Gap, Remarks, Results } from "../workspace/gaps.js";
import type { Mirror } from "../workspace/mirror.js";
import type { Place } from "../workspace/source.js";
import type { ParsedFile, Run, Syntax, Word } from "../workspace/syntax.js";
import type { View } from "../workspace/view.js";
import type { CheckRules } from "./checking.js";
import type { Reshaping } from "./reshaping.js";
import type { SignatureRules } from "./signatures.js";

export type { Extraction, ExtractKind, Extractor, FlowRules, Purity, Reshaping, StandIn } from "./reshaping.js";
export type { ParameterText, SignatureRules, TagStyle } from "./signatures.js";
import type { UsageRules } from "./usage.js";

export type { Entry, Item, Link, Manifest, Traits, UsageRules } from "./usage.js";

/** A language is data: its files, its roots and its grammar. Its servers and refactorings are records of their own. */
export interface Language {
  id: string;
  title: string;
  /** Other names that users may give it in `install`, `--server` and the configuration. */
  aliases?: readonly string[];
  /** The protocol's language id for each extension. */
  extensions: Readonly<Record<string, string>>;
  /** The same, for files known by their whole name. */
  fileNames?: readonly (readonly [RegExp, string])[];
  /** The same, for files with no extension, by their `#!` line. */
  shebangs?: readonly (readonly [RegExp, string])[];
  /** A data language takes no part in a lookup by bare name. */
  data?: boolean;
  /** For data that comes in dialects, or as templates. Its server is started only for a call that names such a file. */
  onRequest?: boolean;
  /** Each file is checked by itself, so a change to one reaches no other. */
  standsAlone?: boolean;
  /** Its files mostly serve a project in another language. A directory's diagnostics and warmup take them only when it has no other code. */
  auxiliary?: boolean;
  /**
   * Its files are modules of another language's programs, which that language's server reads through a mapper. They count
   * as that language's everywhere, and its own server only formats them.
   */
  partOf?: { language: string; mapper: Installable };
  /** Groups of markers. An earlier group wins, even from a higher directory; within a group the nearest does. */
  rootMarkers: readonly (readonly Marker[])[];
  /** The first is the default; the others are alternatives. */
  servers: readonly [ServerSpec, ...ServerSpec[]];
  /** Servers that run beside the chosen one, each for those of its features that the chosen one lacks. */
  companions?: readonly ServerSpec[];
  /** Picks one of `servers` by name for a project, when the user has not. It is asked again after every change. */
  chooseServer?: (project: Project) => { server: string; reason: string } | undefined;
  /** The variables that pick a toolchain. Callers who differ in one of these do not share a server. */
  environment?: RegExp;
  /** See `TreePolicy.packageListings`. */
  packageListings?: (directory: string, names: readonly string[]) => string[] | undefined;
  syntax: Syntax;
  symbols?: SymbolRules;
  modules?: ModuleRules;
  markup?: MarkupRules;
  refactorings?: Refactorings;
  checking?: CheckRules;
  usage?: UsageRules;
}

export type Marker =
  | string
  | {
      /** A file's name, or a glob for one. */
      name: string;
      /** Whether the file, by its text, claims a directory. Both paths are absolute. */
      claims?: (text: string, marker: string, directory: string) => boolean;
      /** The root is the highest directory that has it, as for a parent build file. */
      outermost?: boolean;
    };

/** What a server can be asked for: what the protocol advertises, and what polylsp builds on it. */
export type Feature =
  | ProtocolFeature
  | "diagnostics"
  | "calls"
  | "organizeImports"
  | "addMissingImports"
  | "moveFile"
  | "moveSymbol"
  | "extract"
  | "inline";

export interface ServerSpec extends Installable, Behaviour {
  driver?: DriverFactory;
  /** Whether an error keeps the checker from looking for others. While one stands, a change cannot be verified. */
  stopsChecking?: (error: { code: string | number | null; source: string | undefined }) => boolean;
  /** Whether a warning means that the program would behave otherwise. A new one of these fails a verification. */
  changesBehaviour?: (warning: { code: string | number | null; source: string | undefined }) => boolean;
  /** The executable's name on PATH. */
  command: string;
  args: readonly string[];
  /** What it can do. Once it has run, its own word replaces this for the protocol's features. */
  features: readonly Feature[];
  /** Features that it advertises and does not deliver. */
  unusable?: readonly Feature[];
  /** Matches the commands that do nothing but ask for edits. No other is run: it could write behind a preview's back. */
  editCommands?: RegExp;
  /** The terms of a licence that is not free. Such a server is installed only by `polylsp install`. */
  licence?: string;
  /** The record follows the server's documentation, and has not been run against it. */
  untried?: boolean;
  /** What of the project's it runs and cannot be kept from running. Such a server is not started when untrusted. */
  alwaysRuns?: string;
  /** What keeps it from running anything of an untrusted project's. It is laid over the user's own settings too. */
  restrain?: (start: Start) => Restraints | Promise<Restraints>;
  /** It answers about any file of the workspace, whichever root the file has, so no second server is needed. */
  servesAnyRoot?: boolean;
  /** Where to look, in order, instead of PATH alone. It starts no server. Our own installs come after these. */
  locate?: (project: Project, onPath: (command: string) => Executable[]) => Executable[] | Promise<Executable[]>;
  /** Why an executable that the user named must not be started as this server. */
  vet?: (executable: Executable, project: Project) => Promise<string | undefined>;
  /** What depends on the project. It runs before each start. */
  configure?: (start: Start) => Configuration | Promise<Configuration>;
}

export interface Project {
  root: string;
  /** The disk. */
  view: View;
  env: Environment;
  home: string;
  /** Nothing that the project supplies may be run. */
  untrusted: boolean;
}

export interface Start extends Project {
  executable: Executable;
  /** Where the server will run: `root`, or its copy in a mirror. Paths given to the server start from here. */
  directory: string;
  mirror?: Mirror;
  /** A directory outside the project for what the server writes. It is kept between runs, and shared with mirrors. */
  cache: string;
  /** The same, but this process's alone, and removed when the server ends. */
  scratch: string;
  /** Finds or installs something that the server needs beside itself. It fails where installing is turned off. */
  provide: (tool: Installable) => Promise<Executable>;
  progress: Progress;
  signal: AbortSignal;
}

export interface Configuration {
  /** Replaces the program, as when a script is only a launcher. */
  executable?: Executable;
  args?: readonly string[];
  env?: Record<string, string>;
  initializationOptions?: JsonObject;
  settings?: JsonObject;
  /** Why this server's answers across files will be partial. */
  gaps?: Gap[];
  /** These are laid over the record's, where they need what `configure` found. */
  driver?: DriverFactory;
  behaviour?: Behaviour;
}

/** `args` come after the others. */
export type Restraints = Pick<Configuration, "args" | "env" | "initializationOptions" | "settings">;

/** How a server's symbols become paths that read the same in every language, and which of them are one symbol. */
export interface SymbolRules {
  /** The path that a symbol's name stands for, such as `["Cart", "Total"]` for `(*Cart).Total`. */
  pathOf?: (name: string) => string[];
  /** Whether a symbol only groups members and declares nothing, such as an `impl` block. */
  isGroup?: (name: string, kind: string) => boolean;
  /** The grammar captures every `@supertype`, which gives a type hierarchy where the server has none. */
  listsSupertypes?: boolean;
  /** Matches the names of members that override one of a supertype, where the server takes the two for strangers. */
  overrides?: RegExp;
  /** A name that one module or type declares twice is one symbol. */
  rebinds?: boolean;
  /** Whether two files mean the same by a name, as a stub and its module or the variants for two platforms do. */
  declareAlike?: (view: View, one: string, other: string, name: string) => boolean;
  variants?: VariantRules;
  /** A name can be defined in several files, of which the one that is loaded decides. The server leads to them all. */
  bindsLate?: boolean;
  /** The compiler can check a string, or a key, against the names of a type's members or of a module's exports. */
  checksStrings?: boolean;
  /** Rewrites a file so that its server skips no branch as meant for another platform. No position may move. */
  withAllBranches?: (file: ParsedFile) => string;
}

/** What of a workbench needs no server. */
export type Reader = Pick<Workbench, "view" | "parse" | "importsIn">;

/** What an import leads to on some platform: a module, or with `name` one thing that it exports. */
export interface Variant {
  file: string;
  name?: string;
}

/** A declaration at the top level of a file. */
export type TopLevel = Required<Variant>;

/** For a language in which the platform can decide where an import leads. */
export interface VariantRules {
  /** A quick way to skip declarations: whether any in a file may have a variant. Default: they may. */
  mayConcern?: (reader: Reader, file: string) => boolean;
  /** The groups of variants that stand for one another: at least those through which a top-level name is reached. */
  groupsFor: (reader: Reader, declared: TopLevel) => Variant[][];
  exports: (text: ParsedFile, name: string) => boolean;
}

/** For a language that has components: files that declare a name by being there, and markup with its own spellings. */
export interface MarkupRules {
  /** Whether a view has any such file. Where it has none, nothing else here needs asking. */
  isPresent: (view: View) => boolean;
  /** The places in markup that still name what an earlier text of such a file declared. */
  leftBehind: (bench: Workbench, earlier: ParsedFile) => Promise<(Place & { gone: string })[]>;
  /** The name that a file declares. Its place is the empty one at the top of the file. */
  nameOfFile: (file: string) => string | undefined;
  /** The move that gives such a file another name. */
  pathForName: (file: string, name: string) => Move;
  /** Where such a file declares a member that its users see. */
  membersOfFile: (text: ParsedFile, name: string) => Run[];
  /** The tags of a name, in any spelling. */
  tagsNamed: (text: ParsedFile, name: string) => Run[];
  /** All of the name at an offset, where that is not one word, as in `unit-price`. */
  nameAround: (text: ParsedFile, offset: number) => Run | undefined;
  /** What a use of a file's name becomes with a new one. Nothing, if the use goes by a name of its own. */
  respell: (text: ParsedFile, use: Run, oldName: string, newName: string) => string | undefined;
  /** Some code as it must be written at an offset, which may lie between the quotes of an attribute. */
  fitted: (text: ParsedFile, offset: number, code: string) => string;
  /** Whether a use of a symbol is one that no server renames rightly. `renameSpecial` does, after all others. */
  isSpecial: (text: ParsedFile, use: Run, name: string) => boolean;
  renameSpecial: (bench: Workbench, rename: MarkupRename) => Promise<PlacedEdit[]>;
}

export interface MarkupRename {
  oldName: string;
  newName: string;
  uses: readonly Place[];
  declarations: readonly Place[];
  /** What the other edits put at a place. */
  editAt: (place: Place) => string | undefined;
}

export interface PlacedEdit extends Place {
  newText: string;
}

/** One way in which a file depends on another. Its run is that of the statement, or of the path in it. */
export interface Import extends Run {
  /** An absolute path, or else a name with forward slashes. A last part of `*` stands for all that is below. */
  name: string;
  /** What the importer hands on: all the module's `names`, the `module` as a value, or a `binding` that others can reach its names through. */
  passes?: "names" | "module" | "binding";
}

/** How files reach one another. Without `namesOf`, each file of a project may depend on any other. */
export interface ModuleRules {
  /** The names by which a file is imported. An import's name leads here if it is one of them, or the end of one. */
  namesOf?: (view: View, file: string) => string[];
  /** A file's imports, by its own text and path alone. Without this rule, to spell a name is to import it. */
  importsOf?: (file: ParsedFile) => Import[];
  /** A quick way to skip files: whether a text may import a name with this last part, or with `.` a directory above. */
  mayImport?: (text: string, part: string) => boolean;
  /** A quick way to skip files: whether a text may have an `@export.default`, which is imported under any name. */
  mayExportDefault?: (text: string) => boolean;
  /** Whether the other files of its project can use what a file declares without importing it. */
  declaresGlobals?: (file: ParsedFile) => boolean;
  /** The directories of the other projects that a project is built with. Without this rule, it may be any. */
  dependenciesOf?: (view: View, root: string) => string[];
  /** The extensions of the files of other languages that can import its modules, and that its server cannot read. */
  foreignImporters?: readonly string[];
  /** Matches files of other kinds that its server reads from disk. */
  reads?: RegExp;
  /** Whether the compiler reads a file that git ignores. Nothing, where only the file's place can tell. */
  isCompiled?: (view: View, file: string) => boolean | undefined;
  /** Whether an import that the server cannot resolve may mean a file whose name ends in the import's. By default it may. */
  mayMean?: (view: View, importer: string, name: string, target: string) => boolean;
  /** Whether `file` is build output of the package that `source` belongs to. */
  isBuiltFrom?: (view: View, file: string, source: string) => boolean;
  /** Why names may fail to resolve in some of these files, where their text and the disk tell. */
  whyUnresolved?: (view: View, texts: readonly ParsedFile[]) => Explanation;
  /** A project sees another only as that was last built. */
  seesBuiltProjects?: boolean;
  /** A server gives all of a file as its module's definition. No declaration is ever given that way. */
  definedByFile?: boolean;
}

/** `cause` is a clause that can follow "as". */
export interface Explanation {
  files: string[];
  cause: string;
  remedy: string;
}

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
