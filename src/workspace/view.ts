import { remember } from "../base/collections.js";
import { LspError } from "../base/errors.js";
import { escapeRegExp } from "../base/words.js";
import type { Source } from "./source.js";
import type { Workspace } from "./workspace.js";

/** New contents by path; null deletes. */
export type Overlay = ReadonlyMap<string, Source | null>;

/**
 * What one call sees: the disk, plus the changes of a draft if there is one. A view never changes. Each file is read
 * once per call, so one request sees one version of it, and `with` makes a new view.
 */
export class View {
  /** The same view without the draft. */
  readonly disk: View;

  private constructor(
    readonly workspace: Workspace,
    readonly overlay: Overlay,
    private readonly seen: Map<string, Source | null>,
    /** The files that were seen to change on disk while this view was watching. */
    readonly changed: Set<string>,
    disk?: View,
  ) {
    this.disk = disk ?? this;
  }

  static of(workspace: Workspace): View {
    return new View(workspace, new Map(), new Map(), new Set());
  }

  with(changes: Iterable<readonly [string, Source | null]>): View {
    const overlay = new Map(this.overlay);
    for (const [file, source] of changes) {
      // A link and its target are one file, so an edit through either shows in both.
      const names = source && this.find(file) ? this.workspace.aliasesOf(file) : [file];
      for (const name of names) {
        if (name !== file && overlay.get(name) === null) continue;
        const original = this.disk.find(name);
        const restored = source && original ? source.bytes.equals(original.bytes) : source === original;
        if (restored) overlay.delete(name);
        else overlay.set(name, source && source.movedTo(name));
      }
    }
    return new View(this.workspace, overlay, this.seen, this.changed, this.disk);
  }

  find(file: string): Source | null {
    const drafted = this.overlay.get(file);
    return drafted === undefined ? remember(this.seen, file, () => this.workspace.read(file)) : drafted;
  }

  read(file: string): Source {
    const source = this.find(file);
    if (source) return source;
    throw new LspError("not_found", { message: `${file} does not exist.`, remedy: "Check the path." });
  }

  /** The files that the draft adds. */
  get created(): string[] {
    return [...this.overlay].filter(([file, source]) => source && !this.disk.find(file)).map(([file]) => file);
  }

  /** The files that the draft removes. */
  get removed(): string[] {
    return [...this.overlay].filter(([, source]) => !source).map(([file]) => file);
  }

  /** Every file of the project, sorted. */
  files(): string[] {
    return this.#overlaid([...this.workspace.tree.files.keys()].filter((file) => this.workspace.counts(file)));
  }

  /** Those of `files()` that hold text of a searchable size. */
  textFiles(): string[] {
    return this.#overlaid(this.workspace.words.searchable()).filter((file) => !this.overlay.get(file)?.binary);
  }

  /** The files that hold `word` as a whole word, sorted. Those that fail `isWanted` are not searched. */
  filesWith(word: string, isWanted: (file: string) => boolean = () => true): string[] {
    const { words } = this.workspace;
    const [exact, anyCase] = [wholeWord(word), wholeWord(word, true)];
    return this.#overlaid(words.candidates(word)).filter(
      (file) =>
        isWanted(file) && (this.find(file)?.text.search(words.ignoresCase(file) ? anyCase : exact) ?? -1) !== -1,
    );
  }

  /** Counts as read what another view of the same state of the disk has read. */
  adoptReads(other: View): void {
    for (const [file, source] of other.seen) this.seen.set(file, source);
  }

  /** Collects `changed` until the returned function is called. */
  watch(): () => void {
    return this.workspace.subscribe(({ file }) => this.changed.add(file));
  }

  /** The files that this call has read and that have changed on disk since, or just before, it did. */
  outdated(): string[] {
    this.workspace.recheck(this.seen.keys());
    return [...this.seen.keys()].filter((file) => this.changed.has(file));
  }

  #overlaid(files: string[]): string[] {
    if (this.overlay.size === 0) return files.sort();
    return [...new Set([...files, ...this.overlay.keys()])].filter((file) => this.overlay.get(file) !== null).sort();
  }
}

/** Matches `word` wherever no ASCII letter, digit or underscore touches it. A language may be stricter. */
export function wholeWord(word: string, ignoresCase = false): RegExp {
  return new RegExp(`(?<!\\w)${escapeRegExp(word)}(?!\\w)`, ignoresCase ? "gi" : "g");
}
