import { resolveName } from "../analysis/navigate.js";
import { declarationAt, isCallable, outlineOf } from "../analysis/outline.js";
import { findReferences, type References } from "../analysis/references.js";
import { mapLimited } from "../base/async.js";
import type { Move, Problem } from "../languages/types.js";
import type { Servers } from "../registry/servers.js";
import type { Snapshot } from "../registry/snapshot.js";
import { placeKey, type Edit, type Place } from "../workspace/source.js";
import { sameName } from "../workspace/syntax.js";
import { wholeWord, type View } from "../workspace/view.js";

export interface Renamed {
  origin: Place;
  oldName: string;
  newName: string;
  found: References;
  edits: ReadonlyMap<string, Edit[]>;
  moves: Move[];
  view: View;
}

export interface Fault extends Problem {
  /** The other declarations that a use means too, and that would keep their name. */
  sharedWith?: Place[];
}

/** After a rename the symbol must have exactly the references that it had. Captures raise no error, but break this. */
export async function checkRename(servers: Servers, renamed: Renamed): Promise<Fault[]> {
  const { snapshot } = servers;
  const { origin, oldName, newName, found, edits, view } = renamed;
  const taken = await sibling(servers, origin, newName);
  if (taken)
    return [
      { ...forward(snapshot, renamed, taken), message: `The name \`${newName}\` is already in use in this scope.` },
    ];

  const after = servers.on(view);
  const before = found.references.filter(({ file }) => snapshot.owns(file));
  const written = [...edits].flatMap(([file, list]) => list.map(({ range }) => ({ file, ...range })));
  const expected = new Set([...before, ...written].map((place) => placeKey(forward(snapshot, renamed, place))));
  // The members of a union share their uses, and no server leads from one of them to the next.
  const others = found.declarations
    .filter((each) => each !== origin && snapshot.owns(each.file))
    .map((each) => forward(snapshot, renamed, each))
    .filter((place) => after.snapshot.textAt(place) === newName);
  const present = new Map<string, Place>();
  for (const place of [forward(snapshot, renamed, origin), ...others]) {
    if (present.has(placeKey(place))) continue;
    const { references } = await findReferences(after, place);
    for (const each of references.filter(({ file }) => after.snapshot.owns(file))) present.set(placeKey(each), each);
  }

  const gained = [...present.values()].filter(
    (place) =>
      !expected.has(placeKey(place)) && after.snapshot.textAt(place) === newName && inCode(after.snapshot, place),
  );
  const missing = before.filter((place) => !present.has(placeKey(forward(snapshot, renamed, place))));
  const lost = await mapLimited(missing, async (use) => {
    const place = forward(snapshot, renamed, use);
    const fault = inCode(after.snapshot, place) && (await whyLost(servers, after, renamed, use));
    return fault ? [{ ...place, ...fault }] : [];
  });
  const message = `This \`${newName}\` means something else now, and would come to mean the renamed \`${oldName}\`.`;
  return [...gained.map((place) => ({ ...place, message })), ...lost.flat()];
}

/** What becomes of a use that is no reference after the rename, unless it comes to no harm. */
async function whyLost(
  servers: Servers,
  after: Servers,
  renamed: Renamed,
  use: Place,
): Promise<Omit<Fault, keyof Place> | undefined> {
  const { snapshot } = servers;
  const { oldName, newName } = renamed;
  const place = forward(snapshot, renamed, use);
  const resolves = (await resolveName(after.snapshot, await after.for(place.file), place)).length > 0;
  // A use that keeps its spelling, such as a property of an unchanged shape, must still lead somewhere.
  if (after.snapshot.textAt(place) !== newName)
    return resolves
      ? undefined
      : { message: `This use of \`${after.snapshot.textAt(place)}\` would no longer resolve.` };
  // A member of a union has a declaration in each of its types.
  const meant = (await resolveName(snapshot, await servers.for(use.file), use)).filter(({ file }) =>
    snapshot.owns(file),
  );
  const left = meant.filter((each) => after.snapshot.textAt(forward(snapshot, renamed, each)) === oldName);
  if (left[0] && left.length < meant.length)
    return {
      message: `This use also means the \`${oldName}\` at ${snapshot.show(left[0])}, which would keep its name.`,
      sharedWith: left,
    };
  const cause = resolves ? `another \`${newName}\` captures it` : "it would lead nowhere";
  return { message: `This use would no longer mean the renamed \`${oldName}\`: ${cause}.` };
}

/** A declaration beside the renamed one that has the new name already. In many languages the later just wins. */
async function sibling(servers: Servers, origin: Place, newName: string): Promise<Place | undefined> {
  const { slot, language } = await servers.for(origin.file);
  const declaration = slot.supports("documentSymbol") ? await declarationAt(servers, origin) : undefined;
  if (!declaration) return undefined;
  const scope = declaration.path.slice(0, -1).join("\n");
  const siblings = declaration.parent?.children ?? (await outlineOf(servers, origin.file)).top;
  // An outline does not show the blocks within a function, so locals are left to the comparison of references.
  if (declaration.parent && isCallable(declaration.parent)) return undefined;
  const other = siblings.find(
    (each) =>
      each !== declaration &&
      sameName(each.name, newName, language.syntax) &&
      each.path.slice(0, -1).join("\n") === scope,
  );
  return language.syntax.overloads && other && (isCallable(other) || isCallable(declaration)) ? undefined : other;
}

function inCode(snapshot: Snapshot, place: Place): boolean {
  return snapshot.regionAt(place) !== "comment";
}

/** Where a place lies once the rename is made. A place that is edited becomes the new name's. */
export function forward(
  snapshot: Snapshot,
  { edits, moves, view, newName }: Pick<Renamed, "edits" | "moves" | "view" | "newName">,
  place: Place,
): Place {
  const source = snapshot.view.read(place.file);
  const renamed = view.read(moves.find(({ from }) => from === place.file)?.to ?? place.file);
  const [start, end] = [source.offsetAt(place.start), source.offsetAt(place.end)];
  const own =
    snapshot.view.workspace
      .aliasesOf(place.file)
      .map((file) => edits.get(file))
      .find(Boolean) ?? [];
  let shift = 0;
  let within: { start: number; length: number } | undefined;
  for (const { range, newText } of own) {
    const [from, to] = [source.offsetAt(range.start), source.offsetAt(range.end)];
    if (to <= start && from < end) shift += newText.length - (to - from);
    else if (from <= start && start <= to) {
      const index = wholeWord(newName).exec(newText)?.index;
      within =
        index === undefined ? { start: from, length: newText.length } : { start: from + index, length: newName.length };
    }
  }
  const at = (within?.start ?? start) + shift;
  return renamed.place(at, at + (within?.length ?? end - start));
}
