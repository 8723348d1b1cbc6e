import { groupBy, remember } from "../base/collections.js";
import { limits } from "../base/limits.js";
import type { Capture, CaptureName, Grammar, Run } from "./captures.js";
import { capturesIn, type Detail } from "./parser.js";
import { Runs } from "./runs.js";
import type { Place, Point, Source } from "./source.js";
import { wholeWord } from "./view.js";

export type { CaptureName, Run };

/** What a language looks like. It decides where to ask the server and how to cut text, never what a name means. */
export interface Syntax {
  /** Without one, nothing is known to be a comment or a string, and the server is asked at every occurrence. */
  grammar?: Grammar | ((file: string) => Grammar);
  /** The query file that takes a module's top level apart. Without one, a change to a file may change all of it. */
  statements?: (file: string) => string | undefined;
  /** Matches a whole name, without anchors. Default: letters, digits and underscores of any script. */
  identifier?: RegExp;
  /** The words that no declaration may be named. */
  keywords?: readonly string[];
  /** `Total` and `TOTAL` are one name. */
  ignoresCase?: boolean;
  /** Functions of one name in one scope are separate declarations. */
  overloads?: boolean;
  /** No string holds code, though the server may lead from a word in one to a type of that name. */
  plainStrings?: boolean;
  /** A member can be used by its bare name, as within its own class. */
  bareMembers?: boolean;
  /** A module's name is in scope elsewhere only through an import that spells it, or that takes all names. */
  importsNames?: boolean;
  /** For a language whose literals have keys that a type may check, and shorthands that are a key and a variable. */
  keys?: { longhand: (key: string, variable: string) => string; isTypedByComments: (file: string) => boolean };
  /** Blank lines between top-level declarations. Default: 1. */
  blankLines?: number;
}

export type Region = "code" | "comment" | "string";

export interface Literal extends Run {
  region: Region;
}

export interface Word extends Run {
  name: string;
}

const NAME = /[\p{ID_Start}_]\p{ID_Continue}*/u;
const REGIONS = ["comment", "string", "code"] as const;
const REGION_CAPTURES: readonly CaptureName[] = [...REGIONS, "error", "opaque"];

const patterns = new WeakMap<Syntax, RegExp>();
const parsed = new WeakMap<Source, ParsedFile>();

/** A source as its language's grammar reads it. It is parsed on demand, and remembered as long as the source is. */
export function parse(source: Source, syntax: Syntax): ParsedFile {
  if (parsed.get(source)?.syntax !== syntax) parsed.set(source, new ParsedFile(source, syntax));
  return parsed.get(source)!;
}

export function isIdentifier(name: string, syntax: Syntax): boolean {
  return name.match(namePattern(syntax))?.[0] === name;
}

export function sameName(a: string, b: string, { ignoresCase }: Syntax): boolean {
  return a === b || (ignoresCase === true && a.toLowerCase() === b.toLowerCase());
}

/** The capture of some name in the same match as another. */
export function partner(capture: Capture | undefined, name: CaptureName): Capture | undefined {
  return capture?.match?.find((each) => each.name === name);
}

export class ParsedFile {
  readonly grammar: Grammar | undefined;
  readonly #captures: Partial<Record<Detail, Map<string, Capture[]>>> = {};
  #regions?: Runs<Literal>;
  #callEnds?: Set<number>;
  readonly #runs = new Map<string, Runs<Capture>>();

  constructor(
    readonly source: Source,
    readonly syntax: Syntax,
  ) {
    const { grammar } = source.text.length > limits.parsedLength ? {} : syntax;
    this.grammar = typeof grammar === "function" ? grammar(source.file) : grammar;
  }

  /** The captures of one name, in order. `from` and `to` keep those that start between two offsets. */
  all(name: CaptureName, from = 0, to = Infinity): Capture[] {
    return this.#named(name).within(from, to);
  }

