import {
  TypeHierarchyPrepareRequest,
  TypeHierarchySubtypesRequest,
  TypeHierarchySupertypesRequest,
} from "vscode-languageserver-protocol";
import { mapLimited } from "../base/async.js";
import { uniqueBy } from "../base/collections.js";
import type { Servers } from "../registry/servers.js";
import { NOTHING, type Results } from "../workspace/gaps.js";
import { comparePoints, placeKey, type Place } from "../workspace/source.js";
import { declarationAt, enclosing, isContainer, outlineOf } from "./outline.js";
import { findReferences } from "./references.js";
import { listedAbove, supertypeNames } from "./supertypes.js";

export type Direction = "supertypes" | "subtypes";

/** The types directly above or below one. Where a server has no hierarchy, the declarations' own lists give it. */
export async function relativesOf(servers: Servers, place: Place, direction: Direction): Promise<Results<Place>> {
  const server = await servers.for(place.file);
  if (!server.slot.supports("typeHierarchy") && server.language.symbols?.listsSupertypes) {
    const { found, gaps } = await (direction === "supertypes"
      ? listedAbove(servers, server, place)
      : listedBelow(servers, place));
    return { found: uniqueBy(found, placeKey), gaps };
  }
  server.require("typeHierarchy");
  // Checking the references loads the files in which a subtype could hide.
  const { gaps } = direction === "subtypes" ? await findReferences(servers, place) : NOTHING;
  const [item] = (await server.request(TypeHierarchyPrepareRequest.type, server.at(place), place.file)) ?? [];
  if (!item) return { found: [], gaps };
  const request = direction === "supertypes" ? TypeHierarchySupertypesRequest : TypeHierarchySubtypesRequest;
  const items = (await server.request(request.type, { item })) ?? [];
  return { found: server.places(items.map(({ uri, selectionRange }) => ({ uri, range: selectionRange }))), gaps };
}

async function listedBelow(servers: Servers, place: Place): Promise<Results<Place>> {
  const { references, gaps } = await findReferences(servers, place);
  const found = await mapLimited(references, async (reference) => {
    if (!servers.snapshot.owns(reference.file) || (await declarationAt(servers, reference))) return [];
    const type = enclosing(await outlineOf(servers, reference.file), reference.start).find(isContainer);
    const names = type ? supertypeNames(servers.snapshot, type) : [];
    return type && names.some(({ start }) => comparePoints(start, reference.start) === 0) ? [type] : [];
  });
  return { found: found.flat(), gaps };
}
