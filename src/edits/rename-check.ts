import { importersOf } from "../analysis/dependents.js";
import { resolveName, spelling } from "../analysis/navigate.js";
import { declarationAt, isCallable, outlineOf } from "../analysis/outline.js";
import { findReferences, type References } from "../analysis/references.js";
import { mapLimited } from "../base/async.js";
import type { Move, Problem } from "../languages/types.js";
import { Notes, type Call } from "../registry/call.js";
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

/** After a rename the symbol must have exactly the references that it had. Captures raise no error, but break this. */
export async function checkRename(call: Call, renamed: Renamed): Promise<Problem[]> {
  const { origin, oldName, newName, found, edits, view } = renamed;
  const taken = await sibling(call, origin, newName);
  if (taken)
    return [{ ...forward(call, renamed, taken), message: `The name \`${newName}\` is already in use in this scope.` }];

  const after = call.on(view, new Notes());
  const before = found.references.filter(({ file }) => call.owns(file));
  const written = [...edits].flatMap(([file, list]) => list.map(({ range }) => ({ file, ...range })));
  const expected = new Set([...before, ...written].map((place) => placeKey(forward(call, renamed, place))));
  // The members of a union share their uses, and no server leads from one of them to the next.
  const others = found.declarations
    .filter((each) => each !== origin && call.owns(each.file))
    .map((each) => forward(call, renamed, each))
    .filter((place) => spelling(after, place) === newName);
  const present = new Map<string, Place>();
  for (const place of [forward(call, renamed, origin), ...others]) {
    if (present.has(placeKey(place))) continue;
    const { references } = await findReferences(after, place);
    for (const each of references.filter(({ file }) => after.owns(file))) present.set(placeKey(each), each);
  }

  const gained = [...present.values()].filter(
    (place) => !expected.has(placeKey(place)) && spelling(after, place) === newName && inCode(after, place),
  );
  const missing = before.filter((place) => !present.has(placeKey(forward(call, renamed, place))));
  const lost = await mapLimited(missing, async (use) => {
    const place = forward(call, renamed, use);
    const message = inCode(after, place) && (await whyLost(call, after, renamed, use));
    return message ? [{ ...place, message }] : [];
  });
  const message = `This \`${newName}\` means something else now, and would come to mean the renamed \`${oldName}\`.`;
  return [...gained.map((place) => ({ ...place, message })), ...lost.flat()];
}

/** What becomes of a use that is no reference after the rename, unless it comes to no harm. */
async function whyLost(call: Call, after: Call, renamed: Renamed, use: Place): Promise<string | undefined> {
  const { oldName, newName } = renamed;
  const place = forward(call, renamed, use);
  const resolves = (await resolveName(after, await after.server(place.file), place)).length > 0;
  // A use that keeps its spelling, such as a property of an unchanged shape, must still lead somewhere.
  if (spelling(after, place) !== newName)
    return resolves ? undefined : `This use of \`${spelling(after, place)}\` would no longer resolve.`;
  // A member of a union has a declaration in each of its types.
  const meant = (await resolveName(call, await call.server(use.file), use)).filter(({ file }) => call.owns(file));
  const left = meant.filter((each) => spelling(after, forward(call, renamed, each)) === oldName);
  if (left[0] && left.length < meant.length)
    return `This use also means the \`${oldName}\` at ${call.show(left[0])}, which would keep its name. Rename from ${call.show(use)} to take both.`;
  const cause = resolves ? `another \`${newName}\` captures it` : "it would lead nowhere";
  return `This use would no longer mean the renamed \`${oldName}\`: ${cause}.`;
}

/**
 * The files in which a rename of a top-level name can raise an error: the edited ones, and those that pass all of a
 * module's names on, with their own users of the new name. A member can also break a type's fit anywhere, so for one
 * the answer is nothing, and every dependent is checked.
 */
export async function filesToCheck(call: Call, renamed: Renamed): Promise<string[] | undefined> {
  const { origin, newName, edits, moves, view } = renamed;
  const { language, slot } = await call.server(origin.file);
  const declaration = slot.supports("documentSymbol") ? await declarationAt(call, origin) : undefined;
  if (moves.length > 0 || declaration?.path.length !== 1) return undefined;
  const after = call.on(view);
  const edited = [...edits.keys()];
  const passers = importersOf(after, language, edited, (statement) => statement.includes("*"), { onlyPassing: true });
  if (!passers) return undefined;
  const holders = view.filesWith(newName).filter((file) => call.catalog.languageOf(file)?.id === language.id);
  return [...new Set([...passers, ...holders])];
}

/** A declaration beside the renamed one that has the new name already. In many languages the later just wins. */
async function sibling(call: Call, origin: Place, newName: string): Promise<Place | undefined> {
  const { slot, language } = await call.server(origin.file);
  const declaration = slot.supports("documentSymbol") ? await declarationAt(call, origin) : undefined;
  if (!declaration) return undefined;
  const scope = declaration.path.slice(0, -1).join("\n");
  const siblings = declaration.parent?.children ?? (await outlineOf(call, origin.file)).top;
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

function inCode(call: Call, place: Place): boolean {
  return call.regionAt(place) !== "comment";
}

/** Where a place lies once the rename is made. A place that is edited becomes the new name's. */
export function forward(
  call: Call,
  { edits, moves, view, newName }: Pick<Renamed, "edits" | "moves" | "view" | "newName">,
  place: Place,
): Place {
  const source = call.view.read(place.file);
  const renamed = view.read(moves.find(({ from }) => from === place.file)?.to ?? place.file);
  const [start, end] = [source.offsetAt(place.start), source.offsetAt(place.end)];
  const own =
    call.view.workspace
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
