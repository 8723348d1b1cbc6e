import path from "node:path";
import type { Caller } from "../base/caller.js";
import { remember } from "../base/collections.js";
import type { Progress } from "../base/environment.js";
import { LspError } from "../base/errors.js";
import { limits } from "../base/limits.js";
import { displayPath, isInside } from "../base/paths.js";
import { ServerGone } from "../client/channel.js";
import type { Client } from "../client/client.js";
import { Session } from "../client/session.js";
import type { Feature, Language } from "../languages/types.js";
import { Mirror } from "../workspace/mirror.js";
import type { Place } from "../workspace/source.js";
import { scan, type Region, type Scan } from "../workspace/syntax.js";
import type { View } from "../workspace/view.js";
import { dependsOn, type Catalog } from "./catalog.js";
import type { Registry } from "./registry.js";
import type { Scope } from "./scope.js";
import { Slot } from "./slot.js";
import { removeDirectory, scratchDirectory } from "./storage.js";

/** What stays the same throughout one call. */
export interface Setting {
  caller: Caller;
  catalog: Catalog;
  registry: Registry;
  scope: Scope;
  signal: AbortSignal;
  progress: Progress;
  /** Must resolve before the disk is written. */
  beforeWrite: () => Promise<void>;
  /** The servers that the call is using. */
  slots: Set<Slot>;
  /** For each server that could not be shown a draft, its double. They end with the call. */
  doubles: Map<Slot, Slot>;
  /** Every server is a double. See `Call.apart`. */
  isApart: boolean;
  /** How many drafts were shown apart. */
  trials: number;
}

/** What a call has to say about its own answer. */
export class Notes {
  readonly warnings = new Set<string>();
  /** The warnings that make the answer incomplete. */
  readonly gaps = new Set<string>();

  warn(message: string): void {
    this.warnings.add(message);
  }

  incomplete(message: string): void {
    this.warnings.add(message);
    this.gaps.add(message);
  }
}

/** A session, with the language and the slot that it belongs to. */
export class Server extends Session {
  constructor(
    client: Client,
    call: Call,
    readonly slot: Slot,
  ) {
    super(client, call.view, call.signal);
  }

  get language(): Language {
    return this.slot.placement.language;
  }

  get name(): string {
    return this.client.launch.name;
  }

  /** Why this server's answers across files may be partial. */
  get caveats(): string[] {
    return [...this.slot.caveats, ...(this.client.driver.caveats?.() ?? [])];
  }

  /** "This server cannot do that" and "there are none" are different answers. */
  require(feature: Feature): this {
    if (this.slot.supports(feature)) return this;
    const others = this.language.servers.filter((spec) => spec.name !== this.name && spec.features.includes(feature));
    const instead = others.map(({ name }) => ` ${name} can: choose it with \`--server ${this.language.id}=${name}\`.`);
    throw new LspError("unsupported_action", {
      message: `${this.name}, the ${this.language.title} server, does not support ${feature.replace(/[A-Z]/g, " $&").toLowerCase()}.`,
      remedy: `The status action lists what it can do.${instead.join("")}`,
    });
  }
}

const RESTARTS = 2;

/** One call's context: who asked, the view that it reads through, and its way to the servers. */
export class Call {
  constructor(
    readonly setting: Setting,
    readonly view: View,
    readonly notes: Notes,
    /** Whether slow checks may be cut short, with a warning. They may for a read, and never for a write. */
    readonly bounded: boolean,
  ) {}

  get caller(): Caller {
    return this.setting.caller;
  }

  get catalog(): Catalog {
    return this.setting.catalog;
  }

  get root(): string {
    return this.setting.scope.root;
  }

  get signal(): AbortSignal {
    return this.setting.signal;
  }

  /** The same call, looking at another view or taking its notes apart. */
  on(view: View, notes = this.notes): Call {
    return new Call(this.setting, view, notes, this.bounded);
  }

  /**
   * Does some work on a draft with servers that are started for it, so that the usual ones stay warm and other calls go
   * on. A read that has had its share of these gets nothing.
   */
  async apart<T>(draft: View, work: (call: Call) => Promise<T>): Promise<T | undefined> {
    if (this.bounded && ++this.setting.trials > limits.trials) return undefined;
    const setting = { ...this.setting, doubles: new Map<Slot, Slot>(), isApart: true };
    const run = () => work(new Call(setting, draft, this.notes, this.bounded)).finally(() => endDoubles(setting));
    return this.setting.isApart ? run() : draft.workspace.trials.hold(true, this.signal, run);
  }

