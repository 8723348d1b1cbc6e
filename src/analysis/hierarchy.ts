import {
  TypeHierarchyPrepareRequest,
  TypeHierarchySubtypesRequest,
  TypeHierarchySupertypesRequest,
} from "vscode-languageserver-protocol";
import { mapLimited } from "../base/async.js";
import { uniqueBy } from "../base/collections.js";
import type { Call, Server } from "../registry/call.js";
import { comparePoints, placeKey, type Place } from "../workspace/source.js";
import { declarationAt, enclosing, isContainer, outlineOf } from "./outline.js";
import { findReferences } from "./references.js";
import { heritageOf, listedAbove } from "./supertypes.js";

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
