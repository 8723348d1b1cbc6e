import { mapLimited, yieldIfDue } from "../base/async.js";
import { groupBy, uniqueBy } from "../base/collections.js";
import { LspError } from "../base/errors.js";
import { limits } from "../base/limits.js";
import { counted } from "../base/words.js";
import { ServerGone } from "../client/channel.js";
import type { Passing } from "../client/types.js";
import type { Server } from "../registry/server.js";
import type { Servers } from "../registry/servers.js";
import { failureGap, gapAt, type Gap } from "../workspace/gaps.js";
import { comparePlaces, placeKey, type Place } from "../workspace/source.js";
import type { Word } from "../workspace/syntax.js";
import { boundAlike, linkedAmong, linkedNames } from "./linked.js";
import { referencesFrom, resolveName } from "./navigate.js";
import { occurrencesOf } from "./occurrences.js";
import { isChecked, isLooseKey, offersSiblings, probe } from "./probe.js";
import { UnresolvedUses, type Reason } from "./unresolved.js";
import {
  couldBeUse,
  isDeadEnd,
  isImport,
  isQuotedName,
  pastImport,
  visibilityOf,
  type Visibility,
} from "./visibility.js";

export interface References {
  /** Sorted, and with the declarations among them. */
  references: Place[];
  declarations: Place[];
  /** Strings that spell the name, or a path that ends in it, and that the server reads as text, as reflection does. */
  quoted: Place[];
  /** Those of `references` that only a draft showed. No server leads from them, or renames them. */
  derived: Place[];
  gaps: Gap[];
}

const MANY_FILES = 16;

type Verdict = "reference" | "other" | Reason;

/**
 * Checks a server's references against the text. Every place that holds the name, or a name that it is imported
 * under, is either in the answer or is asked about: a definition that leads to the target makes it a reference.
 */
export class CrossCheck {
  readonly #found = new Map<string, Place>();
  readonly #asked = new Set<string>();
  readonly #unresolved = new UnresolvedUses(this.#found);
  /** The definitions of the places that lead to something else. */
  readonly #elsewhere = new Map<string, Place[]>();
  readonly #declared: Set<string>;
  readonly #gaps: Gap[] = [];
  /** The files that definitions have led to. */
  readonly #ledTo = new Set<string>();
  readonly #others = new Set<unknown>();
  #visibility: Promise<Visibility> | undefined;

  constructor(
    private readonly servers: Servers,
    private readonly server: Server,
    /** Where the references were asked for. */
    private readonly origin: Place,
    private readonly declarations: readonly Place[],
    references: readonly Place[],
  ) {
    this.#declared = new Set(declarations.map(placeKey));
    this.#add(references);
  }

