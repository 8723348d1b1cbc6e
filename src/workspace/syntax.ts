import { remember } from "../base/collections.js";
import type { Place, Point, Source } from "./source.js";
import { wholeWord } from "./view.js";

/**
 * The little that polylsp reads of a language by itself. It decides where to ask the server and how to cut text;
 * what a name means is always the server's word.
 */
export interface Syntax {
  /** Matches a whole name, without anchors. Default: letters, digits and underscores of any script. */
  identifier?: RegExp;
  keywords?: readonly string[];
  /** Matches one comment. */
  comment?: RegExp;
  /** Matches one string literal. */
  string?: RegExp;
  /** Replaces `comment` and `string`, for a file in which code is only a part. The runs are in order, and apart. */
  literals?: (text: string) => Literal[];
  /** Whether the name at `offset`, in the string that starts at `start`, is code in a placeholder. */
  interpolated?: (text: string, start: number, offset: number) => boolean;
  /** Matches one import or re-export statement; `^` and `$` match at every line. */
  linkage?: RegExp;
  /** Matches those `linkage` statements that bring names in from another module. Default: all of them. */
  imports?: RegExp;
  /** A module's name is in scope elsewhere only through an import that spells it, or that has a `*`. */
  importsNames?: boolean;
  /** Matches, at the end of the text before a name, what makes it a member of something. Default: a dot. */
  accessor?: RegExp;
  /** Matches, at the start of the text after an imported name, the other name it is given, as group 1. */
  alias?: RegExp;
  /**
   * Where a module's code passes a name on unchanged, in a form that the server does not follow, such as
   * `exports.a = a`. The places of each group are one symbol, and a rename replaces each of them plainly.
   */
  handovers?: (text: Scan, name: string) => Run[][];
  /** Whether a name that does not resolve is no use of anything, such as a label or a keyword argument. */
  isLabel?: (before: string, after: string, word: { name: string; inLinkage: boolean }) => boolean;
  /** The keys of literals and patterns, whose type may say which member they mean. A shorthand is also a variable. */
  keys?: {
    formOf: (text: Scan, name: Run) => "plain" | "shorthand" | undefined;
    longhand: (key: string, variable: string) => string;
  };
  /** Matches, at the start of the text after a declared name, all up to a string that must repeat the name. */
  echo?: RegExp;
  /** Matches one decorator or attribute, up to any opening bracket, at the start of a text. */
  decorator?: RegExp;
  /** Matches, at the end of the text before a server's range, keywords that belong to the declaration. */
  declarationPrefix?: RegExp;
  /** Functions of one name in one scope are separate declarations. */
  overloads?: boolean;
  /** `Total` and `TOTAL` are one name. */
  ignoresCase?: boolean;
  /** A member can be used by its bare name, as within its own class. */
  bareMembers?: boolean;
  /** Blank lines between top-level declarations. Default: 1. */
  blankLines?: number;
}

export type Region = "code" | "comment" | "string";

/** A run of text, in offsets. */
export interface Run {
  start: number;
  end: number;
}

export interface Literal extends Run {
  region: Region;
}

export interface Word extends Run {
  name: string;
}

const NAME = /[\p{ID_Start}_]\p{ID_Continue}*/u;
const NEVER = /(?!)/;

const patterns = new WeakMap<Syntax, { names: RegExp; literals: RegExp; linkage: RegExp }>();
const scans = new WeakMap<Source, Scan>();

/** A source as its language's `Syntax` sees it. The work is done on demand and kept as long as the source is. */
export function scan(source: Source, syntax: Syntax): Scan {
  const known = scans.get(source);
  if (known?.syntax === syntax) return known;
  const fresh = new Scan(source, syntax);
  scans.set(source, fresh);
  return fresh;
}

export function isIdentifier(name: string, syntax: Syntax): boolean {
  return name.match(patternsOf(syntax).names)?.[0] === name;
}

export function sameName(a: string, b: string, { ignoresCase }: Syntax): boolean {
  return a === b || (ignoresCase === true && a.toLowerCase() === b.toLowerCase());
}

export function literalsIn(text: string, syntax: Syntax): Literal[] {
  if (syntax.literals) return syntax.literals(text);
  return Array.from(text.matchAll(patternsOf(syntax).literals), ({ index, 0: match, groups }) => ({
    // These are kept by the thousand, and V8 gives each object that starts with a spread a shape of its own.
    start: index,
    end: index + match.length,
    region: groups?.comment === undefined ? "string" : "comment",
  }));
}

export class Scan {
  #literals?: Literal[];
  #linkage?: Run[];

  constructor(
    readonly source: Source,
    readonly syntax: Syntax,
  ) {}

