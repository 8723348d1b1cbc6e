import { isUtf8 } from "node:buffer";
import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { LRUCache } from "lru-cache";
import { remember } from "../base/collections.js";
import { messageOf, systemCode } from "../base/errors.js";
import { limits } from "../base/limits.js";
import type { Tree, TreePolicy } from "./tree.js";
import { buildFilter, filterTest, type WordFilter } from "./word-filter.js";

const SLICE_MS = 2;

/** Which of a tree's files may hold a word. Files are read when a question first needs them, and after a change. */
export class WordIndex {
  readonly #filters = new Map<string, WordFilter>();
  /** The files whose filters hold their words in lower case. */
  readonly #folded = new Set<string>();
  readonly #stale = new Set<string>();
  readonly #unsearched = new Map<string, string>();
  /** One call asks about the same few words again and again. */
  readonly #recent = new LRUCache<string, readonly string[]>({ max: 16 });

  constructor(
    private readonly tree: Tree,
    private readonly policy: TreePolicy,
    private readonly counts: (file: string) => boolean,
  ) {}

  invalidate(file: string): void {
    this.#recent.clear();
    this.#filters.delete(file);
    this.#folded.delete(file);
    this.#unsearched.delete(file);
    if (this.counts(file)) this.#stale.add(file);
    else this.#stale.delete(file);
  }

  candidates(word: string): string[] {
    return [...remember<string, readonly string[]>(this.#recent, word, () => this.#search(word))];
  }

  #search(word: string): string[] {
    this.#build();
    const [mayHold, mayHoldFolded] = [filterTest(word), filterTest(word.toLowerCase())];
    const files: string[] = [];
    this.#filters.forEach((filter, file) => {
      if (this.#folded.size > 0 && this.#folded.has(file) ? mayHoldFolded(filter) : mayHold(filter)) files.push(file);
    });
    return files;
  }

  ignoresCase(file: string): boolean {
    return this.#filters.has(file) ? this.#folded.has(file) : this.policy.ignoresCase?.(file) === true;
  }

  /** Every file that is searched: the project's text that is not too large. */
  searchable(): string[] {
    this.#build();
    return [...this.#filters.keys()];
  }

  /** Source files that could hide any word, each with the reason why it cannot be searched. */
  unsearched(): ReadonlyMap<string, string> {
    this.#build();
    return this.#unsearched;
  }

  /** Uses the time until `pending` settles to get ready for `word`, in slices short enough for a server's questions to be answered. */
  async prepareDuring<T>(word: string, pending: Promise<T>): Promise<T> {
    let slice: NodeJS.Immediate | undefined;
    const next = () => {
      this.#build(performance.now() + SLICE_MS);
      if (this.#stale.size > 0) slice = setImmediate(next);
      else this.candidates(word);
    };
    slice = setImmediate(next);
    return pending.finally(() => clearImmediate(slice));
  }

  #build(until = Infinity): void {
    for (const file of this.#stale) {
      const problem = this.#index(file);
      // To ignore a file is the way to say that it is too large to matter.
      const matters = this.policy.isSource(file) && !this.tree.files.get(file)?.ignored;
      if (problem !== undefined && matters) this.#unsearched.set(file, problem);
      this.#stale.delete(file);
      if (performance.now() > until) return;
    }
  }

  #index(file: string): string | undefined {
    const size = this.tree.files.get(file)?.stamp.size ?? 0;
    const most = this.policy.isSource(file) ? limits.sourceBytes : limits.mentionBytes;
    try {
      let bytes = size > 65_536 ? headOf(file) : readFileSync(file);
      const head = bytes.subarray(0, 4096);
      // A stray NUL in a comment or a string does not stop a compiler.
      if (head.includes(0) && !(this.policy.isSource(file) && isUtf8(head)))
        return (bytes[0] ?? 0) >= 0xfe ? "it is not UTF-8" : undefined;
      if (size > most) return `it is larger than ${most / 1024 / 1024} MB`;
      if (size > 65_536) bytes = readFileSync(file);
      if (this.policy.ignoresCase?.(file)) {
        this.#folded.add(file);
        bytes = Buffer.from(bytes.toString().toLowerCase());
      }
      this.#filters.set(file, buildFilter(bytes));
      return undefined;
    } catch (error) {
      return systemCode(error) === "ENOENT" ? undefined : messageOf(error);
    }
  }
}

function headOf(file: string): Buffer {
  const descriptor = openSync(file, "r");
  try {
    const head = Buffer.allocUnsafe(4096);
    return head.subarray(0, readSync(descriptor, head));
  } finally {
    closeSync(descriptor);
  }
}
