import fs from "node:fs";
import path from "node:path";
import { limits } from "../base/limits.js";
import { ancestors, displayPath, isInside, rerooted } from "../base/paths.js";
import type { Source } from "../workspace/source.js";
import type { FileEvent } from "../workspace/tree.js";
import type { View } from "../workspace/view.js";
import type { Workspace } from "../workspace/workspace.js";

export interface ReplicaRules {
  /** The files that the server and its build tool read. A directory with none is linked rather than copied. */
  reads: (file: string) => boolean;
  /** Matches the paths, from the workspace and with forward slashes, where they write. Those are the replica's own. */
  outputs: RegExp;
  /** For a server that counts a byte order mark as columns. */
  withoutBom?: boolean;
}

const BOM = Buffer.from("\uFEFF");

/** A draft's text, a copy of the project's file, a link to the project's entry, or a directory that holds more. */
type Entry = Source | "copy" | "link" | "directory";

/**
 * A copy of a workspace that a server lives in, and that follows the disk and each draft. What the server and its build
 * tool write stays out of the project, and a compiler that only reads the disk can judge a draft.
 */
export class Replica {
  /** Nothing until the first `show`, which takes over whatever an earlier process left. */
  #entries: Map<string, Entry> | undefined;
  #overlay: View["overlay"] | undefined;
  #generation = -1;

  constructor(
    private readonly workspace: Workspace,
    readonly root: string,
    private readonly rules: ReplicaRules,
  ) {}

  toMirror(file: string): string {
    return rerooted(file, this.workspace.root, this.root);
  }

  fromMirror(file: string): string {
    return rerooted(file, this.root, this.workspace.root);
  }

  /**
   * Makes the copy match a view, and returns what that changed. `changed` holds the files that changed on disk since
   * the last time; without it, all are compared. A file whose bytes are right is left alone, so builds stay warm.
   */
  show({ overlay }: View, changed?: Pick<Set<string>, "has">): FileEvent[] {
    const { generation } = this.workspace;
    const sameDraft = overlay === this.#overlay || (overlay.size === 0 && this.#overlay?.size === 0);
    if (changed && sameDraft && generation === this.#generation) return [];
    const [before, after] = [this.#entries ?? this.#found(this.workspace.root, new Map()), this.#wanted(overlay)];
    const events: FileEvent[] = [];
    for (const [file, was] of [...before].reverse()) {
      const now = after.get(file);
      if (now === was || (isFile(now) && isFile(was))) continue;
      fs.rmSync(this.toMirror(file), { recursive: true, force: true });
      before.delete(file);
      if (isFile(was)) events.push({ file, type: "deleted" });
    }
    for (const [file, now] of after) {
      const was = before.get(file);
      if (was === now && (now !== "copy" || changed?.has(file) === false)) continue;
      if (this.#put(file, now) && isFile(now)) events.push({ file, type: was ? "changed" : "created" });
    }
    [this.#entries, this.#overlay, this.#generation] = [after, overlay, generation];
    return events;
  }

  /** What the copy should hold, each directory before its contents. */
  #wanted(overlay: View["overlay"]): Map<string, Entry> {
    const { root, tree } = this.workspace;
    const drafted = [...overlay].filter(([file, source]) => source && isInside(root, file)).map(([file]) => file);
    const read = [...tree.files.keys()].filter((file) => !overlay.has(file) && this.rules.reads(file));
    const directories = new Set([root]);
    for (const file of [...read, ...drafted]) {
      for (const above of ancestors(path.dirname(file))) {
        if (directories.has(above)) break;
        directories.add(above);
      }
    }
    // A link to a directory would show the files that the draft removes from it.
    const emptied = new Set([...overlay.keys()].flatMap((file) => [...ancestors(path.dirname(file))]));
    const wanted = new Map<string, Entry>([...directories].sort().map((directory) => [directory, "directory"]));
    for (const directory of directories) {
      for (const name of tree.directories.get(directory)?.names ?? []) {
        const file = path.join(directory, name);
        if (directories.has(file) || overlay.has(file) || emptied.has(file) || this.#isOutput(file)) continue;
        const size = tree.files.get(file)?.stamp.size ?? Infinity;
        wanted.set(file, size <= limits.sourceBytes ? "copy" : "link");
      }
    }
    for (const file of drafted) wanted.set(file, overlay.get(file)!);
    return wanted;
  }

  #found(directory: string, entries: Map<string, Entry>): Map<string, Entry> {
    if (!fs.existsSync(this.toMirror(directory))) return entries;
    for (const entry of fs.readdirSync(this.toMirror(directory), { withFileTypes: true })) {
      const file = path.join(directory, entry.name);
      if (this.#isOutput(file)) continue;
      entries.set(file, entry.isDirectory() ? "directory" : entry.isFile() ? "copy" : "link");
      if (entry.isDirectory()) this.#found(file, entries);
    }
    return entries;
  }

  #isOutput(file: string): boolean {
    return this.rules.outputs.test(displayPath(this.workspace.root, file)) && !this.rules.reads(file);
  }

  /** Returns whether anything changed. */
  #put(file: string, entry: Entry): boolean {
    const copy = this.toMirror(file);
    if (entry === "directory") return fs.mkdirSync(copy, { recursive: true }) !== undefined;
    if (entry === "link") return link(file, copy);
    const whole = entry === "copy" ? bytesOf(file) : entry.bytes;
    const bytes = this.rules.withoutBom && whole?.subarray(0, 3).equals(BOM) ? whole.subarray(3) : whole;
    if (!bytes || bytesOf(copy)?.equals(bytes)) return false;
    fs.rmSync(copy, { recursive: true, force: true });
    fs.writeFileSync(copy, bytes, { mode: fs.statSync(file, { throwIfNoEntry: false })?.mode });
    return true;
  }
}

/** Windows links directories without privileges, and files only with them. */
export function link(target: string, place: string): boolean {
  const stats = fs.statSync(target, { throwIfNoEntry: false });
  if (!stats || fs.lstatSync(place, { throwIfNoEntry: false })) return false;
  if (stats.isDirectory() || process.platform !== "win32") fs.symlinkSync(target, place, "junction");
  else fs.copyFileSync(target, place);
  return true;
}

function isFile(entry: Entry | undefined): boolean {
  return entry === "copy" || typeof entry === "object";
}

function bytesOf(file: string): Buffer | undefined {
  try {
    return fs.readFileSync(file);
  } catch {
    // The next sweep reports a file that has gone, and the workspace reports one that cannot be read.
    return undefined;
  }
}