  /** Comments and strings, in order. */
  get literals(): readonly Literal[] {
    return (this.#literals ??= literalsIn(this.source.text, this.syntax));
  }

  /** Import and re-export statements, in order. */
  get linkage(): readonly Run[] {
    return (this.#linkage ??= Array.from(this.source.text.matchAll(patternsOf(this.syntax).linkage), runOf).filter(
      (run) => this.regionAt(run.start) === "code",
    ));
  }

  regionAt(offset: number): Region {
    return runAt(this.literals, offset)?.region ?? "code";
  }

  literalAt(offset: number): Literal | undefined {
    return runAt(this.literals, offset);
  }

  inLinkage(offset: number): boolean {
    return runAt(this.linkage, offset) !== undefined;
  }

  /** The names between two offsets. */
  words(start: number, end: number): Word[] {
    const matches = this.source.text.slice(start, end).matchAll(patternsOf(this.syntax).names);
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

  /** Every place where `name` stands as a whole word. */
  occurrences(name: string): Word[] {
    const { text } = this.source;
    const pattern = wholeWord(name, this.syntax.ignoresCase);
    const words = Array.from(text.matchAll(pattern), (match) => ({ name: match[0], ...runOf(match) }));
    return words.filter(({ start, end }) => {
      const joined = /\p{ID_Continue}/u.test(`${text[start - 1] ?? ""}${text[end] ?? ""}`);
      return !joined && (text[end] === undefined || !isIdentifier(name + text[end], this.syntax));
    });
  }

  /** See `Syntax.handovers`. */
  handovers(name: string): Place[][] {
    const groups = this.syntax.handovers?.(this, name) ?? [];
    return groups.map((runs) => runs.map(({ start, end }) => this.source.place(start, end)));
  }

  /** Up to `length` characters before an offset, with the comments among them left out. */
  codeBefore(offset: number, length: number): string {
    let code = "";
    for (let at = offset - 1; at >= 0 && code.length < length; at--) {
      const literal = this.literalAt(at);
      if (literal?.region === "comment") at = literal.start;
      else code = this.source.text[at] + code;
    }
    return code;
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

  /** See `Syntax.isLabel`. */
  isLabel({ start, end }: Run): boolean {
    const { text } = this.source;
    const word = { name: text.slice(start, end), inLinkage: this.inLinkage(start) };
    return this.syntax.isLabel?.(this.codeBefore(start, 200), text.slice(end, end + 200), word) === true;
  }

  /** The offset just past the bracket that closes the one at `open`. */
  bracketEnd(open: number): number {
    const { text } = this.source;
    for (let [offset, depth] = [open, 0]; offset < text.length; offset++) {
      const char = text[offset]!;
      const step = "([{".includes(char) ? 1 : ")]}".includes(char) ? -1 : 0;
      if (step !== 0 && this.regionAt(offset) === "code" && (depth += step) === 0) return offset + 1;
    }
    return text.length;
  }

  /** The innermost bracket that is open at an offset. */
  openerBefore(offset: number): string | undefined {
    for (let [at, depth] = [offset - 1, 0]; at >= 0; at--) {
      const character = this.source.text[at]!;
      if (!"()[]{}".includes(character) || this.regionAt(at) !== "code") continue;
      if (")]}".includes(character)) depth += 1;
      else if (depth-- === 0) return character;
    }
    return undefined;
  }

  /** See `Syntax.keys`. */
  keyForm({ start, end }: Place): "plain" | "shorthand" | undefined {
    return this.syntax.keys?.formOf(this, { start: this.source.offsetAt(start), end: this.source.offsetAt(end) });
  }

  /** For `a.b` at `b`, the offset where the accessor starts; nothing for a name that stands alone. */
  accessorBefore(offset: number): number | undefined {
    const before = this.source.text.slice(Math.max(0, offset - 80), offset);
    const match = (this.syntax.accessor ?? /(?<!\.)\.\s*$/).exec(before);
    return match ? offset - match[0].length : undefined;
  }
}

function patternsOf(syntax: Syntax) {
  return remember(patterns, syntax, () => ({
    names: new RegExp((syntax.identifier ?? NAME).source, "gu"),
    literals: new RegExp(`(?<comment>${(syntax.comment ?? NEVER).source})|${(syntax.string ?? NEVER).source}`, "gm"),
    linkage: new RegExp((syntax.linkage ?? NEVER).source, "gm"),
  }));
}

function runOf(match: RegExpExecArray): Run {
  return { start: match.index, end: match.index + match[0].length };
}

function runAt<T extends Run>(runs: readonly T[], offset: number): T | undefined {
  let [low, high] = [0, runs.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (runs[middle]!.end <= offset) low = middle + 1;
    else high = middle;
  }
  const run = runs[low];
  return run && run.start <= offset ? run : undefined;
}
