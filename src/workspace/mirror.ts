import {
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import { limits } from "../base/limits.js";
import { ancestors, isInside, realPath, rerooted } from "../base/paths.js";
import { statIfPresent } from "./stamp.js";
import type { FileEvent } from "./tree.js";
import type { Overlay, View } from "./view.js";
import type { Workspace } from "./workspace.js";

/**
 * A throw-away copy of a workspace with a draft really written into it. Open documents cannot show a server a
 * deletion, and many servers resolve imports on the disk alone; a server started here sees any draft as it is.
 * Sources are copied; what is ignored, installed or large is linked.
 */
export class Mirror {
  #shown: Overlay = new Map();
  /** The directories that hold a file of the project. */
  readonly #copied: Set<string>;

  constructor(
    private readonly workspace: Workspace,
    readonly root: string,
  ) {
    const files = [...workspace.tree.files.keys()].filter((file) => workspace.counts(file));
    this.#copied = new Set(files.flatMap((file) => [...ancestors(path.dirname(file))]));
    for (const [directory, { ignored }] of workspace.tree.directories) if (!ignored) this.#copied.add(directory);
    this.#copy(workspace.root);
  }

  toMirror(file: string): string {
    return rerooted(file, this.workspace.root, this.root);
  }

  fromMirror(file: string): string {
    return rerooted(file, this.root, this.workspace.root);
  }

  /** Makes the copy match `view`, and returns what that changed, under the workspace's own paths. */
  show(view: View): FileEvent[] {
    const files = [...new Set([...this.#shown.keys(), ...view.overlay.keys()])]
      .filter((file) => isInside(this.workspace.root, file) && this.#shown.get(file) !== view.overlay.get(file))
      .sort((a, b) => Number(view.find(a) !== null) - Number(view.find(b) !== null));
    this.#shown = view.overlay;
    return files.map((file) => {
      const [source, copy] = [view.find(file), this.toMirror(file)];
      const existed = statIfPresent(copy) !== undefined;
      this.#ownDirectory(path.dirname(file));
      rmSync(copy, { force: true, recursive: true });
      if (source) writeFileSync(copy, source.bytes);
      else this.#prune(path.dirname(copy));
      return { file, type: source ? (existed ? "changed" : "created") : "deleted" };
    });
  }

  #copy(directory: string): void {
    const { tree } = this.workspace;
    mkdirSync(this.toMirror(directory), { recursive: true });
    for (const name of tree.directories.get(directory)?.names ?? []) {
      const file = path.join(directory, name);
      const entry = tree.files.get(file);
      if (entry && entry.stamp.size <= (this.workspace.counts(file) ? limits.sourceBytes : limits.mentionBytes)) {
        copyFileSync(file, this.toMirror(file), constants.COPYFILE_FICLONE);
      } else if (this.#copied.has(file)) this.#copy(file);
      else if (tree.packages.get(file)?.listings.length !== 0) this.#link(file, tree.packages.get(file)?.listings);
    }
  }

  /** Package listings are linked entry by entry, as some entries lead back to the workspace's own packages. */
  #link(file: string, listings: readonly string[] = []): void {
    const stats = statIfPresent(file);
    if (!stats) return;
    if (listings.includes(file)) {
      mkdirSync(this.toMirror(file));
      for (const name of readdirSync(file)) this.#link(path.join(file, name), listings);
      return;
    }
    const real = realPath(file);
    if (stats.isDirectory())
      symlinkSync(this.#copied.has(real) ? this.toMirror(real) : real, this.toMirror(file), "junction");
    else if (process.platform !== "win32") symlinkSync(real, this.toMirror(file));
    else if (stats.size <= limits.sourceBytes) copyFileSync(real, this.toMirror(file));
  }

  /** Turns linked directories on the way to a write into real ones, so that no write reaches the project. */
  #ownDirectory(directory: string): void {
    if (directory === this.workspace.root) return;
    this.#ownDirectory(path.dirname(directory));
    const copy = this.toMirror(directory);
    const stats = lstatSync(copy, { throwIfNoEntry: false });
    if (stats?.isDirectory()) return;
    rmSync(copy, { force: true });
    if (stats?.isSymbolicLink() && statIfPresent(directory)?.isDirectory()) this.#link(directory, [directory]);
    else mkdirSync(copy);
  }

  #prune(directory: string): void {
    if (directory === this.root || readdirSync(directory).length > 0) return;
    rmSync(directory, { recursive: true });
    this.#prune(path.dirname(directory));
  }
}
