import type { Call, Server } from "../registry/call.js";
import { placeKey, type Place } from "../workspace/source.js";
import { resolveName, spelling } from "./navigate.js";
import { declarationAt, enclosing, isCallable, isContainer, outlineOf } from "./outline.js";

/** How far a declaration's name can travel, which decides what counts as a possible use. */
export type Reach = "local" | "member" | "global";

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

/** Whether a name that resolves to nothing could, from its position alone, be a use of these declarations. */
export async function couldBeUse(
  call: Call,
  server: Server,
  site: Place,
  declarations: readonly Place[],
  reachOfTarget: () => Promise<Reach>,
): Promise<boolean> {
  const text = call.scan(site.file);
  const { source, syntax } = text;
  const [start, end] = [source.offsetAt(site.start), source.offsetAt(site.end)];
  if (text.regionAt(start) !== "code") return false;
  const accessor = text.accessorBefore(start);
  if (!declarations.some(({ file }) => call.owns(file)) && !text.inLinkage(start)) {
    return accessor !== undefined && (await reachOfTarget()) === "member";
  }
  if (text.isLabel({ start, end })) return false;
  const reach = await reachOfTarget();
  if (reach === "local") return false;
  if (accessor === undefined) {
    if (reach === "member") return syntax.bareMembers === true;
    return declarations.some((each) => mayHaveInScope(call, server, site, each));
  }
  if (reach === "member") return true;
  // A global is a member of nothing but a module, so what stands before the dot must be one that failed to load.
  const qualifier = text.wordAround(accessor);
  if (!qualifier) return text.inLinkage(accessor - 1);
  const [definition] = await resolveName(call, server, source.place(qualifier.start, qualifier.end));
  // No file imports itself.
  if (definition) return isDeadEnd(call, definition) && declarations.some(({ file }) => file !== site.file);
  return (
    text.accessorBefore(qualifier.start) === undefined ||
    text.inLinkage(text.occurrences(qualifier.name)[0]?.start ?? -1)
  );
}

/** Whether a name is all of a string, or the end of one that is a dotted path. */
export function isQuotedName(call: Call, site: Place): boolean {
  const text = call.scan(site.file);
  const literal = text.literalAt(text.source.offsetAt(site.start));
  if (literal?.region !== "string" || text.source.offsetAt(site.end) !== literal.end - 1) return false;
  const lead = text.source.text.slice(literal.start + 1, text.source.offsetAt(site.start));
  return /^(?:[\p{ID_Continue}$]+(?:\.|::?|#))*$/u.test(lead);
}

export function isImport(call: Call, place: Place): boolean {
  return statementAround(call, place) !== undefined;
}

/** A definition that stops at an import means that the server could not follow it. */
export function isDeadEnd(call: Call, place: Place): boolean {
  const statement = statementAround(call, place);
  return statement !== undefined && (call.scan(place.file).syntax.imports?.test(statement) ?? true);
}

/** From some places, such as a shorthand property, a server leads only as far as the file's import. This goes on. */
export async function pastImport(call: Call, server: Server, site: Place, definitions: Place[]): Promise<Place[]> {
  const [first] = definitions;
  if (first?.file !== site.file || placeKey(first) === placeKey(site) || !isDeadEnd(call, first)) return definitions;
  const further = await resolveName(call, server, first);
  return further.length > 0 ? further : definitions;
}

/** The import or re-export that holds a name. A whole module is no name, though it may begin with an import. */
function statementAround(call: Call, place: Place): string | undefined {
  if (!call.owns(place.file) || spelling(call, place) === "") return undefined;
  const { source, linkage } = call.scan(place.file);
  const [from, to] = [source.offsetAt(place.start), source.offsetAt(place.end)];
  const statement = linkage.find(({ start, end }) => start <= from && from < end && to <= end + 1);
  return statement && source.text.slice(statement.start, statement.end);
}

/** Whether a file can have a declaration's name in scope. Where names are imported one by one, most cannot. */
function mayHaveInScope(call: Call, { language }: Server, site: Place, declaration: Place): boolean {
  const { source, linkage, syntax } = call.scan(site.file);
  if (!syntax.importsNames || declaration.file === site.file) return true;
  const words = language.modules?.namesOf?.(call.view, declaration.file);
  const telling = [spelling(call, site), ...(words ?? [])];
  const statements = linkage.map(({ start, end }) => source.text.slice(start, end));
  return !words || statements.some((each) => /\*(?!\s*as\b)/.test(each) || telling.some((word) => each.includes(word)));
}
