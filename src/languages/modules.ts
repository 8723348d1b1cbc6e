import type { ParsedFile, Run } from "../workspace/syntax.js";
import type { View } from "../workspace/view.js";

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

/** What an import leads to on some platform: a module, or with `name` one thing that it exports. */
export interface Variant {
  file: string;
  name?: string;
}

/** A declaration at the top level of a file. */
export type TopLevel = Required<Variant>;
