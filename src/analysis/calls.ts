import { mapLimited } from "../base/async.js";
import { groupBy } from "../base/collections.js";
import { counted, listed } from "../base/words.js";
import type { Call } from "../registry/call.js";
import { comparePoints, holds, placeKey, type Place } from "../workspace/source.js";
import { extentOf } from "./extent.js";
import { resolveName, spelling } from "./navigate.js";
import { declarationAt, isCallable, outlineOf, ownerOf, type Declaration } from "./outline.js";
import { findReferences } from "./references.js";

/** One end of some calls. A call made at the top of a file has no declaration; nor has a dependency's function. */
export interface Link extends Place {
  name: string;
  declaration: Declaration | undefined;
  sites: Place[];
}

/**
 * Callers come from the checked references, not from the protocol's call hierarchy, which misses what a server has not
 * loaded, lists mere mentions as calls in several servers, and is absent from others.
 */
export async function callersOf(call: Call, place: Place): Promise<Link[]> {
  const { references } = await findReferences(call, place);
  const sites = references.filter((each) => call.owns(each.file) && isCall(call, each));
  const owned = await mapLimited(sites, async (site) => {
    const outline = await outlineOf(call, site.file);
    const declares = outline.all.some((each) => comparePoints(each.start, site.start) === 0);
    return declares ? [] : [{ site, owner: ownerOf(outline, site.start) }];
  });
  const top = { line: 0, character: 0 };
  return [...groupBy(owned.flat(), ({ site, owner }) => owner ?? site.file).values()].map((group) => {
    const { site, owner } = group[0]!;
    const { file, start, end, name } = owner ?? { file: site.file, start: top, end: top, name: "(top level)" };
    return { file, start, end, name, declaration: owner, sites: group.map((each) => each.site) };
  });
}

export async function calleesOf(call: Call, declaration: Declaration): Promise<Link[]> {
  const { all } = await outlineOf(call, declaration.file);
  const declared = new Set(all.map(placeKey));
  const sites = (await namesIn(call, declaration)).filter(
    (each) => isCall(call, each) && !declared.has(placeKey(each)),
  );
  const { links, unresolved } = await follow(call, sites);
  if (unresolved.length > 0) {
    const places = listed(unresolved.map((site) => `${spelling(call, site)} at ${call.show(site)}`));
    call.notes.incomplete(`The server cannot tell what ${counted(unresolved.length, "call")} lead to: ${places}.`);
  }
  return links.filter(
    (link) =>
      !isWithin(declaration, link) ||
      (link.declaration && isCallable(link.declaration)) ||
      link.declaration === declaration,
  );
}

/** What a declaration's text needs from outside itself. Members come with the thing that they belong to. */
export async function dependenciesOf(call: Call, declaration: Declaration, freeNames?: Place[]): Promise<Link[]> {
  const names = freeNames ?? (await namesIn(call, declaration));
  const { links, unresolved } = await follow(call, names);
  const text = call.scan(declaration.file);
  const missing = unresolved.filter(({ start }) => {
    const offset = text.source.offsetAt(start);
    return (
      text.accessorBefore(offset) === undefined &&
      (freeNames !== undefined ||
        isCall(call, { ...declaration, start, end: text.source.pointAt(text.wordAround(offset)?.end ?? offset) }))
    );
  });
  if (missing.length > 0) {
    call.notes.incomplete(
      `The server cannot resolve ${listed(missing.map((site) => `${spelling(call, site)} at ${call.show(site)}`))}.`,
    );
  }
  return links.filter((link) => !isWithin(declaration, link));
}

function isWithin(declaration: Declaration, place: Place): boolean {
  return place.file === declaration.file && holds(declaration.range, place.start);
}

/** Groups some names by what they lead to. */
async function follow(call: Call, sites: Place[]): Promise<{ links: Link[]; unresolved: Place[] }> {
  const resolved = await mapLimited(sites, async (site) => {
    const server = await call.server(site.file);
    const definitions = await resolveName(call, server, site);
    call.remember(server, definitions);
    // Of several overloads the first in the text stands for all, so that every call leads to one place.
    const [first] = definitions;
    const twins = definitions.filter(
      (each) => each.file === first?.file && spelling(call, each) === spelling(call, first),
    );
    return { site, target: twins.sort((a, b) => comparePoints(a.start, b.start))[0] };
  });
  const groups = groupBy(resolved, ({ target }) => target && placeKey(target));
  const links = await mapLimited([...groups.values()], async (group) => {
    const { site, target } = group[0]!;
    if (!target) return [];
    const hasOutline = call.owns(target.file) && call.catalog.languageOf(target.file) !== undefined;
    const declaration = hasOutline && spelling(call, target) !== "" ? await declarationAt(call, target) : undefined;
    return [
      {
        ...target,
        name: declaration?.name ?? spelling(call, site),
        declaration,
        sites: group.map((each) => each.site),
      },
    ];
  });
  return { links: links.flat(), unresolved: (groups.get(undefined) ?? []).map(({ site }) => site) };
}

/** The names in a declaration's code, those inside interpolated strings included. */
async function namesIn(call: Call, declaration: Declaration): Promise<Place[]> {
  const text = call.scan(declaration.file);
  const { start, end } = await extentOf(call, declaration);
  const words = text.words(start, end).filter((word) => {
    const literal = text.literalAt(word.start);
    if (literal)
      return literal.region === "string" && text.syntax.interpolated?.(text.source.text, literal.start, word.start);
    return !text.syntax.keywords?.includes(word.name) || text.accessorBefore(word.start) !== undefined;
  });
  return words.map((word) => text.source.place(word.start, word.end));
}

function isCall(call: Call, place: Place): boolean {
  const text = call.scan(place.file);
  const { source } = text;
  const [start, end] = [source.offsetAt(place.start), source.offsetAt(place.end)];
  if (text.regionAt(start) === "comment") return false;
  const rules = call.catalog.languageOf(place.file)?.outline;
  if (rules?.bareCall?.test(source.text.slice(start, end))) return true;
  const after = source.text.slice(end, end + 400);
  return (
    (rules?.call ?? /^\s*(?:(?:::)?<[^;(]*>|\[[\w\s,.*]*\])?\(/).test(after) ||
    (rules?.callPrefix?.test(source.text.slice(Math.max(0, start - 80), start)) ?? false)
  );
}
