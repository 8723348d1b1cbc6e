import { groupBy, uniqueBy } from "../base/collections.js";
import { isInside } from "../base/paths.js";
import type { Call, Server } from "../registry/call.js";
import { comparePlaces, placeKey, Source, type Place } from "../workspace/source.js";
import { isIdentifier } from "../workspace/syntax.js";
import { CrossCheck, type References } from "./cross-check.js";
import { referencesFrom, resolveName, spelling } from "./navigate.js";

export type { References };

/** A file that holds a name as a whole word, but that the server cannot read. */
export interface Mention {
  file: string;
  count: number;
}

/** Every reference to what is at a place. Whatever stays uncertain is in the call's notes. */
export async function findReferences(call: Call, place: Place): Promise<References> {
  const server = (await call.server(place.file)).require("references");
  const [definitions, direct] = await call.view.workspace.words.prepareDuring(
    spelling(call, place),
    Promise.all([resolveName(call, server, place), referencesFrom(call, server, place)]),
  );
  const named = definitions.filter((each) => isIdentifier(spelling(call, each), server.language.syntax));
  const known = new Set(direct.map(placeKey));
  const inAnswer = named.filter((each) => known.has(placeKey(each)));
  const declarations = inAnswer.length > 0 ? inAnswer : named.length > 0 ? named.slice(0, 1) : definitions.slice(0, 1);
  noteBlindSpots(call, server);
  if (declarations.length === 0 && direct.length === 0)
    return (await inAllBranches(call, server, place)) ?? unknown(call, server, place);

  // A component's server sees only a part of the language that it embeds.
  const foreign = declarations.find(({ file }) => call.owns(file) && isEmbedded(call, server, file));
  if (foreign) {
    const here = await new CrossCheck(call, server, place, declarations, direct).run();
    const there = await findReferences(call, foreign);
    const both = uniqueBy([...here.references, ...there.references], placeKey);
    return { ...there, references: both.sort(comparePlaces) };
  }

  // Asked at an alias, a server may give only the alias's uses.
  const origin = inAnswer.length === 0 && named[0] && call.owns(named[0].file) ? named[0] : place;
  const listed = origin === place ? direct : [...direct, ...(await referencesFrom(call, server, origin))];
  // A declaration that is not even its own reference lies in code that the server skips.
  const skipped = listed.length === 0 && (await inAllBranches(call, server, place));
  if (skipped) return skipped;
  const references = origin === place ? listed : [...listed, origin, place];
  const targets = declarations.length > 0 ? declarations : [place];
  const whole = await new CrossCheck(call, server, origin, targets, references).run();
  call.remember(server, whole.references);
  return whole;
}

/** Asks again in a draft in which the code for other platforms counts, if the project has any. */
async function inAllBranches(call: Call, server: Server, place: Place): Promise<References | undefined> {
  const { id, withAllBranches } = server.language;
  if (!withAllBranches) return undefined;
  const files = call.view.textFiles().filter((file) => call.catalog.languageOf(file)?.id === id);
  const drafts = files.flatMap((file) => {
    const { text = "" } = call.view.find(file) ?? {};
    const open = withAllBranches(text);
    return open === text ? [] : [[file, Source.fromText(file, open)] as const];
  });
  if (drafts.length === 0) return undefined;
  const found = await call.apart(call.view.with(drafts), (draft) => findReferences(draft, place));
  return found ? { ...found, derived: found.references } : unknown(call, server, place);
}

function unknown(call: Call, server: Server, place: Place): References {
  call.notes.incomplete(
    `${server.name} does not know what \`${spelling(call, place)}\` at ${call.show(place)} is, so its references are unknown. Check the diagnostics of that file, or ask at the declaration.`,
  );
  return { references: [], declarations: [], quoted: [], derived: [] };
}

function isEmbedded(call: Call, { language }: Server, file: string): boolean {
  return language.embeds?.includes(call.catalog.languageOf(file)?.id ?? "") === true;
}

/** Notes what makes any answer across files from this server, or any search of this workspace, uncertain. */
export function noteBlindSpots(call: Call, server: Server): void {
  const isOwn = (file: string) => call.catalog.languageOf(file)?.id === server.language.id;
  for (const gap of [...server.caveats, ...call.view.workspace.blindSpots(isOwn)]) call.notes.incomplete(gap);
}

/** How many of some places lie in each file under the root. */
export function countByFile(call: Call, places: readonly Place[]): Mention[] {
  const groups = [...groupBy(places, ({ file }) => file)].filter(([file]) => isShown(call, file));
  return groups.map(([file, { length }]) => ({ file, count: length }));
}

/** The files under the root that hold `name`, other than those in the language of `file`. */
export function mentionsOf(call: Call, name: string, file: string): Mention[] {
  const { id } = call.slotFor(file).placement.language;
  return call.view
    .filesWith(name)
    .filter((each) => call.catalog.languageOf(each)?.id !== id && isShown(call, each))
    .map((each) => ({ file: each, count: call.scan(each).occurrences(name).length }))
    .filter(({ count }) => count > 0);
}

function isShown({ setting: { scope } }: Call, file: string): boolean {
  return scope.boundary === undefined || isInside(scope.boundary, file);
}