  /** The capture of one name that starts at an offset. */
  at(name: CaptureName, offset: number): Capture | undefined {
    return this.all(name, offset, offset + 1)[0];
  }

  /** The innermost capture of one name that holds an offset. */
  around(name: CaptureName, offset: number): Capture | undefined {
    return this.#named(name).around(offset);
  }

  textOf({ start, end }: Run): string {
    return this.source.text.slice(start, end);
  }

  placeOf({ start, end }: Run): Place {
    return this.source.place(start, end);
  }

  runOf({ start, end }: Place): Run {
    return { start: this.source.offsetAt(start), end: this.source.offsetAt(end) };
  }

  /** Whether the captures at an offset are sure. From a parse error on they are a guess, and with no grammar absent. */
  isKnown(offset: number): boolean {
    const firstError = this.#named("error").all[0]?.start ?? Infinity;
    return this.grammar !== undefined && offset < firstError && !this.around("opaque", offset);
  }

  regionAt(offset: number): Region {
    return this.literalAt(offset)?.region ?? "code";
  }

  /** The comment or string that holds an offset. What a string interpolates is code. */
  literalAt(offset: number): Literal | undefined {
    this.#regions ??= new Runs(
      REGIONS.flatMap((region) =>
        this.#found(region).map(({ start, end }) => {
          // Grammars differ in how much of a line end they give to a comment.
          const length = region === "comment" ? this.textOf({ start, end }).trimEnd().length : end - start;
          return { start, end: start + length, region };
        }),
      ),
    );
    const found = this.#regions.around(offset);
    return found?.region === "code" ? undefined : found;
  }

  /** Whether a word is all of a string. */
  isWholeString({ start, end }: Run): boolean {
    const literal = this.literalAt(start);
    return literal?.region === "string" && literal.start === start - 1 && literal.end === end + 1;
  }

  /** Whether an offset lies in an import, or in a list of names to export. */
  inImportOrExport(offset: number): boolean {
    return (this.around("import", offset) ?? this.around("export", offset)) !== undefined;
  }

  /** The names that imports and exports pass on under another, as in `original as alias`. */
  aliases(): { original: string; alias: string }[] {
    return this.all("import.alias").flatMap((alias) => {
      const original = partner(alias, "import.name");
      return original ? { original: this.textOf(original), alias: this.textOf(alias) } : [];
    });
  }

  /** Whether the name at an offset is that of a declaration which lies in no other, nor in a function. */
  isTopLevel(offset: number): boolean {
    const declaration = partner(this.at("declaration.name", offset), "declaration");
    if (!declaration || this.around("import.deferred", offset)) return false;
    return !this.around("declaration", declaration.start - 1);
  }

  /** Whether the name at an offset is reached through something else, as `b` is in `a.b`. */
  isMember(offset: number): boolean {
    if (this.at("member", offset)) return true;
    const isUnread = !this.isKnown(offset) || this.regionAt(offset) === "string";
    return isUnread && this.source.text[offset - 1] === "." && this.source.text[offset - 2] !== ".";
  }

  isCall({ end }: Run): boolean {
    this.#callEnds ??= new Set(this.#found("call").map((each) => each.end));
    return this.#callEnds.has(end) || (!this.isKnown(end - 1) && this.source.text[this.skipTrivia(end)] === "(");
  }

  /** Whether a word that resolves to nothing is no use of anything, such as a label or a keyword argument. */
  isLabel(offset: number): boolean {
    return this.at("key", offset) ? !this.inImportOrExport(offset) : this.around("label", offset) !== undefined;
  }

  /** What kind of key a name is, if a type may say which member it means. */
  keyForm(offset: number): "plain" | "shorthand" | undefined {
    const form = this.at("key.shorthand", offset) ? "shorthand" : this.at("key", offset) && "plain";
    if (!form || this.inImportOrExport(offset)) return undefined;
    const data = this.syntax.keys?.isTypedByComments(this.source.file) ? undefined : this.around("data", offset);
    return data && this.all("typed", data.start, data.end).length === 0 ? undefined : form;
  }

  /** For `a.b.c` at `c`, the name `b`. Nothing, where the member belongs to what has no name, as in `a().c`. */
  qualifierOf(offset: number): Word | undefined {
    const object = this.all("member", offset, offset + 1).flatMap((each) => partner(each, "member.object") ?? [])[0];
    const end = object?.end ?? offset - 1;
    const word = this.isMember(offset) ? this.wordAround(end) : undefined;
    return word?.end === end ? word : undefined;
  }

  /** The text between a string's quotes. A run without quotes stays as it is. */
  unquoted({ start, end }: Run): Run {
    return `"'\`<`.includes(this.source.text[start]!) ? { start: start + 1, end: end - 1 } : { start, end };
  }

  /** The names between two offsets. */
  words(start: number, end: number): Word[] {
    const matches = this.source.text.slice(start, end).matchAll(namePattern(this.syntax));
    return Array.from(matches, ({ 0: name, index }) => ({
      name,
      start: start + index,
      end: start + index + name.length,
    }));
  }

  wordsOnLine(line: number): Word[] {
    const start = this.source.offsetAt({ line, character: 0 });
    return this.words(start, start + this.source.line(line).length);
  }

  /** The name that a point is in, or just behind. */
  wordAt(point: Point): Word | undefined {
    return this.wordAround(this.source.offsetAt(point));
  }

  wordAround(offset: number): Word | undefined {
    const near = this.words(Math.max(0, offset - 256), offset + 256);
    return near.findLast((word) => word.start <= offset && offset <= word.end);
  }

  /** Every place where `name` stands as a whole word. Nothing is parsed for this. */
  occurrences(name: string): Word[] {
    const { text } = this.source;
    const matches = text.matchAll(wholeWord(name, this.syntax.ignoresCase));
    const words = Array.from(matches, ({ 0: word, index }) => ({ name: word, start: index, end: index + word.length }));
    return words.filter(({ start, end }) => {
      const joined = /\p{ID_Continue}/u.test(`${text[start - 1] ?? ""}${text[end] ?? ""}`);
      return !joined && (text[end] === undefined || !isIdentifier(name + text[end], this.syntax));
    });
  }

  /** The first offset from `offset` on that is neither white space nor comment. */
  skipTrivia(offset: number): number {
    for (let at = offset; ;) {
      const literal = this.literalAt(at);
      if (literal?.region === "comment") at = literal.end;
      else if (/\s/.test(this.source.text[at] ?? "")) at++;
      else return at;
    }
  }

  /** The last offset before `offset` that is neither white space nor comment. At the top of a file, -1. */
  skipTriviaBack(offset: number): number {
    for (let at = offset - 1; ;) {
      const literal = this.literalAt(at);
      if (literal?.region === "comment") at = literal.start - 1;
      else if (/\s/.test(this.source.text[at] ?? "")) at--;
      else return at;
    }
  }

  /** Moves back over the decorators that stand before an offset. */
  withDecorators(offset: number): number {
    const last = this.skipTriviaBack(offset);
    const decorator = this.around("decorator", last);
    return decorator?.end === last + 1 ? this.withDecorators(decorator.start) : offset;
  }

  #named(name: CaptureName): Runs<Capture> {
    return remember(this.#runs, name, () => new Runs(this.#found(name)));
  }

  #found(name: CaptureName): Capture[] {
    const detail = this.#captures.all || !REGION_CAPTURES.includes(name) ? "all" : "regions";
    const find = () => (this.grammar ? capturesIn(this.source.text, this.grammar, detail) : []);
    return (this.#captures[detail] ??= groupBy(find(), (each) => each.name)).get(name) ?? [];
  }
}

function namePattern(syntax: Syntax): RegExp {
  return remember(patterns, syntax, () => new RegExp((syntax.identifier ?? NAME).source, "gu"));
}
