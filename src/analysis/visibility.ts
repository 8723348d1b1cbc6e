import type { Server } from "../registry/server.js";
import type { Servers } from "../registry/servers.js";
import type { Snapshot } from "../registry/snapshot.js";
import { placeKey, type Place } from "../workspace/source.js";
import { partner } from "../workspace/syntax.js";
import { Graph } from "./graph.js";
import { resolveName } from "./navigate.js";
import { declarationAt, enclosing, isCallable, isContainer, outlineOf } from "./outline.js";

/** How far a declaration's name can travel, which decides what counts as a possible use. */
export type Visibility = "local" | "member" | "global";

export async function visibilityOf(servers: Servers, server: Server, place: Place | undefined): Promise<Visibility> {
  const { snapshot } = servers;
  if (!place || !snapshot.owns(place.file) || !server.slot.supports("documentSymbol")) return "global";
  const declaration = await declarationAt(servers, place);
  const text = snapshot.parse(place.file);
  if (text.isMember(snapshot.offsetOf(place))) return "member";
  if (declaration && ["method", "property", "field", "enum_member"].includes(declaration.kind)) return "member";
  const around = enclosing(await outlineOf(servers, place.file), place.start).filter((each) => each !== declaration);
  const [parent] = declaration?.parent ? [declaration.parent] : around;
  if (!parent || ["module", "namespace", "package"].includes(parent.kind)) return "global";
  // What an outline leaves out may be a parameter, but also a member of a type that has no name.
  return isCallable(parent) || (declaration && !isContainer(parent)) ? "local" : "member";
}

/** Whether a name that resolves to nothing could, from its position alone, be a use of these declarations. */
export async function couldBeUse(
  snapshot: Snapshot,
  server: Server,
  use: Place,
  declarations: readonly Place[],
  visibilityOfTarget: () => Promise<Visibility>,
): Promise<boolean> {
  const text = snapshot.parse(use.file);
  const start = snapshot.offsetOf(use);
  if (text.regionAt(start) !== "code") return false;
  const isMember = text.isMember(start);
  if (!declarations.some(({ file }) => snapshot.owns(file)) && !text.inImportOrExport(start)) {
    return isMember && (await visibilityOfTarget()) === "member";
  }
  if (text.isLabel(start)) return false;
  const visibility = await visibilityOfTarget();
  if (visibility === "local") return false;
  if (!isMember) {
    if (visibility === "member") return text.syntax.bareMembers === true;
    return declarations.some((each) => mayHaveInScope(snapshot, use, each));
  }
  if (visibility === "member") return true;
  // A global is a member of nothing but a module, so what stands before the dot must be one that failed to load.
  const qualifier = text.qualifierOf(start);
  if (!qualifier) return text.inImportOrExport((partner(text.at("member", start), "member.object")?.end ?? start) - 1);
  const [definition] = await resolveName(snapshot, server, text.placeOf(qualifier));
  // No file imports itself.
  if (definition) return isDeadEnd(snapshot, definition) && declarations.some(({ file }) => file !== use.file);
  return !text.isMember(qualifier.start) || text.inImportOrExport(text.occurrences(qualifier.name)[0]?.start ?? -1);
}

/** Whether a name is all of a string, or the end of one that is a dotted path. */
export function isQuotedName(snapshot: Snapshot, use: Place): boolean {
  const text = snapshot.parse(use.file);
  const literal = text.literalAt(text.source.offsetAt(use.start));
  if (literal?.region !== "string" || text.source.offsetAt(use.end) !== literal.end - 1) return false;
  const lead = text.source.text.slice(literal.start, text.source.offsetAt(use.start));
  return /^\w*["'`](?:[\p{ID_Continue}$]+(?:\.|::?|#))*$/u.test(lead);
}

export function isImport(snapshot: Snapshot, place: Place): boolean {
  return liesIn(snapshot, place, "import") || liesIn(snapshot, place, "export");
}

/** A definition that stops at an import means that the server could not follow it. */
export function isDeadEnd(snapshot: Snapshot, place: Place): boolean {
  return liesIn(snapshot, place, "import");
}

/** From some places, such as a shorthand property, a server leads only as far as the file's import. This goes on. */
export async function pastImport(
  snapshot: Snapshot,
  server: Server,
  use: Place,
  definitions: Place[],
): Promise<Place[]> {
  const [first] = definitions;
  if (first?.file !== use.file || placeKey(first) === placeKey(use) || !isDeadEnd(snapshot, first)) return definitions;
  const further = await resolveName(snapshot, server, first);
  return further.length > 0 ? further : definitions;
}

/** A whole module lies in no statement, though it may begin with one. */
function liesIn(snapshot: Snapshot, place: Place, statement: "import" | "export"): boolean {
  if (!snapshot.owns(place.file) || snapshot.textAt(place) === "") return false;
  const text = snapshot.parse(place.file);
  const { start, end } = text.runOf(place);
  return end <= (text.around(statement, start)?.end ?? -1) + 1;
}

/** Whether a file can have a declaration's name in scope. Where names are imported one by one, most cannot. */
function mayHaveInScope(snapshot: Snapshot, use: Place, declaration: Place): boolean {
  const text = snapshot.parse(use.file);
  if (!text.syntax.importsNames || declaration.file === use.file) return true;
  const graph = new Graph(snapshot);
  return (
    text.occurrences(snapshot.textAt(use)).some(({ start }) => text.inImportOrExport(start)) ||
    text.all("import.all").some((each) => text.textOf(each) === "*") ||
    graph.isGlobal(declaration.file) ||
    graph.imports(use.file, declaration.file)
  );
}
