import { lstatSync, readdirSync, readFileSync, type Stats } from "node:fs";
import path from "node:path";
import { systemCode } from "../base/errors.js";
import { limits } from "../base/limits.js";
import { isIgnored, withIgnoreFile, type IgnoreRules } from "./ignore-rules.js";
import { stampOf, statIfPresent, unchanged, type Stamp } from "./stamp.js";
import { Watchers } from "./watchers.js";

/** What a tree needs to know about languages, without knowing any. */
export interface TreePolicy {
  /**
   * For a directory of installed packages or of a tool's caches, the directories in it whose listings show an
   * install (none, for a cache). Nothing for an ordinary directory.
   */
  packageListings(directory: string, names: readonly string[]): string[] | undefined;
  isSource(file: string): boolean;
  /** Whether a word in this file is the same word in any case. */
  ignoresCase?(file: string): boolean;
}

export interface FileEvent {
  file: string;
  type: "created" | "changed" | "deleted";
  /** `file` is a directory of installed packages, and something in it was installed or removed. */
  packages?: boolean;
  /** It kept an old modification time, so whatever caches by that time has missed the change. */
  backdated?: boolean;
}

export interface TreeFile {
  stamp: Stamp;
  ignored: boolean;
}

interface Directory {
  names: Set<string>;
  rules: IgnoreRules;
  ignored: boolean;
}

const VERSION_CONTROL = new Set([".git", ".hg", ".svn", ".jj"]);

/** The files under a root and their stamps. A stat sweep is the truth; watchers only narrow where to look. */
export class Tree {
  readonly files = new Map<string, TreeFile>();
  readonly directories = new Map<string, Directory>();
  /** Links to files. No watcher on a link's directory sees its target change, so each is looked at every time. */
  readonly links = new Set<string>();
  /** Directories of installed packages, each with a summary of its listings. */
  readonly packages = new Map<string, { listings: string[]; summary: string }>();
  /** Other checkouts that lie under the root, each with whether it is a worktree and so a copy of the project. */
  readonly checkouts = new Map<string, boolean>();
  /** Directories that could not be listed. */
  readonly unreadable = new Set<string>();
  /** Whether there are more files than `limits.files`. */
  truncated = false;
  readonly #watchers: Watchers;
  #ignoredCount = 0;
  #rootInode: number | undefined;

  constructor(
    readonly root: string,
    private readonly options: { policy: TreePolicy; shallow: boolean; report: (event: FileEvent) => void },
  ) {
    this.#watchers = new Watchers(root);
  }

  async refresh(): Promise<void> {
    await this.#watchers.barrier();
    const touched = this.#watchers.take();
    const inode = statIfPresent(this.root)?.ino;
    // A watcher reports the removal of its own directory under that directory's name.
    const replaced = inode !== this.#rootInode || touched?.get(this.root)?.has(path.basename(this.root));
    this.#rootInode = inode;
    if (!touched || replaced) return this.#scan(this.root);
    for (const [directory, names] of touched) {
      const owner = [...this.packages].find(([, { listings }]) => listings.includes(directory))?.[0];
      if (owner !== undefined) this.#scan(owner);
      if (!this.directories.has(directory)) continue;
      const reshaped = [...names].some((name) => name === ".gitignore" || name === ".git");
      if (reshaped || this.#listingsOf(directory, [...names])) this.#scan(directory);
      else for (const name of names) this.visit(directory + path.sep + name);
    }
    for (const link of this.links) this.visit(link);
  }

  /** Brings one path, and all below it, up to date. */
  visit(file: string): void {
    const parent = this.directories.get(path.dirname(file));
    const name = path.basename(file);
    if (!parent || VERSION_CONTROL.has(name)) return;
    const own = lstatIfPresent(file);
    const stats = own?.isSymbolicLink() ? statIfPresent(file) : own;
    if (own) parent.names.add(name);
    else parent.names.delete(name);
    if (own?.isSymbolicLink() && !stats?.isDirectory()) this.links.add(file);
    else this.links.delete(file);

    if (stats?.isFile()) this.#record(file, stats, parent);
    else this.#forgetFile(file);
    if (own?.isDirectory() && !this.options.shallow) this.#scan(file);
    else this.#forgetDirectory(file);
  }

  close(): void {
    this.#watchers.close();
  }

  #scan(directory: string): void {
    const parent = this.directories.get(path.dirname(directory));
    const ignored = parent !== undefined && (parent.ignored || isIgnored(parent.rules, directory, true));
    if (this.#isFull(ignored) && !this.directories.has(directory) && !this.packages.has(directory)) return;
    // Watching comes before listing, so that nothing created in between is missed.
    this.#watchers.add(directory);
    const names = this.#list(directory, ignored);
    const listings = this.#listingsOf(directory, names);
    if (listings) return this.#summarise(directory, listings);
    if (parent && names.includes(".git") && this.#isSeparateCheckout(directory)) {
      this.#forgetDirectory(directory);
      this.checkouts.set(directory, isWorktree(directory));
      return;
    }
    this.checkouts.delete(directory);
    const inherited = parent?.rules ?? withIgnoreFile([], directory, path.join(".git", "info", "exclude"));
    const rules = names.includes(".gitignore") ? withIgnoreFile(inherited, directory, ".gitignore") : inherited;
    const all = new Set([...names, ...(this.directories.get(directory)?.names ?? [])]);
    this.directories.set(directory, { names: new Set(), rules, ignored });
    for (const name of all) this.visit(path.join(directory, name));
  }

  #listingsOf(directory: string, names: string[]): string[] | undefined {
    return directory === this.root ? undefined : this.options.policy.packageListings(directory, names);
  }

