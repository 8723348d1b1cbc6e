import { mapLimited } from "../base/async.js";
import { uniqueBy } from "../base/collections.js";
import type { Language } from "../languages/types.js";
import { Notes, type Call } from "../registry/call.js";
import { placeKey, placeOf, type Place } from "../workspace/source.js";
import { spelling } from "./navigate.js";
import { declarationAt, isContainer, isNested, type Declaration } from "./outline.js";
import { listedAbove } from "./supertypes.js";

/**
 * Those of some namesakes that are one symbol with the given declarations, though the server keeps them apart: an
 * override and what it overrides, a stub and its body, the variants of a function for each platform.
 */
export async function kinAmong(
  call: Call,
  { outline, modules }: Language,
  declarations: readonly Place[],
  namesakes: readonly Place[],
): Promise<Place[]> {
  const own = declarations.filter(({ file }) => call.owns(file));
  const candidates = namesakes.filter(({ file }) => call.owns(file) && call.catalog.languageOf(file));
  const mayOverride = own.some((each) => outline?.overrides?.test(spelling(call, each)));
  const mayTwin = ({ file }: Place) =>
    own.some((each) => (each.file === file ? outline?.rebinds : modules?.areTwins?.(call.view, each.file, file)));
  if (!candidates.some((each) => mayOverride || mayTwin(each))) return [];

  const ours = await outlined(call, own);
  const types = mayOverride ? ours.flatMap((each) => typeOf(each) ?? []) : [];
  const typeKeys = new Set(types.map(placeKey));
  const above = new Set((await mapLimited(types, (type) => ancestorsOf(call, type))).flat().map(placeKey));
  const theirs = await outlined(call, types.length > 0 ? candidates : candidates.filter(mayTwin));
  const kin = await mapLimited(theirs, async (other) => {
    if (ours.some((each) => areTwins(call, each, other))) return [other];
    const type = types.length > 0 && other.name === ours[0]?.name ? typeOf(other) : undefined;
    if (!type) return [];
    const isRelated =
      above.has(placeKey(type)) || (await ancestorsOf(call, type)).some((each) => typeKeys.has(placeKey(each)));
    return isRelated ? [other] : [];
  });
  return kin.flat().map(placeOf);
}

/** Whether two declarations have the same path in files that stand for one another, or in one scope that rebinds it. */
export function areTwins(call: Call, one: Declaration, other: Declaration): boolean {
  if (one.path.join("\n") !== other.path.join("\n")) return false;
  const { outline, modules } = call.catalog.languageOf(one.file) ?? {};
  if (one.file === other.file) return outline?.rebinds === true && !isNested(one) && !isNested(other);
  return modules?.areTwins?.(call.view, one.file, other.file) === true;
}

/** The members of libraries' types that these declarations override, where the server does not notice. */
export async function overriddenOutside(
  call: Call,
  { outline }: Language,
  declarations: readonly Place[],
): Promise<Declaration[]> {
  const members = declarations.filter((each) => call.owns(each.file) && outline?.overrides?.test(spelling(call, each)));
  const found = await mapLimited(await outlined(call, members), async (member) => {
    const type = typeOf(member);
    const foreign = type ? (await ancestorsOf(call, type)).filter(({ file }) => !call.owns(file)) : [];
    return foreign.flatMap(({ children }) => children.find(({ name }) => name === member.name) ?? []);
  });
  return uniqueBy(found.flat(), placeKey);
}

/** A type's supertypes at every height. One that does not resolve is no type of the project's, and is passed over. */
async function ancestorsOf(call: Call, type: Declaration): Promise<Declaration[]> {
  const quiet = call.on(call.view, new Notes());
  const line = new Map([[placeKey(type), type]]);
  for (const each of line.values()) {
    const listed = await listedAbove(quiet, await quiet.server(each.file), each);
    const readable = listed.filter(({ file }) => call.catalog.languageOf(file));
    for (const parent of await outlined(quiet, readable)) if (isContainer(parent)) line.set(placeKey(parent), parent);
  }
  return [...line.values()].slice(1);
}

async function outlined(call: Call, places: readonly Place[]): Promise<Declaration[]> {
  return (await mapLimited(places, (place) => declarationAt(call, place))).flatMap((each) => each ?? []);
}

function typeOf({ parent }: Declaration): Declaration | undefined {
  return parent && isContainer(parent) ? parent : undefined;
}
