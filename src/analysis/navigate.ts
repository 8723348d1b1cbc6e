import {
  DefinitionRequest,
  HoverRequest,
  ImplementationRequest,
  ReferencesRequest,
  TypeDefinitionRequest,
} from "vscode-languageserver-protocol";
import { uniqueBy } from "../base/collections.js";
import { invalid } from "../base/errors.js";
import { RequestRefused } from "../client/channel.js";
import type { Call, Server } from "../registry/call.js";
import { placeKey, type Place } from "../workspace/source.js";

const REQUESTS = {
  definition: DefinitionRequest.type,
  typeDefinition: TypeDefinitionRequest.type,
  implementation: ImplementationRequest.type,
};

/** Opening a file can cost a server many times what the answer does. */
const PASSING = { passing: true };

/** Where the server leads from a place. */
export async function goTo(call: Call, feature: keyof typeof REQUESTS, place: Place): Promise<Place[]> {
  const server = (await call.server(place.file)).require(feature);
  const found = server.places(
    await about(call, place, server.request(REQUESTS[feature], server.at(place), place.file, PASSING)),
  );
  call.remember(server, found);
  return onNames(call, found, call.view.read(place.file).slice(place));
}

/** A definition asked for in passing. Where the server has none, or declines, the name is unresolved. */
export async function resolveName(call: Call, server: Server, place: Place): Promise<Place[]> {
  try {
    const found = await server.request(DefinitionRequest.type, server.at(place), place.file, PASSING);
    return onNames(call, server.places(found), call.view.read(place.file).slice(place));
  } catch (error) {
    if (error instanceof RequestRefused) return [];
    throw error;
  }
}

/** The server's own references, unchecked. */
export async function referencesFrom(call: Call, server: Server, place: Place): Promise<Place[]> {
  const params = { ...server.at(place), context: { includeDeclaration: true } };
  const found = await about(call, place, server.request(ReferencesRequest.type, params, place.file, PASSING));
  return onNames(call, server.places(found), call.view.read(place.file).slice(place));
}

export async function hoverAt(call: Call, place: Place): Promise<string> {
  const server = (await call.server(place.file)).require("hover");
  const hover = await about(call, place, server.request(HoverRequest.type, server.at(place), place.file, PASSING));
  const parts = [hover?.contents ?? []].flat().map((part) => {
    if (typeof part === "string") return part;
    return "language" in part ? `\`\`\`${part.language}\n${part.value}\n\`\`\`` : part.value;
  });
  // Entities keep a doc comment's indentation in rendered Markdown, and only get in a reader's way.
  return parts
    .join("\n\n")
    .replace(/^(?:&nbsp;)+/gm, (run) => run.replaceAll("&nbsp;", " "))
    .trim();
}

/** The text at a place. */
export function spelling(call: Call, place: Place): string {
  return call.view.find(place.file)?.slice(place) ?? "";
}

/** A word in a comment or a string may be a name, as in a doc link. If the server declines it, the input is at fault. */
async function about<Result>(call: Call, place: Place, request: Promise<Result>): Promise<Result> {
  try {
    return await request;
  } catch (error) {
    if (!(error instanceof RequestRefused)) throw error;
    const region = call.regionAt(place);
    if (region === "code") throw error;
    throw invalid(
      `${call.show(place)} holds no identifier: \`${spelling(call, place)}\` stands in a ${region} there.`,
      "Point at the name in code, or give it as `symbol` without a line.",
    );
  }
}

/** Some servers point at a whole call or a qualified name. Such a place is narrowed to the name in it. */
function onNames(call: Call, places: Place[], name: string): Place[] {
  const own = places.filter(({ file }) => !call.view.workspace.inOtherWorktree(file));
  const narrowed = own.map((place) => {
    const short = place.start.line === place.end.line && place.end.character - place.start.character <= name.length;
    const source = short ? null : call.view.find(place.file);
    if (!source) return place;
    const [start, text] = [source.offsetAt(place.start), call.scan(place.file)];
    if (isModule(call, place)) return source.place(0, 0);
    const words = text.words(start, Math.min(source.offsetAt(place.end), start + 300));
    const word = words.find((each) => each.name === name && text.regionAt(each.start) !== "comment");
    return word ? source.place(word.start, word.end) : place;
  });
  return uniqueBy(narrowed, placeKey);
}

/** Narrowed, a module would pass for whatever in its first lines has the name that it is imported under. */
function isModule(call: Call, { file, start, end }: Place): boolean {
  if (!call.catalog.languageOf(file)?.modules?.definedByFile) return false;
  const text = call.scan(file);
  const { source } = text;
  return source.offsetAt(start) <= text.skipTrivia(0) && source.offsetAt(end) >= source.text.trimEnd().length;
}