  async run(): Promise<References> {
    const declarations = [...this.declarations];
    for (let joined = this.declarations; joined.length > 0; declarations.push(...joined)) {
      for (let uses = await this.#unexplained(); uses.length > 0; uses = await this.#unexplained()) {
        await this.#examine(this.#withinBudget(uses));
      }
      joined = await this.#joinLinked(declarations);
    }
    const derived = await this.#probeChecked();
    const { snapshot } = this.servers;
    const name = snapshot.textAt(this.declarations[0] ?? this.origin) || snapshot.textAt(this.origin);
    const gaps = [...this.#gaps, ...this.#unresolved.gaps(snapshot, this.server, name)];
    const quoted = this.#unresolved.open("quoted");
    return { references: [...this.#found.values()].sort(comparePlaces), declarations, quoted, derived, gaps };
  }

  /** Settles the places that the compiler checks without leading anywhere, and returns those that are references. */
  async #probeChecked(): Promise<Place[]> {
    const { servers, server, origin } = this;
    const { snapshot } = servers;
    const uses = this.#unresolved.open("checked");
    if (uses.length === 0) return [];
    // A shorthand property that holds a variable names a member too, which is another symbol.
    const isMember = (await this.#visibilityOf()) === "member";
    const naming = [...this.#found.values()].filter(
      (place) =>
        snapshot.owns(place.file) &&
        snapshot.textAt(place) === snapshot.textAt(this.declarations[0] ?? origin) &&
        (isMember || this.#declared.has(placeKey(place)) || isImport(snapshot, place)),
    );
    const shared = server.spec.servesAnyRoot;
    const follows = await probe(servers, naming, uses, (draft, { file }) =>
      shared ? draft.connect(server.slot) : draft.for(file),
    );
    uses.forEach((use, index) => {
      if (follows?.[index] !== false) return;
      if (isQuotedName(snapshot, use)) this.#unresolved.set(use, "quoted");
      else this.#unresolved.dismiss(use);
    });
    const derived = uses.filter((_, index) => follows?.[index]);
    this.#add(derived);
    return derived;
  }

  /** Takes in the declarations that belong with these, and the places that were dismissed for leading to them. */
  async #joinLinked(declarations: readonly Place[]): Promise<Place[]> {
    const { servers, server } = this;
    const namesakes = [...this.#elsewhere.values()].flat().filter((each) => !this.#declared.has(placeKey(each)));
    const others = uniqueBy(namesakes, placeKey);
    const linked = await linkedAmong(servers, server.language, declarations, others);
    if (server.language.symbols?.bindsLate)
      linked.push(...(await boundAlike(servers, [...this.#found.values()], others)));
    for (const each of linked) this.#declared.add(placeKey(each));
    this.#add(linked);
    const keys = new Set(linked.map(placeKey));
    for (const [use, definitions] of this.#elsewhere) {
      if (definitions.some((each) => keys.has(placeKey(each)))) this.#asked.delete(use);
    }
    return linked;
  }

  #add(places: readonly Place[]): void {
    for (const place of places) this.#found.set(placeKey(place), place);
  }

  async #unexplained(): Promise<Place[]> {
    const { servers, server } = this;
    const { snapshot } = servers;
    const names = new Set([this.origin, ...this.declarations].map((place) => snapshot.textAt(place)));
    for (const name of names) this.#followLinkedNames(name);
    const found = [...this.#found.values()].filter(({ file }) => snapshot.owns(file));
    const uses = await occurrencesOf(servers, server.language, names, found);
    const fresh = [...new Map(uses.map((use) => [placeKey(use), use]))]
      .filter(([key]) => !this.#found.has(key) && !this.#asked.has(key))
      .map(([, use]) => use);
    const home = this.declarations[0]?.file;
    const mayBeLocal = fresh.some(({ file }) => file !== home) && found.every(({ file }) => file === home);
    return mayBeLocal && (await this.#visibilityOf()) === "local" ? fresh.filter(({ file }) => file === home) : fresh;
  }

  /** Each of some linked names declares the symbol anew, so what was dismissed for leading there is asked again. */
  #followLinkedNames(name: string): void {
    const { snapshot } = this.servers;
    const holders = new Set([...this.#found.values()].map(({ file }) => file));
    // They make no difference in a file that the answer explains in full and that nothing else leads to.
    const matters = (file: string) => {
      const text = snapshot.parse(file);
      const isOpen = (word: Word) =>
        !this.#found.has(placeKey(text.placeOf(word))) && text.regionAt(word.start) === "code";
      return this.#ledTo.has(file) || text.occurrences(name).some(isOpen);
    };
    const files = name ? [...holders].filter((file) => snapshot.owns(file) && matters(file)) : [];
    for (const group of files.flatMap((file) => linkedNames(snapshot.parse(file), name))) {
      const keys = group.map(placeKey);
      if (!keys.some((key) => this.#found.has(key)) || keys.every((key) => this.#declared.has(key))) continue;
      this.#add(group);
      for (const key of keys) this.#declared.add(key);
      this.#asked.clear();
    }
  }

  #withinBudget(uses: Place[]): Place[] {
    const room = this.servers.bounded ? Math.max(0, limits.crossCheckPlaces - this.#asked.size) : uses.length;
    for (const use of uses) this.#asked.add(placeKey(use));
    const skipped = [...new Set(uses.slice(room).map(({ file }) => file))];
    const cause = (files: string, count: number) =>
      `The name is too common for a read to check everywhere; ${counted(count, "file")} went unchecked: ${files}.`;
    this.#gaps.push(...gapAt(skipped, "limit", cause, "A rename preview checks them all."));
    return uses.slice(0, room);
  }

  async #examine(uses: Place[]): Promise<void> {
    const { servers, server: own } = this;
    const shared = own.spec.servesAnyRoot;
    for (const [slot, group] of groupBy(uses, ({ file }) => (shared ? own.slot : servers.slotFor(file)))) {
      const server = slot === own.slot ? own : await this.#otherServer(group);
      if (!server) continue;
      const { documents } = server.client;
      const closed = [...new Set(group.map(({ file }) => file))].filter((file) => !documents.get(file));
      // Only a member has overrides, which the server lists for as long as their projects are loaded.
      const passing = closed.length > MANY_FILES && (await this.#visibilityOf()) === "global" ? "briefly" : true;
      let done = 0;
      const judge = async (use: Place) => {
        await yieldIfDue(servers.signal);
        servers.report(`Resolving \`${servers.snapshot.textAt(use)}\`: ${done++} of ${counted(group.length, "place")}`);
        return this.#judge(server, use, passing);
      };
      const verdicts = await mapLimited(group, judge, 32);
      // Opening a file may load a whole project, whose overrides and implementations no definition leads from.
      if (server === own && closed.some((file) => documents.get(file))) {
        this.#add(await referencesFrom(servers.snapshot, own, this.origin));
      }
      const confirmed = group.filter((_, index) => verdicts[index] === "reference");
      const unknownToServer = confirmed.find((use) => !this.#found.has(placeKey(use)));
      if (unknownToServer && server !== own) this.#add(await referencesFrom(servers.snapshot, server, unknownToServer));
      this.#add(confirmed);
      group.forEach((use, index) => {
        const verdict = verdicts[index];
        if (verdict && verdict !== "reference" && verdict !== "other") this.#unresolved.set(use, verdict);
      });
    }
  }

  async #otherServer(uses: Place[]): Promise<Server | undefined> {
    const { servers } = this;
    const slot = servers.slotFor(uses[0]!.file);
    const where = `The name also stands in the separate project ${servers.snapshot.show(slot.placement.root)}`;
    if (slot.state === "stopped" && servers.bounded && this.#others.add(slot).size > limits.crossCheckServers) {
      const cause = (places: string) =>
        `The name also stands in separate projects, whose servers were not started: ${places}.`;
      this.#gaps.push(...gapAt(uses, "limit", cause, "Run warmup on a file there, then ask again."));
      return undefined;
    }
    try {
      const server = await servers.connect(slot);
      this.#gaps.push(...server.gaps);
      return server;
    } catch (error) {
      if (!(error instanceof LspError) || error instanceof ServerGone || servers.signal.aborted) throw error;
      this.#gaps.push(failureGap(uses, `${where}, which could not be checked`, error));
      return undefined;
    }
  }

  async #judge(server: Server, use: Place, passing: Passing): Promise<Verdict> {
    const { servers } = this;
    const { snapshot } = servers;
    const isText = server.language.syntax.plainStrings && snapshot.regionAt(use) === "string";
    const nearest = isText ? [] : await resolveName(snapshot, server, use, passing);
    const definitions = await pastImport(snapshot, server, use, nearest);
    const [first] = definitions;
    for (const { file } of definitions) this.#ledTo.add(file);
    const isOurs = (place: Place) => this.#declared.has(placeKey(place));
    if (first && isOurs(first)) return "reference";
    if (first && definitions.some(isOurs) && (isImport(snapshot, first) || (await this.#visibilityOf()) === "member")) {
      return "reference";
    }
    if (first && this.#found.has(placeKey(first)) && isImport(snapshot, first)) return "reference";
    if (first && this.#isBuilt(first.file) && !this.#isBuilt(use.file)) return "built";
    const declared = this.declarations.find(({ file }) => snapshot.owns(file));
    if (declared && isLooseKey(snapshot, use, nearest) && (await this.#visibilityOf()) === "member") {
      if (await isChecked(snapshot, server, use)) return "checked";
      // A literal declares its keys, so this is a pattern that takes apart a value of unknown shape.
      if (!first) return "unresolved";
    }
    if (first && !isDeadEnd(snapshot, first)) {
      this.#elsewhere.set(placeKey(use), definitions);
      return "other";
    }
    if (isQuotedName(snapshot, use)) {
      const visibility = await this.#visibilityOf();
      if (visibility === "local") return "other";
      if (!declared || !(await isChecked(snapshot, server, use))) return "quoted";
      return visibility === "member" || (await offersSiblings(servers, server, use, declared)) ? "checked" : "quoted";
    }
    if (!(await couldBeUse(snapshot, server, use, this.declarations, () => this.#visibilityOf()))) return "other";
    const isMember = declared && (await this.#visibilityOf()) === "member";
    return isMember && (await isChecked(snapshot, server, use)) ? "checked" : "unresolved";
  }

  #isBuilt(file: string): boolean {
    const { modules } = this.server.language;
    return this.declarations.some((each) => modules?.isBuiltFrom?.(this.servers.snapshot.view, file, each.file));
  }

  #visibilityOf(): Promise<Visibility> {
    return (this.#visibility ??= visibilityOf(this.servers, this.server, this.declarations[0]));
  }
}