  #list(directory: string, quietly: boolean): string[] {
    this.unreadable.delete(directory);
    try {
      return readdirSync(directory);
    } catch (error) {
      if (!quietly && !["ENOENT", "ENOTDIR"].includes(systemCode(error) ?? "")) this.unreadable.add(directory);
      return [];
    }
  }

  /** A plain folder may hold several repositories; a repository never holds another's files. */
  #isSeparateCheckout(directory: string): boolean {
    const inRepository = statIfPresent(path.join(this.root, ".git")) !== undefined;
    return inRepository || statIfPresent(path.join(directory, ".git"))?.isFile() === true;
  }

  #summarise(directory: string, listings: string[]): void {
    const known = this.packages.get(directory);
    if (this.directories.has(directory)) this.#forgetDirectory(directory);
    const watched = [...new Set([directory, ...listings])];
    const parts = listings.flatMap((listing) => {
      this.#watchers.add(listing);
      // Caches live among the packages, and change without anything being installed.
      const names = this.#list(listing, true).filter((name) => !/^__.*__$|^\.(?!.*(lock|modules|state))/.test(name));
      return names.map((name) => `${name}:${lstatIfPresent(path.join(listing, name))?.ctimeMs}`);
    });
    const summary = parts.join("/");
    this.packages.set(directory, { listings: listings.length > 0 ? watched : [], summary });
    if (listings.length === 0) this.#watchers.remove(directory);
    if ((known?.summary ?? "") !== summary) this.options.report({ file: directory, type: "changed", packages: true });
  }

  #isFull(ignored: boolean): boolean {
    if (ignored) return this.#ignoredCount >= limits.ignoredFiles;
    const full = this.files.size - this.#ignoredCount >= limits.files;
    this.truncated ||= full;
    return full;
  }

  #record(file: string, stats: Stats, parent: Directory): void {
    const known = this.files.get(file);
    const ignored = parent.ignored || isIgnored(parent.rules, file, false);
    if (!known && this.#isFull(ignored)) return;
    const stamp = stampOf(file, stats);
    this.files.set(file, { stamp, ignored });
    this.#ignoredCount += Number(ignored) - Number(known?.ignored ?? false);
    if (!known) this.options.report({ file, type: "created" });
    else if (known.ignored !== ignored || !unchanged(file, known.stamp, stamp)) {
      const backdated = known.stamp.mtimeMs === stamp.mtimeMs && stamp.ctimeMs - stamp.mtimeMs > 1000;
      this.options.report({ file, type: "changed", backdated });
    }
  }

  #forgetFile(file: string): void {
    const known = this.files.get(file);
    if (!known) return;
    this.files.delete(file);
    this.#ignoredCount -= Number(known.ignored);
    this.options.report({ file, type: "deleted" });
  }

  #forgetDirectory(directory: string): void {
    const installed = this.packages.get(directory);
    for (const listing of installed?.listings ?? []) this.#watchers.remove(listing);
    if (installed?.summary) this.options.report({ file: directory, type: "deleted", packages: true });
    for (const name of this.directories.get(directory)?.names ?? []) {
      const child = path.join(directory, name);
      this.links.delete(child);
      this.#forgetFile(child);
      this.#forgetDirectory(child);
    }
    this.packages.delete(directory);
    this.directories.delete(directory);
    this.unreadable.delete(directory);
    this.checkouts.delete(directory);
    this.#watchers.remove(directory);
  }
}

function isWorktree(directory: string): boolean {
  const pointer = path.join(directory, ".git");
  return statIfPresent(pointer)?.isFile() === true && !/[\\/]modules[\\/]/.test(readFileSync(pointer, "utf8"));
}

function lstatIfPresent(file: string): Stats | undefined {
  try {
    return lstatSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