  /** A path, or a place, as text shows it. */
  show(what: string | Pick<Place, "file" | "start">): string {
    if (typeof what === "string") return displayPath(this.root, what);
    return `${this.show(what.file)}:${what.start.line + 1}:${what.start.character + 1}`;
  }

  scan(file: string): Scan {
    return scan(this.view.read(file), this.catalog.languageOf(file)?.syntax ?? PLAIN);
  }

  regionAt({ file, start }: Place): Region {
    const text = this.scan(file);
    return text.regionAt(text.source.offsetAt(start));
  }

  /** Whether a file is the project's own, rather than a dependency's or the standard library's. */
  owns(file: string): boolean {
    return this.view.workspace.tree.files.has(file) || this.view.overlay.has(file);
  }

  /** The slot of the server for a file. Nothing is started. */
  slotFor(file: string): Slot {
    const { registry, catalog, caller, scope } = this.setting;
    const { workspace } = this.view;
    const pointer = this.owns(file) ? undefined : scope.acquaintance.pointedTo.get(file);
    const language = catalog.languageOf(file) ?? (pointer ? catalog.named(pointer.language) : catalog.require(file));
    const packages = this.owns(file)
      ? undefined
      : [...workspace.tree.packages.keys()].find((each) => isInside(each, file));
    const directory = isInside(workspace.root, file) ? path.dirname(packages ?? file) : workspace.root;
    const root =
      pointer?.workspace === workspace.root ? pointer.root : registry.rootOf(workspace, catalog, language, directory);
    return registry.slot(caller, catalog, workspace, language, root);
  }

  /** The server for a file, ready and up to date with this call's view. */
  server(file: string): Promise<Server> {
    return this.connect(this.slotFor(file));
  }

  async connect(slot: Slot): Promise<Server> {
    const { caller, catalog, signal, slots, progress } = this.setting;
    const chosen = !this.setting.isApart && this.#canShow(slot) ? slot : this.#double(slot);
    for (const each of [slot, chosen]) slots.add(each);
    chosen.users.add(progress);
    this.setting.scope.acquaintance.slots.add(slot);
    const server = new Server(await chosen.acquire(caller, catalog, signal), this, slot);
    await server.prepare();
    return server;
  }

  /** Notes the sources beyond the project that an answer points to, so that they can be asked about next. */
  remember(server: Server, places: readonly Place[]): void {
    const { root, workspace, language } = server.slot.placement;
    for (const { file } of places) {
      if (this.owns(file)) continue;
      this.setting.scope.acquaintance.pointedTo.set(file, { root, workspace: workspace.root, language: language.id });
    }
  }

  /** Does some work that changes nothing, again if a server dies under it. */
  static async surviving<T>(work: () => Promise<T>): Promise<T> {
    for (let restarts = 0; ; restarts++) {
      try {
        return await work();
      } catch (error) {
        if (!(error instanceof ServerGone)) throw error;
        if (restarts < RESTARTS) continue;
        const message = `The server died ${RESTARTS + 1} times during this call. ${error.message}`;
        throw new LspError("server_failed", { message, remedy: error.remedy, cause: error });
      }
    }
  }

  /** Whether open documents can show a server this call's draft. */
  #canShow(slot: Slot): boolean {
    const { overlay } = this.view;
    if (overlay.size === 0 || this.view.workspace.shallow) return true;
    const { language, choice } = slot.placement;
    return [...overlay].every(([file, source]) => {
      if (this.catalog.languageOf(file)?.id !== language.id) return !dependsOn(language, file);
      const isNew = !this.view.disk.find(file);
      const drafts = choice.spec.drafts ?? "edits";
      if (drafts === "everything") return true;
      return source !== null && drafts !== "nothing" && (!isNew || drafts === "edits and new files");
    });
  }

  #double(slot: Slot): Slot {
    return remember(this.setting.doubles, slot, () => {
      if (this.#canShow(slot)) return new Slot(slot.placement);
      const { workspace } = this.view;
      const mirror = new Mirror(
        workspace,
        path.join(scratchDirectory(this.caller.home), path.basename(workspace.root)),
      );
      mirror.show(this.view);
      return new Slot({ ...slot.placement, mirror });
    });
  }
}

/** Lets go of a call's servers, and removes its mirrors. */
export async function finishCall(setting: Setting): Promise<void> {
  for (const slot of setting.slots) {
    slot.users.delete(setting.progress);
    slot.lastUsed = Date.now();
  }
  await endDoubles(setting);
}

async function endDoubles({ doubles }: Setting): Promise<void> {
  for (const double of doubles.values()) {
    double.client?.channel.kill();
    await double.stop();
    if (double.placement.mirror) removeDirectory(path.dirname(double.placement.mirror.root));
  }
}

const PLAIN = {};
