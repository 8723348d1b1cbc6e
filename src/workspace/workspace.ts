import { readFileSync } from "node:fs";
import { LRUCache } from "lru-cache";
import { LspError, messageOf, systemCode } from "../base/errors.js";
import { limits } from "../base/limits.js";
import { displayPath, isInside, realPath } from "../base/paths.js";
import { listed } from "../base/words.js";
import { ReadWriteLock } from "./lock.js";
import { Source } from "./source.js";
import { stampOf, statIfPresent, unchanged, type Stamp } from "./stamp.js";
import { Tree, type FileEvent, type TreePolicy } from "./tree.js";
import { WordIndex } from "./word-index.js";

/** The disk under one directory, as of the last `catchUp`: its files, their text and their words. */
export class Workspace {
  /** Keeps a draft from other callers. There is one per workspace, because locks per server would deadlock. */
  readonly lock = new ReadWriteLock();
  /** Held by work that starts servers for itself, so that their memory does not add up. */
  readonly trials = new ReadWriteLock();
  readonly tree: Tree;
  readonly words: WordIndex;
  /** Goes up with every change seen. */
  generation = 0;
  readonly #listeners = new Set<(event: FileEvent) => void>();
  readonly #sources = new LRUCache<string, Source>({
    maxSize: 8_000_000,
    sizeCalculation: (source) => source.text.length + 500,
  });
  /** Files beyond the tree that were read lately, such as a dependency's sources. */
  readonly #strays = new LRUCache<string, Stamp>({ max: 64, dispose: (_stamp, file) => this.#sources.delete(file) });

  constructor(
    readonly root: string,
    policy: TreePolicy,
    /** The directory is one that must never be indexed, such as a home directory: only its own files count. */
    readonly shallow = false,
  ) {
    this.tree = new Tree(root, { policy, shallow, report: (event) => this.#changed(event) });
    this.words = new WordIndex(this.tree, policy);
  }

  async catchUp(): Promise<void> {
    await this.tree.refresh();
    this.recheck([...this.#strays.keys()]);
  }

  /** Looks at some files again, without waiting for the watchers. */
  recheck(files: Iterable<string>): void {
    for (const file of files) {
      const old = this.#strays.peek(file);
      if (!old) {
        this.tree.visit(file);
        continue;
      }
      const stats = statIfPresent(file);
      if (stats && unchanged(file, old, stampOf(file, stats))) continue;
      this.#strays.delete(file);
      this.#changed({ file, type: stats ? "changed" : "deleted" });
    }
  }

  subscribe(listener: (event: FileEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** A file's text, or null if there is no such file. */
  read(file: string): Source | null {
    const cached = this.#sources.get(file);
    if (cached) return cached;
    const stats = statIfPresent(file);
    if (!stats?.isFile()) return null;
    if (stats.size > limits.sourceBytes) {
      throw new LspError("limit_exceeded", {
        message: `${file} is ${Math.ceil(stats.size / 1024 / 1024)} MB, above the limit of ${limits.sourceBytes / 1024 / 1024} MB for one file.`,
        remedy: "Split the file, or add it to .gitignore if it is generated.",
      });
    }
    try {
      if (!this.tree.files.has(file)) this.#strays.set(file, stampOf(file, stats));
      const source = Source.fromBytes(file, readFileSync(file));
      this.#sources.set(file, source);
      return source;
    } catch (cause) {
      if (systemCode(cause) === "ENOENT") return null;
      const message = `${file} cannot be read: ${messageOf(cause)}.`;
      throw new LspError("invalid_input", { message, remedy: "Check the file's permissions.", cause });
    }
  }

  /** Every path in the tree that leads to the same bytes as `file`, itself included. */
  aliasesOf(file: string): string[] {
    if (this.tree.links.size === 0) return [file];
    const real = realPath(file);
    const links = [...this.tree.links].filter((link) => this.tree.files.has(link) && realPath(link) === real);
    return [...new Set([file, ...links, ...(this.tree.files.has(real) ? [real] : [])])];
  }

  /** Whether a file is in a worktree nested under the root. Servers wander into those, and take them for the project. */
  inOtherWorktree(file: string): boolean {
    return [...this.tree.checkouts].some(([directory, isWorktree]) => isWorktree && isInside(directory, file));
  }

  /** Why a search of this workspace, for files that `relevant` accepts, may miss something. */
  blindSpots(relevant: (file: string) => boolean): string[] {
    const show = (file: string) => displayPath(this.root, file);
    const spots = [...this.words.unsearched()]
      .filter(([file]) => relevant(file))
      .map(([file, reason]) => `${show(file)} was not searched: ${reason}. Fix that, or add it to .gitignore.`);
    if (this.shallow) {
      spots.push(`The folders under ${this.root} are never indexed. Move the file into a project folder of its own.`);
    }
    if (this.tree.truncated) {
      spots.push(`Only the first ${limits.files} files under ${this.root} were searched. Add the rest to .gitignore.`);
    }
    if (this.tree.unreadable.size > 0) {
      const names = listed([...this.tree.unreadable].map(show));
      spots.push(`These folders could not be listed: ${names}. Fix their permissions, or add them to .gitignore.`);
    }
    return spots;
  }

  close(): void {
    this.tree.close();
  }

  #changed(event: FileEvent): void {
    this.generation += 1;
    this.#strays.delete(event.file);
    this.#sources.delete(event.file);
    if (!event.packages) this.words.invalidate(event.file);
    for (const listener of this.#listeners) listener(event);
  }
}
