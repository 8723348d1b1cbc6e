import type { Installable } from "../installers/types.js";
import type { ParsedFile, Syntax } from "../workspace/syntax.js";
import type { View } from "../workspace/view.js";
import type { CheckRules } from "./checking.js";
import type { MarkupRules } from "./markup.js";
import type { ModuleRules, TopLevel, Variant } from "./modules.js";
import type { Refactorings, Workbench } from "./refactoring.js";
import type { Project, ServerSpec } from "./serving.js";
import type { UsageRules } from "./usage.js";

export type * from "./markup.js";
export type * from "./modules.js";
export type * from "./refactoring.js";
export type { Extraction, ExtractKind, Extractor, FlowRules, Purity, Reshaping, StandIn } from "./reshaping.js";
export type * from "./serving.js";
export type { ParameterText, SignatureRules, TagStyle } from "./signatures.js";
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

/** For a language in which the platform can decide where an import leads. */
export interface VariantRules {
  /** A quick way to skip declarations: whether any in a file may have a variant. Default: they may. */
  mayConcern?: (reader: Reader, file: string) => boolean;
  /** The groups of variants that stand for one another: at least those through which a top-level name is reached. */
  groupsFor: (reader: Reader, declared: TopLevel) => Variant[][];
  exports: (text: ParsedFile, name: string) => boolean;
}
