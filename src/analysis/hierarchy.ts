import {
  TypeHierarchyPrepareRequest,
  TypeHierarchySubtypesRequest,
  TypeHierarchySupertypesRequest,
} from "vscode-languageserver-protocol";
import { mapLimited } from "../base/async.js";
import { uniqueBy } from "../base/collections.js";
import type { Call, Server } from "../registry/call.js";
import { comparePoints, placeKey, type Place } from "../workspace/source.js";
import { resolveName, spelling } from "./navigate.js";
import { declarationAt, enclosing, isContainer, outlineOf } from "./outline.js";
import { findReferences } from "./references.js";

export type Direction = "supertypes" | "subtypes";

/** The types directly above or below one. Where a server has no hierarchy, the declarations' own lists give it. */
export async function relativesOf(call: Call, place: Place, direction: Direction): Promise<Place[]> {
  const server = await call.server(place.file);
  if (!server.slot.supports("typeHierarchy") && server.language.outline?.heritage) {
    const found = await (direction === "supertypes"
      ? listedAbove(call, server, place)
      : listedBelow(call, server, place));
    return uniqueBy(found, placeKey);
  }
  server.require("typeHierarchy");
  // Checking the references loads the files in which a subtype could hide.
  if (direction === "subtypes") await findReferences(call, place);
  const [item] = (await server.request(TypeHierarchyPrepareRequest.type, server.at(place), place.file)) ?? [];
  if (!item) return [];
  const request = direction === "supertypes" ? TypeHierarchySupertypesRequest : TypeHierarchySubtypesRequest;
  const items = (await server.request(request.type, { item })) ?? [];
  return server.places(items.map(({ uri, selectionRange }) => ({ uri, range: selectionRange })));
}

async function listedAbove(call: Call, server: Server, place: Place): Promise<Place[]> {
  const found = await mapLimited(heritageOf(call, server, place), async (name) => {
    const [definition] = await resolveName(call, server, name);
    if (!definition)
      call.notes.incomplete(
        `${server.name} cannot resolve the supertype ${spelling(call, name)} at ${call.show(name)}.`,
      );
    return definition ?? [];
  });
  call.remember(server, found.flat());
  return found.flat();
}

async function listedBelow(call: Call, server: Server, place: Place): Promise<Place[]> {
  const { references } = await findReferences(call, place);
  const found = await mapLimited(references, async (reference) => {
    if (!call.owns(reference.file) || (await declarationAt(call, reference))) return [];
    const type = enclosing(await outlineOf(call, reference.file), reference.start).find(isContainer);
    const names = type ? heritageOf(call, server, type) : [];
    return type && names.some(({ start }) => comparePoints(start, reference.start) === 0) ? [type] : [];
  });
  return found.flat();
}

/** The names in a type's list of supertypes, without their qualifiers, type arguments and options. */
function heritageOf(call: Call, server: Server, type: Place): Place[] {
  const text = call.scan(type.file);
  const { source, syntax } = text;
  const from = source.offsetAt(type.end);
  const match = server.language.outline?.heritage?.exec(source.text.slice(from, from + 2000));
  if (!match?.[1]) return [];
  const start = from + match[0].lastIndexOf(match[1]);
  const words = text.words(start, start + match[1].length).filter((word) => {
    const before = source.text.slice(start, word.start).replaceAll("=>", "");
    const depth = before.split(/[<[(]/).length - before.split(/[>\])]/).length;
    const isOption =
      /=[^,]*$/.test(before.replace(/<.*>/s, "")) || /^\s*[.=]/.test(source.text.slice(word.end, word.end + 20));
    return depth === 0 && !isOption && !syntax.keywords?.includes(word.name) && text.regionAt(word.start) === "code";
  });
  return words.map((word) => source.place(word.start, word.end));
}
