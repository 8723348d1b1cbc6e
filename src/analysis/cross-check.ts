import { mapLimited } from "../base/async.js";
import { groupBy } from "../base/collections.js";
import { LspError } from "../base/errors.js";
import { limits } from "../base/limits.js";
import { counted, listed } from "../base/words.js";
import { ServerGone } from "../client/channel.js";
import type { Call, Server } from "../registry/call.js";
import { comparePlaces, placeKey, type Place } from "../workspace/source.js";
import { isIdentifier } from "../workspace/syntax.js";
import { referencesFrom, resolveName, spelling } from "./navigate.js";
import { declarationAt, enclosing, isCallable, isContainer, outlineOf } from "./outline.js";

/** How far a declaration's name can travel, which decides what counts as a possible use. */
type Reach = "local" | "member" | "global";

type Verdict = "reference" | "other" | "unresolved" | "built";

/**
 * Checks a server's references against the text. Every place that holds the name, or a name that it is imported
 * under, is either in the answer or is asked about: a definition that leads to the target makes it a reference.
 */
export class CrossCheck {
  readonly #found = new Map<string, Place>();
  readonly #asked = new Set<string>();
  readonly #doubts = new Map<string, { site: Place; verdict: Verdict }>();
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

  async run(): Promise<Place[]> {
    for (let sites = await this.#unexplained(); sites.length > 0; sites = await this.#unexplained()) {
      await this.#examine(this.#withinBudget(sites));
    }
    this.#reportDoubts();
    return [...this.#found.values()].sort(comparePlaces);
  }

  #add(places: readonly Place[]): void {
    for (const place of places) this.#found.set(placeKey(place), place);
  }

