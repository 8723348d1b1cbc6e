import { mapLimited } from "../base/async.js";
import { groupBy, uniqueBy } from "../base/collections.js";
import { LspError } from "../base/errors.js";
import { limits } from "../base/limits.js";
import { counted, listed } from "../base/words.js";
import { ServerGone } from "../client/channel.js";
import type { Call, Server } from "../registry/call.js";
import { comparePlaces, placeKey, type Place } from "../workspace/source.js";
import { Doubts, type Doubt } from "./doubts.js";
import { kinAmong } from "./kin.js";
import { referencesFrom, resolveName, spelling } from "./navigate.js";
import { couldBeUse, isDeadEnd, isImport, isQuotedName, pastImport, reachOf, type Reach } from "./reach.js";
import { sitesOf } from "./sites.js";
import { isChecked, isLooseKey, offersSiblings, trial } from "./trial.js";

export interface References {
  /** Sorted, and with the declarations among them. */
  references: Place[];
  declarations: Place[];
  /** Strings that spell the name, or a path that ends in it, and that the server reads as text, as reflection does. */
  quoted: Place[];
  /** Those of `references` that only a draft showed. No server leads from them, or renames them. */
  derived: Place[];
}

type Verdict = "reference" | "other" | Doubt;

/**
 * Checks a server's references against the text. Every place that holds the name, or a name that it is imported
 * under, is either in the answer or is asked about: a definition that leads to the target makes it a reference.
 */
export class CrossCheck {
  readonly #found = new Map<string, Place>();
  readonly #asked = new Set<string>();
  readonly #doubts = new Doubts(this.#found);
  /** The definitions of the places that lead to something else. */
  readonly #elsewhere = new Map<string, Place[]>();
  readonly #declared: Set<string>;
  readonly #others = new Set<unknown>();
  #reach: Promise<Reach> | undefined;

