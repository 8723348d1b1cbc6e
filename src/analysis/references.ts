import { groupBy, uniqueBy } from "../base/collections.js";
import { isInside } from "../base/paths.js";
import type { Workbench } from "../languages/types.js";
import type { Server } from "../registry/server.js";
import type { Servers } from "../registry/servers.js";
import type { Snapshot } from "../registry/snapshot.js";
import { gapAt, withPlaces, type Gap } from "../workspace/gaps.js";
import { comparePlaces, placeKey, Source, type Place } from "../workspace/source.js";
import { isIdentifier } from "../workspace/syntax.js";
import { benchWith, tiesOf } from "./conventions.js";
import { CrossCheck, type References } from "./cross-check.js";
import { foreignUseGaps } from "./foreign.js";
import { variantsByOtherNames } from "./linked.js";
import { referencesFrom, resolveName } from "./navigate.js";
import { unlinkedVariantGaps } from "./unlinked-variants.js";

export type { References };

/** A file that holds a name as a whole word, but that the server cannot read. */
export interface Mention {
  file: string;
  count: number;
}

/** A file in which strings spell a name. */
export interface StringMention extends Mention {
  /** Their lines, from 1. */
  lines: number[];
}

/** Every reference to what is at a place, those by convention among them, and the gaps in that. `along` are declarations to count as the same symbol. */
export async function findReferences(
  servers: Servers,
  place: Place,
  along: readonly Place[] = [],
): Promise<References> {
  const { snapshot } = servers;
  const readable = await readableReferences(servers, place);
  const [declaration] = readable.declarations;
  const found = declaration ? await withTies(servers, declaration, readable, along) : readable;
  const foreign = declaration ? await foreignUseGaps(servers, declaration, found.references) : [];
  const isWanted = (each: Place) => !snapshot.excluded.has(each);
  const settled = new Set(found.references.map(placeKey));
  const isOpen = (each: string | Place) => typeof each === "string" || !settled.has(placeKey(each));
  return {
    ...found,
    references: found.references.filter(isWanted),
    quoted: found.quoted.filter((each) => isOpen(each) && isWanted(each)),
    gaps: withPlaces([...foreign, ...found.gaps, ...unlinkedVariantGaps(snapshot, place, found.references)], isOpen),
  };
}

export function workbenchOf(
  servers: Servers,
  find: (servers: Servers, place: Place) => Promise<References> = findReferences,
): Workbench {
  return benchWith(servers, async (place) => {
    const { references, gaps } = await find(servers, place);
    return { found: references, gaps };
  });
}

async function withTies(
  servers: Servers,
  declaration: Place,
  found: References,
  along: readonly Place[],
): Promise<References> {
  const bench = workbenchOf(servers, readableReferences);
  const { uses, linked: tied, gaps } = await tiesOf(servers.snapshot, bench, declaration, found.references);
  const linked = [...tied, ...variantsByOtherNames(servers.snapshot, declaration, found.references), ...along];
  const declarations = uniqueBy([...found.declarations, ...linked], placeKey);
  const relink = async () =>
    new CrossCheck(servers, await servers.for(declaration.file), declaration, declarations, [
      ...found.references,
      ...linked,
    ]).run();
  const whole = declarations.length > found.declarations.length ? await relink() : found;
  return {
    ...whole,
    references: uniqueBy([...whole.references, ...uses], placeKey).sort(comparePlaces),
    derived: uniqueBy([...found.derived, ...whole.derived, ...uses], placeKey),
    gaps: [...new Set([...found.gaps, ...whole.gaps, ...gaps])],
  };
}

async function readableReferences(servers: Servers, place: Place): Promise<References> {
  const server = await servers.for(place.file, "references");
  const found = await crossChecked(servers, server, place);
  return { ...found, gaps: [...searchGapsOf(servers.snapshot, server), ...found.gaps] };
}

