import { mapLimited } from "../base/async.js";
import { uniqueBy } from "../base/collections.js";
import type { Language } from "../languages/types.js";
import type { Servers } from "../registry/servers.js";
import type { Snapshot } from "../registry/snapshot.js";
import { placeKey, placeOf, type Place } from "../workspace/source.js";
import { partner, type ParsedFile, type Run } from "../workspace/syntax.js";
import { resolveName } from "./navigate.js";
import { declarationAt, isContainer, isNested, type Declaration } from "./outline.js";
import { joiningBelow, listedAbove } from "./supertypes.js";
import { Variants } from "./variants.js";

/**
 * Those of some namesakes that are one symbol with the given declarations, though the server keeps them apart: an
 * override and what it overrides, a stub and its body, the variants of a function for each platform.
 */
export async function linkedAmong(
  servers: Servers,
  { symbols }: Language,
  declarations: readonly Place[],
  namesakes: readonly Place[],
): Promise<Place[]> {
  const { snapshot } = servers;
  const own = declarations.filter(({ file }) => snapshot.owns(file));
  const candidates = namesakes.filter(({ file }) => snapshot.owns(file) && snapshot.isCode(file, own[0]?.file));
  const mayOverride = own.some((each) => symbols?.overrides?.test(snapshot.textAt(each)));
  const mayVary = ({ file }: Place) =>
    own.some((each) =>
      each.file === file
        ? symbols?.rebinds
        : symbols?.declareAlike?.(snapshot.view, each.file, file, snapshot.textAt(each)),
    );
  const variants = new Variants(snapshot);
  const mayStandIn = ({ file }: Place) =>
    symbols?.variants && (symbols.variants.mayConcern?.(variants.reader, file) ?? true);
  if (candidates.length === 0 || !(mayOverride || candidates.some(mayVary) || own.some(mayStandIn))) return [];

  const ours = await outlined(servers, own);
  const standIns = ours.flatMap(({ file, path: [name = "", ...members] }) =>
    variants.counterpartsOf({ file, name }).map((each) => ({ file: each.file, path: [each.name, ...members] })),
  );
  const types = mayOverride ? ours.flatMap((each) => typeOf(each) ?? []) : [];
  const typeKeys = new Set(types.map(placeKey));
  const above = new Set((await mapLimited(types, (type) => relativesOf(servers, type))).flat().map(placeKey));
  // What is mixed in with a type that has too many subtypes is found from the mixin's side.
  const lookUp = (await mapLimited(types, (type) => joiningBelow(servers, type))).every(Boolean)
    ? ancestorsOf
    : relativesOf;
  const theirs = await outlined(
    servers,
    candidates.filter((each) => types.length > 0 || mayVary(each) || standIns.some(({ file }) => file === each.file)),
  );
  const linked = await mapLimited(theirs, async (other) => {
    if (ours.some((each) => areVariants(snapshot, each, other))) return [other];
    if (standIns.some(({ file, path }) => file === other.file && isSamePath(path, other.path))) return [other];
    const type = types.length > 0 && other.name === ours[0]?.name ? typeOf(other) : undefined;
    if (!type) return [];
    const isRelated =
      above.has(placeKey(type)) || (await lookUp(servers, type)).some((each) => typeKeys.has(placeKey(each)));
    return isRelated ? [other] : [];
  });
  return linked.flat().map(placeOf);
}

/** The variants of a declaration that are called otherwise, and that an alias or a default export puts in its place. */
export function variantsByOtherNames(snapshot: Snapshot, declaration: Place, references: readonly Place[]): Place[] {
  const { file } = declaration;
  if (!snapshot.owns(file) || !snapshot.languageOf(file)?.symbols?.variants) return [];
  const [home, name] = [snapshot.parse(file), snapshot.textAt(declaration)];
  if (!home.isTopLevel(snapshot.offsetOf(declaration))) return [];
  const isDefault = home.all("export.default").some((each) => home.textOf(each) === name);
  const hasAlias = references.some((each) => snapshot.owns(each.file) && snapshot.textAt(each) !== name);
  const counterparts = isDefault || hasAlias ? new Variants(snapshot).counterpartsOf({ file, name }) : [];
  return counterparts
    .filter((each) => each.name !== name)
    .flatMap((each) => {
      const text = snapshot.parse(each.file);
      return text.occurrences(each.name).flatMap((word) => (text.isTopLevel(word.start) ? text.placeOf(word) : []));
    });
}

