import type { Environment, Progress } from "../base/environment.js";
import type { ProtocolFeature } from "../client/capabilities.js";
import type { Session } from "../client/session.js";
import type { Behaviour, JsonObject } from "../client/types.js";
import type { Executable, Installable } from "../installers/types.js";
import type { Place } from "../workspace/source.js";
import type { Syntax } from "../workspace/syntax.js";
import type { View } from "../workspace/view.js";

/** A language is data. Whatever it needs beyond the plain protocol is an optional field here. */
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
  /** Its files mostly serve a project in another language. A directory's diagnostics and warmup take them only when it has no other code. */
  auxiliary?: boolean;
  /** The languages whose modules its files import, though their servers cannot read these files. */
  embeds?: readonly string[];
  /** Matches files of other kinds that its server reads from disk, so that a draft of one needs a mirror. */
  imports?: RegExp;
  /** Its compiler can check a string, or a key, against the names of a type's members or of a module's exports. */
  checksStrings?: boolean;
  /** Rewrites a file so that its server skips no branch as meant for another platform. No position may move. */
  withAllBranches?: (text: string) => string;
  /** Groups of markers. An earlier group wins, even from a higher directory; within a group the nearest does. */
  rootMarkers: readonly (readonly Marker[])[];
  /** The first is the default; the others are alternatives. */
  servers: readonly [ServerSpec, ...ServerSpec[]];
  /** Picks one of `servers` by name for a project, when the user has not. It is asked again after every change. */
  chooseServer?: (project: Project) => { server: string; reason: string } | undefined;
  /** The variables that pick a toolchain. Callers who differ in one of these do not share a server. */
  environment?: RegExp;
  /** See `TreePolicy.packageListings`. */
  packageListings?: (directory: string, names: readonly string[]) => string[] | undefined;
  /** Matches a test's path, given with forward slashes, where the usual patterns do not. */
  testFiles?: RegExp;
  syntax: Syntax;
  outline?: OutlineRules;
  modules?: ModuleRules;
  refactorings?: Refactorings;
}

export type Marker =
  | string
  | {
      name: string;
      /** The file counts only if its text matches. */
      containing?: RegExp;
      /** The root is the highest directory that has it, as for a parent build file. */
      outermost?: boolean;
    };

/** What a server can be asked for: what the protocol advertises, and what polylsp builds on it. */
export type Feature =
  ProtocolFeature | "diagnostics" | "calls" | "organizeImports" | "addMissingImports" | "moveFile" | "moveSymbol";

export interface ServerSpec extends Installable, Behaviour {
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
  /** What of the project's it runs and cannot be kept from running. Such a server is not started when untrusted. */
  alwaysRuns?: string;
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
  /** A directory outside the project for what the server writes. It is kept between runs, and shared with mirrors. */
  cache: string;
  /** The same, but this process's alone, and removed when the server ends. */
  scratch: string;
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
  /** Why this server's answers across files will be partial, each with what to do. */
  caveats?: string[];
  /** Laid over the record's, for a driver that needs what `configure` found. */
  behaviour?: Behaviour;
}

/** How to turn a server's document symbols into paths that read the same in every language. */
export interface OutlineRules {
  /** The path that a symbol's name stands for, such as `["Cart", "Total"]` for `(*Cart).Total`. */
  pathOf?: (name: string) => string[];
  /** Whether a symbol only groups members and declares nothing, such as an `impl` block. */
  isGroup?: (name: string, kind: string) => boolean;
  /** Whether a name between these texts may be a declaration. A lookup by bare name starts no server for mere uses. */
  mayDeclare?: (before: string, after: string) => boolean;
  /** Matches, at the start of the text after a type's name, the list of its supertypes as group 1. */
  heritage?: RegExp;
  /** Matches the names of members that override one of a supertype, where the server takes the two for strangers. */
  overrides?: RegExp;
  /** A name that one module or type declares twice is one symbol. */
  rebinds?: boolean;
  /** Matches, at the start of the text after a name, what makes it a call. Default: type arguments and `(`. */
  call?: RegExp;
  /** Matches, at the end of the text before a name, what makes it a call without brackets, as for a decorator. */
  callPrefix?: RegExp;
  /** Matches the names that are calls wherever they stand, in a language that needs no brackets. */
  bareCall?: RegExp;
}

/** How files reach one another. */
export interface ModuleRules {
  /** A server gives all of a file as its module's definition. No declaration is ever given that way. */
  definedByFile?: boolean;
  /**
   * Words of which an import of this file must hold one, in a statement that `syntax.linkage` matches. Without this
   * rule, or with no answer from it, every file of the language counts as depending on the file.
   */
  namesOf?: (view: View, file: string) => string[] | undefined;
  /** Names that may stand for a symbol with these references though they are spelled otherwise, as default imports do. */
  aliasSites?: (view: View, references: readonly Place[]) => Place[];
  /** Whether two files declare the same things, as a stub and its module or the variants for two platforms do. */
  areTwins?: (view: View, one: string, other: string) => boolean;
  /** Whether `file` is build output of the package that `source` belongs to. */
  isBuiltFrom?: (view: View, file: string, source: string) => boolean;
}

export interface Move {
  from: string;
  to: string;
}

/** An error that a draft would bring, found by other means than diagnostics. */
export interface Problem extends Place {
  message: string;
}

/** What a language's refactorings are given. Each returns a new view, and none touches the disk. */
export interface Workbench {
  root: string;
  view: View;
  signal: AbortSignal;
  /** The server for a file, seeing this view or another. */
  server: (file: string, view?: View) => Promise<Session>;
  /** Every reference to what is at a place, checked against the text. */
  references: (place: Place) => Promise<Place[]>;
  warn: (message: string) => void;
  /** Says that the result may be missing something. It is then not applied without `force`. */
  incomplete: (message: string) => void;
}

export interface Refactorings {
  /** Corrects one edit of a rename. `replaced` is the old name, and `text` what the server would put there. */
  renameText?: (text: string, replaced: string, newName: string) => string;
  /**
   * Updates imports for files that are about to move, and returns the view with those edits, every file still at its
   * old path. `requested` is the file or directory that was named; `moves` lists each file.
   */
  updateImports?: (bench: Workbench, requested: Move, moves: readonly Move[]) => Promise<View>;
  /**
   * The imports that resolved before and now resolve to nothing, or to another module. With this rule, a plain move is
   * verified by it alone.
   */
  brokenImports?: (bench: Workbench, before: View, after: View, moves: readonly Move[]) => Promise<Problem[]>;
  /** Moves the top-level declarations whose names are at `names`, all in one file. `problems` fail the verification. */
  moveSymbols?: (bench: Workbench, names: readonly Place[], to: string) => Promise<{ view: View; problems: Problem[] }>;
  /** The names in a declaration that stand for something outside it. The default asks about every name in its text. */
  freeNames?: (bench: Workbench, name: Place) => Promise<Place[] | undefined>;
  /** These replace the defaults, which use the server's `source.organizeImports` and its quick fixes. */
  organizeImports?: (bench: Workbench, file: string) => Promise<View>;
  addMissingImports?: (bench: Workbench, file: string) => Promise<View>;
  /** Matches the titles of the quick fixes that add an import, for the default `addMissingImports`. */
  importFix?: RegExp;
}