  async #unexplained(): Promise<Place[]> {
    const { call, server } = this;
    const { language } = server;
    const names = new Set([this.origin, ...this.declarations].map((place) => spelling(call, place)));
    for (const name of names) this.#followHandovers(name);
    const found = [...this.#found.values()].filter(({ file }) => call.owns(file));
    const sites = [...names].flatMap((name) => this.#occurrences(name, () => true));
    for (const [alias, places] of groupBy(this.#aliasesIn(found), (place) => spelling(call, place))) {
      if (names.has(alias) || !isIdentifier(alias, language.syntax) || language.syntax.keywords?.includes(alias))
        continue;
      // Beyond the files that are known to use it, an alias can only arrive by an import or as a module's member.
      const users = new Set(places.map(({ file }) => file));
      const arrives = (file: string, offset: number) =>
        users.has(file) || call.scan(file).inLinkage(offset) || call.scan(file).accessorBefore(offset) !== undefined;
      sites.push(...this.#occurrences(alias, arrives));
    }
    sites.push(...(language.modules?.aliasSites?.(call.view, found) ?? []));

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

  /** The references, and the names that imports among them give the symbol. */
  #aliasesIn(found: readonly Place[]): Place[] {
    const { alias } = this.server.language.syntax;
    return found.flatMap((place) => {
      const source = this.call.view.find(place.file);
      if (!source || !alias) return [place];
      const end = source.offsetAt(place.end);
      const match = alias.exec(source.text.slice(end, end + 200));
      if (!match?.[1] || !this.call.scan(place.file).inLinkage(end - 1)) return [place];
      const start = end + match[0].lastIndexOf(match[1]);
      return [place, source.place(start, start + match[1].length)];
    });
  }

  #occurrences(name: string, accept: (file: string, offset: number) => boolean): Place[] {
    const { call, server } = this;
    if (!name) return [];
    const files = call.view.filesWith(name).filter((file) => call.catalog.languageOf(file)?.id === server.language.id);
    return files.flatMap((file) => {
      const text = call.scan(file);
      return text.occurrences(name).flatMap(({ start, end }) => {
        const place = text.source.place(start, end);
        if (this.#found.has(placeKey(place))) return [];
        const region = text.regionAt(start);
        // A string may hold code, as a template or a quoted type does, but the path in an import never does.
        const inert = region === "comment" || (region === "string" && text.inLinkage(start));
        return !inert && accept(file, start) ? [place] : [];
      });
    });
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
      const verdicts = await mapLimited(group, (site) => this.#judge(server, site));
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
        if (verdict === "unresolved" || verdict === "built") this.#doubts.set(placeKey(site), { site, verdict });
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
    const definitions = await resolveName(call, server, site);
    const [first] = definitions;
    const isOurs = (place: Place) => this.#declared.has(placeKey(place));
    if (first && isOurs(first)) return "reference";
    if (first && definitions.some(isOurs) && (this.#isImport(first) || (await this.#reachOf()) === "member")) {
      return "reference";
    }
    if (first && this.#found.has(placeKey(first)) && this.#isImport(first)) return "reference";
    if (first && this.#isBuilt(first.file) && !this.#isBuilt(site.file)) return "built";
    if (first && !this.#isDeadEnd(first)) return "other";
    return (await this.#couldBeUse(server, site)) ? "unresolved" : "other";
  }

  #isImport(place: Place): boolean {
    if (!this.call.owns(place.file) || spelling(this.call, place) === "") return false;
    const text = this.call.scan(place.file);
    return text.inLinkage(text.source.offsetAt(place.start));
  }

  /** A definition that stops at an import means that the server could not follow it. */
  #isDeadEnd(place: Place): boolean {
    const text = this.#isImport(place) ? this.call.scan(place.file) : undefined;
    const offset = text?.source.offsetAt(place.start) ?? 0;
    const statement = text?.linkage.find(({ start, end }) => start <= offset && offset < end);
    if (!text || !statement) return false;
    const { imports } = text.syntax;
    return imports?.test(text.source.text.slice(statement.start, statement.end)) ?? true;
  }

  #isBuilt(file: string): boolean {
    const { modules } = this.server.language;
    return this.declarations.some((each) => modules?.isBuiltFrom?.(this.call.view, file, each.file));
  }

  /** Whether a name that resolves to nothing could, from its position alone, be a use of the target. */
  async #couldBeUse(server: Server, site: Place): Promise<boolean> {
    const { call } = this;
    const text = call.scan(site.file);
    const { source, syntax } = text;
    const [start, end] = [source.offsetAt(site.start), source.offsetAt(site.end)];
    if (text.regionAt(start) !== "code") return false;
    if (!this.declarations.some(({ file }) => call.owns(file)) && !text.inLinkage(start)) {
      return text.accessorBefore(start) !== undefined && (await this.#reachOf()) === "member";
    }
    if (syntax.isLabel?.(text.codeBefore(start, 200), source.text.slice(end, end + 200))) return false;
    const reach = await this.#reachOf();
    const accessor = text.accessorBefore(start);
    if (reach === "local") return false;
    if (accessor === undefined) return reach === "global" || syntax.bareMembers === true;
    if (reach === "member") return true;
    // A global is a member of nothing but a module, so what stands before the dot must be one that failed to load.
    const qualifier = text.wordAround(accessor);
    if (!qualifier) return text.inLinkage(accessor - 1);
    const [definition] = await resolveName(call, server, source.place(qualifier.start, qualifier.end));
    // No file imports itself.
    if (definition) return this.#isDeadEnd(definition) && this.declarations.some(({ file }) => file !== site.file);
    return (
      text.accessorBefore(qualifier.start) === undefined ||
      text.inLinkage(text.occurrences(qualifier.name)[0]?.start ?? -1)
    );
  }

  #reachOf(): Promise<Reach> {
    return (this.#reach ??= reachOf(this.call, this.server, this.declarations[0]));
  }

  #reportDoubts(): void {
    const { call } = this;
    const open = [...this.#doubts].filter(([key]) => !this.#found.has(key)).map(([, doubt]) => doubt);
    for (const [verdict, doubts] of groupBy(open, (doubt) => doubt.verdict)) {
      const places = listed(doubts.map(({ site }) => call.show(site)));
      const uses = `${counted(doubts.length, "use")} of the name`;
      call.notes.incomplete(
        verdict === "built"
          ? `${uses} lead into this package's build output instead of its source, and may be references: ${places}. Read them, or point the importing project at the source.`
          : `${this.server.name} cannot resolve ${uses}, which may be references: ${places}. Read them, or fix the imports or types there.`,
      );
    }
  }
}

export async function reachOf(call: Call, server: Server, place: Place | undefined): Promise<Reach> {
  if (!place || !call.owns(place.file) || !server.slot.supports("documentSymbol")) return "global";
  const declaration = await declarationAt(call, place);
  const text = call.scan(place.file);
  if (text.accessorBefore(text.source.offsetAt(place.start)) !== undefined) return "member";
  if (declaration && ["method", "property", "field", "enum_member"].includes(declaration.kind)) return "member";
  const around = enclosing(await outlineOf(call, place.file), place.start).filter((each) => each !== declaration);
  const [parent] = declaration?.parent ? [declaration.parent] : around;
  if (!parent || ["module", "namespace", "package"].includes(parent.kind)) return "global";
  // What an outline leaves out may be a parameter, but also a member of a type that has no name.
  return isCallable(parent) || (declaration && !isContainer(parent)) ? "local" : "member";
}