/** Whether two declarations have the same path in files that stand for one another, or in one scope that rebinds it. */
export function areVariants(snapshot: Snapshot, one: Declaration, other: Declaration): boolean {
  if (!isSamePath(one.path, other.path)) return false;
  const { symbols } = snapshot.languageOf(one.file) ?? {};
  if (one.file === other.file) return symbols?.rebinds === true && !isNested(one) && !isNested(other);
  return symbols?.declareAlike?.(snapshot.view, one.file, other.file, one.name) === true;
}

/** Those of some namesakes that a reference leads to as well, where names are bound as the program runs. */
export async function boundAlike(
  servers: Servers,
  references: readonly Place[],
  namesakes: readonly Place[],
): Promise<Place[]> {
  const { snapshot } = servers;
  const candidates = namesakes.filter(({ file }) => snapshot.owns(file));
  const own = candidates.length > 0 ? references.filter(({ file }) => snapshot.owns(file)) : [];
  const definitions = await mapLimited(own, async (use) => resolveName(snapshot, await servers.for(use.file), use));
  const reached = new Set(definitions.flat().map(placeKey));
  return candidates.filter((each) => reached.has(placeKey(each)));
}

function isSamePath(one: readonly string[], other: readonly string[]): boolean {
  return one.join("\n") === other.join("\n");
}

/**
 * Where code passes a name on unchanged, in a form that the server does not follow, such as `exports.a = a`. The places
 * of each group are one symbol, and a rename replaces each of them plainly.
 */
export function linkedNames(text: ParsedFile, name: string): Place[][] {
  const namespaces = new Set(text.all("import.namespace").map((each) => text.textOf(each)));
  const isInModule = ({ start }: Run) => {
    const module = text.at("linked.module", text.around("key.holder", start)?.start ?? -1);
    const variable = partner(module, "member.object");
    return module !== undefined && (!variable || namespaces.has(text.textOf(variable)));
  };
  const isNamed = (run: Run) => text.textOf(run) === name;
  const linked = [
    ...text.all("linked").filter(isNamed),
    ...text.all("linked.entry").filter(isNamed).filter(isInModule),
  ];
  const groups = new Set(linked.map((capture) => capture.match ?? [capture]));
  return [...groups].filter((group) => group.every(isNamed)).map((group) => group.map((run) => text.placeOf(run)));
}

/** The members of libraries' types that these declarations override, where the server does not notice. */
export async function overriddenOutside(
  servers: Servers,
  { symbols }: Language,
  declarations: readonly Place[],
): Promise<Declaration[]> {
  const { snapshot } = servers;
  const members = declarations.filter(
    (each) => snapshot.owns(each.file) && symbols?.overrides?.test(snapshot.textAt(each)),
  );
  const found = await mapLimited(await outlined(servers, members), async (member) => {
    const type = typeOf(member);
    const foreign = type ? (await relativesOf(servers, type)).filter(({ file }) => !snapshot.owns(file)) : [];
    return foreign.flatMap(({ children }) => children.find(({ name }) => name === member.name) ?? []);
  });
  return uniqueBy(found.flat(), placeKey);
}

/** The types whose members a type's may override: those above it, and those that a subtype joins it with, as a mixin. */
async function relativesOf(servers: Servers, type: Declaration): Promise<Declaration[]> {
  const joining = await outlined(servers, (await joiningBelow(servers, type)) ?? []);
  const [own, ...lines] = await mapLimited([type, ...joining], (each) => ancestorsOf(servers, each));
  const isType = (each: Declaration) => placeKey(each) === placeKey(type);
  return [...own!, ...lines.filter((line) => line.some(isType)).flat()].filter((each) => !isType(each));
}

/** A type's supertypes at every height. One that does not resolve is no type of the project's, and is passed over. */
export async function ancestorsOf(servers: Servers, type: Declaration): Promise<Declaration[]> {
  const line = new Map([[placeKey(type), type]]);
  for (const each of line.values()) {
    const { found: listed } = await listedAbove(servers, await servers.for(each.file), each);
    const readable = listed.filter(({ file }) => servers.snapshot.languageOf(file));
    for (const parent of await outlined(servers, readable)) if (isContainer(parent)) line.set(placeKey(parent), parent);
  }
  return [...line.values()].slice(1);
}

async function outlined(servers: Servers, places: readonly Place[]): Promise<Declaration[]> {
  return (await mapLimited(places, (place) => declarationAt(servers, place))).flatMap((each) => each ?? []);
}

function typeOf({ parent }: Declaration): Declaration | undefined {
  return parent && isContainer(parent) ? parent : undefined;
}