async function crossChecked(servers: Servers, server: Server, place: Place): Promise<References> {
  const { snapshot } = servers;
  const [definitions, direct] = await snapshot.view.workspace.words.prepareDuring(
    snapshot.textAt(place),
    Promise.all([resolveName(snapshot, server, place), referencesFrom(snapshot, server, place)]),
  );
  const named = definitions.filter((each) => isIdentifier(snapshot.textAt(each), server.language.syntax));
  const known = new Set(direct.map(placeKey));
  const inAnswer = named.filter((each) => known.has(placeKey(each)));
  const declarations = inAnswer.length > 0 ? inAnswer : named.length > 0 ? named.slice(0, 1) : definitions.slice(0, 1);
  if (declarations.length === 0 && direct.length === 0)
    return (await inAllBranches(servers, server, place)) ?? unknown(snapshot, server, place);

  // Asked at an alias, a server may give only the alias's uses.
  const origin = inAnswer.length === 0 && named[0] && snapshot.owns(named[0].file) ? named[0] : place;
  const listed = origin === place ? direct : [...direct, ...(await referencesFrom(snapshot, server, origin))];
  // A declaration that is not even its own reference lies in code that the server skips.
  const skipped = listed.length === 0 && (await inAllBranches(servers, server, place));
  if (skipped) return skipped;
  const references = origin === place ? listed : [...listed, origin, place];
  const targets = declarations.length > 0 ? declarations : [place];
  const whole = await new CrossCheck(servers, server, origin, targets, references).run();
  servers.remember(server, whole.references);
  return whole;
}

/** Asks again in a draft in which the code for other platforms counts, if the project has any. */
async function inAllBranches(servers: Servers, server: Server, place: Place): Promise<References | undefined> {
  const { snapshot } = servers;
  const { id, symbols: { withAllBranches } = {} } = server.language;
  if (!withAllBranches) return undefined;
  const files = snapshot.view.textFiles().filter((file) => snapshot.languageOf(file)?.id === id);
  const drafts = files.flatMap((file) => {
    const text = snapshot.parse(file);
    const open = withAllBranches(text);
    return open === text.source.text ? [] : [[file, Source.fromText(file, open)] as const];
  });
  if (drafts.length === 0) return undefined;
  const found = await servers.probe(snapshot.view.with(drafts), (draft) => readableReferences(draft, place));
  return found ? { ...found, derived: found.references } : unknown(snapshot, server, place);
}

function unknown(snapshot: Snapshot, server: Server, place: Place): References {
  const cause = (at: string) =>
    `${server.name} does not know what \`${snapshot.textAt(place)}\` at ${at} is, so its references are unknown.`;
  const gaps = gapAt([place], "unresolved", cause, "Check the diagnostics of that file, or ask at the declaration.");
  return { references: [], declarations: [], quoted: [], derived: [], gaps };
}

/** What makes any answer across files from this server, or any search of this workspace, uncertain. */
export function searchGapsOf(snapshot: Snapshot, server: Server): Gap[] {
  const isOwn = (file: string) => snapshot.languageOf(file)?.id === server.language.id;
  return [...server.gaps, ...snapshot.view.workspace.searchGaps(isOwn)];
}

/** Where some strings lie under the root, by file. */
export function stringMentions(snapshot: Snapshot, places: readonly Place[]): StringMention[] {
  const groups = [...groupBy(places, ({ file }) => file)].filter(([file]) => isShown(snapshot, file));
  return groups.map(([file, own]) => ({
    file,
    count: own.length,
    lines: [...new Set(own.map(({ start }) => start.line + 1))],
  }));
}

/** The files under the root that hold `name`, other than those in the language of `file`. */
export function mentionsOf(servers: Servers, name: string, file: string): Mention[] {
  const { snapshot } = servers;
  const { id } = servers.slotFor(file).placement.language;
  return snapshot.view
    .filesWith(name)
    .filter((each) => snapshot.languageOf(each)?.id !== id && isShown(snapshot, each))
    .map((each) => ({ file: each, count: snapshot.parse(each).occurrences(name).length }))
    .filter(({ count }) => count > 0);
}

function isShown({ boundary }: Snapshot, file: string): boolean {
  return boundary === undefined || isInside(boundary, file);
}