  constructor(
    private readonly call: Call,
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
      for (let sites = await this.#unexplained(); sites.length > 0; sites = await this.#unexplained()) {
        await this.#examine(this.#withinBudget(sites));
      }
      joined = await this.#joinKin(declarations);
    }
    const derived = await this.#tryChecked();
    this.#doubts.report(this.call, this.server.name);
    const quoted = this.#doubts.open("quoted");
    return { references: [...this.#found.values()].sort(comparePlaces), declarations, quoted, derived };
  }

  /** Settles the places that the compiler checks without leading anywhere, and returns those that are references. */
  async #tryChecked(): Promise<Place[]> {
    const { call, server, origin } = this;
    const sites = this.#doubts.open("checked");
    if (sites.length === 0) return [];
    // A shorthand property that holds a variable names a member too, which is another symbol.
    const isMember = (await this.#reachOf()) === "member";
    const naming = [...this.#found.values()].filter(
      (place) =>
        call.owns(place.file) &&
        spelling(call, place) === spelling(call, this.declarations[0] ?? origin) &&
        (isMember || this.#declared.has(placeKey(place)) || isImport(call, place)),
    );
    const shared = server.slot.placement.choice.spec.servesAnyRoot;
    const follows = await trial(call, naming, sites, (draft, { file }) =>
      shared ? draft.connect(server.slot) : draft.server(file),
    );
    sites.forEach((site, index) => {
      if (follows?.[index] !== false) return;
      if (isQuotedName(call, site)) this.#doubts.set(site, "quoted");
      else this.#doubts.dismiss(site);
    });
    const derived = sites.filter((_, index) => follows?.[index]);
    this.#add(derived);
    return derived;
  }

  /** Takes in the declarations that belong with these, and the places that were dismissed for leading to them. */
  async #joinKin(declarations: readonly Place[]): Promise<Place[]> {
    const { call, server } = this;
    const namesakes = [...this.#elsewhere.values()].flat().filter((each) => !this.#declared.has(placeKey(each)));
    const kin = await kinAmong(call, server.language, declarations, uniqueBy(namesakes, placeKey));
    for (const each of kin) this.#declared.add(placeKey(each));
    this.#add(kin);
    for (const [site, definitions] of this.#elsewhere) {
      if (definitions.some((each) => kin.some((one) => placeKey(one) === placeKey(each)))) this.#asked.delete(site);
    }
    return kin;
  }

  #add(places: readonly Place[]): void {
    for (const place of places) this.#found.set(placeKey(place), place);
  }

  async #unexplained(): Promise<Place[]> {
    const { call, server } = this;
    const names = new Set([this.origin, ...this.declarations].map((place) => spelling(call, place)));
    for (const name of names) this.#followHandovers(name);
    const found = [...this.#found.values()].filter(({ file }) => call.owns(file));
    const sites = sitesOf(call, server.language, names, found);
    const fresh = [...new Map(sites.map((site) => [placeKey(site), site]))]
      .filter(([key]) => !this.#found.has(key) && !this.#asked.has(key))
      .map(([, site]) => site);
    const home = this.declarations[0]?.file;
    const mayBeLocal = fresh.some(({ file }) => file !== home) && found.every(({ file }) => file === home);
    return mayBeLocal && (await this.#reachOf()) === "local" ? fresh.filter(({ file }) => file === home) : fresh;
  }

  /** Each side of a handover declares the symbol anew, so what was dismissed for leading there is asked again. */
  #followHandovers(name: string): void {
    if (!name || !this.server.language.syntax.handovers) return;
    const files = new Set([...this.#found.values()].map(({ file }) => file).filter((file) => this.call.owns(file)));
    for (const group of [...files].flatMap((file) => this.call.scan(file).handovers(name))) {
      const keys = group.map(placeKey);
      if (!keys.some((key) => this.#found.has(key)) || keys.every((key) => this.#declared.has(key))) continue;
      this.#add(group);
      for (const key of keys) this.#declared.add(key);
      this.#asked.clear();
    }
  }

  #withinBudget(sites: Place[]): Place[] {
    const room = this.call.bounded ? Math.max(0, limits.crossCheckSites - this.#asked.size) : sites.length;
    for (const site of sites) this.#asked.add(placeKey(site));
    const skipped = [...new Set(sites.slice(room).map(({ file }) => this.call.show(file)))];
    if (skipped.length > 0) {
      this.call.notes.incomplete(
        `The name is too common for a read to check everywhere; ${counted(skipped.length, "file")} went unchecked: ${listed(skipped, 3)}. A rename preview checks them all.`,
      );
    }
    return sites.slice(0, room);
  }

  async #examine(sites: Place[]): Promise<void> {
    const { call, server: own } = this;
    const shared = own.slot.placement.choice.spec.servesAnyRoot;
    for (const [slot, group] of groupBy(sites, ({ file }) => (shared ? own.slot : call.slotFor(file)))) {
      const server = slot === own.slot ? own : await this.#otherServer(group);
      if (!server) continue;
      const { documents } = server.client;
      const closed = [...new Set(group.map(({ file }) => file))].filter((file) => !documents.get(file));
      const verdicts = await mapLimited(group, (site) => this.#judge(server, site), 32);
      // Opening a file may load a whole project, whose overrides and implementations no definition leads from.
      if (server === own && closed.some((file) => documents.get(file))) {
        this.#add(await referencesFrom(call, own, this.origin));
      }
      const confirmed = group.filter((_, index) => verdicts[index] === "reference");
      const unknownToServer = confirmed.find((site) => !this.#found.has(placeKey(site)));
      if (unknownToServer && server !== own) this.#add(await referencesFrom(call, server, unknownToServer));
      this.#add(confirmed);
      group.forEach((site, index) => {
        const verdict = verdicts[index];
        if (verdict && verdict !== "reference" && verdict !== "other") this.#doubts.set(site, verdict);
      });
    }
  }

  async #otherServer(sites: Place[]): Promise<Server | undefined> {
    const { call } = this;
    const slot = call.slotFor(sites[0]!.file);
    const where = `The name also stands in the separate project ${call.show(slot.placement.root)}`;
    if (slot.state === "stopped" && call.bounded && this.#others.add(slot).size > limits.crossCheckServers) {
      call.notes.incomplete(`${where}, whose server was not started. Run warmup on a file there, then ask again.`);
      return undefined;
    }
    try {
      const server = await call.connect(slot);
      for (const caveat of server.caveats) call.notes.incomplete(caveat);
      return server;
    } catch (error) {
      if (!(error instanceof LspError) || error instanceof ServerGone || call.signal.aborted) throw error;
      call.notes.incomplete(`${where}, which could not be checked: ${error.message} ${error.remedy}`);
      return undefined;
    }
  }

  async #judge(server: Server, site: Place): Promise<Verdict> {
    const { call } = this;
    const nearest = await resolveName(call, server, site);
    const definitions = await pastImport(call, server, site, nearest);
    const [first] = definitions;
    const isOurs = (place: Place) => this.#declared.has(placeKey(place));
    if (first && isOurs(first)) return "reference";
    if (first && definitions.some(isOurs) && (isImport(call, first) || (await this.#reachOf()) === "member")) {
      return "reference";
    }
    if (first && this.#found.has(placeKey(first)) && isImport(call, first)) return "reference";
    if (first && this.#isBuilt(first.file) && !this.#isBuilt(site.file)) return "built";
    const declared = this.declarations.find(({ file }) => call.owns(file));
    if (declared && isLooseKey(call, site, nearest) && (await this.#reachOf()) === "member") {
      if (await isChecked(call, server, site)) return "checked";
      // A literal declares its keys, so this is a pattern that takes apart a value of unknown shape.
      if (!first) return "unresolved";
    }
    if (first && !isDeadEnd(call, first)) {
      this.#elsewhere.set(placeKey(site), definitions);
      return "other";
    }
    if (isQuotedName(call, site)) {
      const reach = await this.#reachOf();
      if (reach === "local") return "other";
      if (!declared || !(await isChecked(call, server, site))) return "quoted";
      return reach === "member" || (await offersSiblings(call, server, site, declared)) ? "checked" : "quoted";
    }
    if (!(await couldBeUse(call, server, site, this.declarations, () => this.#reachOf()))) return "other";
    const isMember = declared && (await this.#reachOf()) === "member";
    return isMember && (await isChecked(call, server, site)) ? "checked" : "unresolved";
  }

  #isBuilt(file: string): boolean {
    const { modules } = this.server.language;
    return this.declarations.some((each) => modules?.isBuiltFrom?.(this.call.view, file, each.file));
  }

  #reachOf(): Promise<Reach> {
    return (this.#reach ??= reachOf(this.call, this.server, this.declarations[0]));
  }
}
