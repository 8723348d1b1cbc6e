import fs from "node:fs";
import path from "node:path";
import { systemCode } from "../base/errors.js";
import { displayPath } from "../base/paths.js";
import { processAlive } from "../base/process.js";
import { Replica, type ReplicaRules } from "../client/replica.js";
import type { Start } from "./types.js";

/** Where a server that must not work in the project works instead. */
export interface Site {
  /** The project's root there. */
  directory: string;
  /** A directory that no other process uses, for builds and indexes. */
  store: string;
  /** Nothing, if the server was given a throw-away directory already. */
  replica?: Replica;
  /** A file's path there. */
  pathOf: (file: string) => string;
}

/** With `kept`, the site outlives the server, so that the next one finds its build or index warm. */
export function siteOf(start: Start, rules: ReplicaRules, { kept }: { kept: boolean }): Site {
  const { root, directory, scratch, view } = start;
  const { workspace } = view;
  if (directory !== root) {
    const pathOf = (file: string) => (workspace.shallow ? file : path.join(directory, path.relative(root, file)));
    // A mirror links to what the project ignores, and a build would write through those links.
    for (const each of workspace.shallow ? [] : workspace.tree.directories.keys()) {
      const isLink = () => fs.lstatSync(pathOf(each), { throwIfNoEntry: false })?.isSymbolicLink();
      if (rules.outputs.test(displayPath(workspace.root, each)) && isLink()) fs.unlinkSync(pathOf(each));
    }
    return { directory, store: scratch, pathOf };
  }
  const store = kept ? claim(start) : scratch;
  // The copy lies as deep as the project does, so that a path which leads out of it stays in the store.
  const depth = process.platform === "win32" ? path.basename(workspace.root) : workspace.root;
  const replica = new Replica(workspace, path.join(store, "copy", depth), rules);
  replica.show(view);
  return { directory: replica.toMirror(root), store, replica, pathOf: (file) => replica.toMirror(file) };
}

/**
 * A directory in the cache for this server alone. Its `owner-` file is named after the server's scratch directory, so
 * the claim lapses when that does, and of two processes that rename the file only one succeeds.
 */
function claim({ cache, scratch }: Start): string {
  const mine = `owner-${path.basename(scratch)}`;
  const isLive = (name: string) => processAlive(Number.parseInt(name)) && fs.existsSync(path.join(scratch, "..", name));
  for (let number = 0; ; number++) {
    const store = path.join(cache, String(number));
    try {
      if (fs.existsSync(store)) {
        const owner = fs.readdirSync(store).find((name) => name.startsWith("owner-"));
        if (!owner || isLive(owner.slice("owner-".length))) continue;
        fs.renameSync(path.join(store, owner), path.join(store, mine));
      } else {
        fs.mkdirSync(store);
        fs.writeFileSync(path.join(store, mine), "");
      }
      return store;
    } catch (error) {
      if (!["EEXIST", "ENOENT"].includes(systemCode(error) ?? "") || !fs.existsSync(cache)) throw error;
    }
  }
}
