import { LRUCache } from "lru-cache";
import type { Caller } from "../base/caller.js";
import { remember } from "../base/collections.js";
import type { Language } from "../languages/types.js";
import { Workspace } from "../workspace/workspace.js";
import { treePolicy, type Catalog } from "./catalog.js";
import { chooseServer } from "./choice.js";
import { isUnindexable, markedRoot, repositoryOf } from "./roots.js";
import { projectOf, Slot } from "./slot.js";

/** What the registry worked out about a workspace, good until something in it changes. */
interface Memo {
  generation: number;
  roots: Map<string, string>;
  slots: WeakMap<Caller, Map<string, Slot>>;
  catalog: Catalog;
}

/** The workspaces and servers of one toolkit or daemon: one server per language, root and way of launching it. */
export class Registry {
  readonly #workspaces = new Map<string, Workspace>();
  readonly #slots = new Map<string, Slot>();
  readonly #memos = new WeakMap<Workspace, Memo>();
  /** Sources beyond a project that its server pointed to. The same server answers about them. */
  readonly pointedTo = new LRUCache<string, { workspace: string; root: string; language: string }>({ max: 5000 });

  get slots(): Slot[] {
    return [...this.#slots.values()];
  }

  workspace(directory: string): Workspace {
    return remember(this.#workspaces, directory, () => new Workspace(directory, treePolicy, isUnindexable(directory)));
  }

  /** The root of a language's project for a directory of the workspace. */
  rootOf(workspace: Workspace, catalog: Catalog, language: Language, directory: string): string {
    return remember(this.#memoOf(workspace, catalog).roots, `${language.id}:${directory}`, () => {
      return markedRoot(language, directory, workspace.root) ?? repositoryOf(directory) ?? workspace.root;
    });
  }

  slot(caller: Caller, catalog: Catalog, workspace: Workspace, language: Language, root: string): Slot {
    const known = remember(this.#memoOf(workspace, catalog).slots, caller, () => new Map());
    return remember(known, `${language.id}:${root}`, () => {
      const choice = chooseServer(language, catalog, caller, projectOf(caller, root, workspace));
      const picksToolchain = (name: string) => name.toUpperCase() === "PATH" || language.environment?.test(name);
      const toolchain = Object.entries(caller.env).filter(([name]) => picksToolchain(name));
      const launch = [choice.spec.name, choice.command, choice.args, choice.config, caller.untrusted, caller.home];
      const key = JSON.stringify([language.id, root, workspace.root, launch, toolchain.sort()]);
      return remember(this.#slots, key, () => new Slot({ language, root, workspace, choice }));
    });
  }

  /** Stops the servers that no call is using and that `select` picks, and forgets workspaces that have none left. */
  async release(select: (slot: Slot) => boolean): Promise<void> {
    const leaving = [...this.#slots].filter(([, slot]) => slot.users.size === 0 && select(slot));
    for (const [key, slot] of leaving) {
      this.#slots.delete(key);
      this.#memos.delete(slot.placement.workspace);
    }
    for (const [directory, workspace] of this.#workspaces) {
      if (!workspace.lock.idle || this.slots.some((slot) => slot.placement.workspace === workspace)) continue;
      workspace.close();
      this.#workspaces.delete(directory);
    }
    await Promise.all(leaving.map(([, slot]) => slot.stop()));
  }

  async close(): Promise<void> {
    const { slots } = this;
    for (const workspace of this.#workspaces.values()) workspace.close();
    this.#workspaces.clear();
    this.#slots.clear();
    await Promise.all(slots.map((slot) => slot.stop()));
  }

  #memoOf(workspace: Workspace, catalog: Catalog): Memo {
    const known = this.#memos.get(workspace);
    if (known?.generation === workspace.generation && known.catalog === catalog) return known;
    const memo = { generation: workspace.generation, catalog, roots: new Map(), slots: new WeakMap() };
    this.#memos.set(workspace, memo);
    return memo;
  }
}
