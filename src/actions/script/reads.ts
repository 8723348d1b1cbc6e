import { DocumentHighlightKind, DocumentHighlightRequest } from "vscode-languageserver-protocol";
import { z } from "zod";
import { calleesOf, callersOf, type Link } from "../../analysis/calls.js";
import type { Finding } from "../../analysis/diagnostics.js";
import { isLinkage } from "../../analysis/lookup.js";
import { spelling } from "../../analysis/navigate.js";
import { declarationAt, outlineOf, ownerOf, type Declaration } from "../../analysis/outline.js";
import { findReferences } from "../../analysis/references.js";
import { searchSymbols } from "../../analysis/search.js";
import { mapLimited } from "../../base/async.js";
import { groupBy } from "../../base/collections.js";
import { textOf } from "../../edits/declarations.js";
import type { Call } from "../../registry/call.js";
import { placeKey, type Place } from "../../workspace/source.js";
import { definitionsOf } from "../reads/definition.js";
import { needsOf } from "../reads/dependencies.js";
import { checkPath } from "../reads/diagnostics.js";
import { scriptReference } from "../reads/help.js";
import { shown } from "../reads/symbols.js";
import { sourceAt } from "../target.js";
import { flattened } from "../trees.js";
import type { Problem, Reference, Related, ScriptReads, SymbolInfo } from "./api.js";
import { declarationIn, fileIn, name, operation, symbolIn, targetIn, type Operation } from "./arguments.js";
import { entryOf, filesMatching, lineEntryOf, readText, searchText } from "./files.js";

export const reads: { [Name in keyof ScriptReads]: Operation<Awaited<ReturnType<ScriptReads[Name]>>> } = {
  readFile: operation({ file: name }, (call, { file }) => readText(call, fileIn(call, file, { reading: true }))),
  listFiles: operation({ glob: name.optional() }, (call, { glob }) =>
    filesMatching(call, call.view.files(), glob).map((file) => call.show(file)),
  ),
  searchText: operation(
    { pattern: z.union([name, z.instanceof(RegExp)]), glob: name.optional() },
    (call, { pattern, glob }) => searchText(call, pattern, glob),
  ),
  getSymbols: operation({ file: name, depth: z.int().min(0).optional() }, async (call, { file, depth }) => {
    const { top } = await outlineOf(call, sourceAt(call, fileIn(call, file, { reading: true })).file);
    return flattened(shown(call, top, depth), ({ children }) => shown(call, children, depth))
      .filter(({ level }) => level < Math.max(1, depth ?? Infinity))
      .map(({ node }) => infoOf(call, node, node));
  }),
  getSymbolBody: operation(symbolIn, async (call, args) => textOf(call, await declarationIn(call, args))),
  findSymbol: operation({ query: name }, async (call, { query }) =>
    (await searchSymbols(call, query)).map((each) => infoOf(call, each, each)),
  ),
  findReferences: operation(symbolIn, async (call, args) => referencesOf(call, await targetIn(call, args))),
  goToDefinition: operation(symbolIn, async (call, args) =>
    mapLimited(await definitionsOf(call, [await targetIn(call, args)]), async (place) =>
      infoOf(call, place, hasOutline(call, place.file) ? await declarationAt(call, place) : undefined),
    ),
  ),
  incomingCalls: operation(symbolIn, async (call, args) => {
    const target = await targetIn(call, args);
    (await call.server(target.file)).require("calls");
    return related(call, await callersOf(call, target));
  }),
  outgoingCalls: operation(symbolIn, async (call, args) => {
    const declaration = await declarationIn(call, args);
    (await call.server(declaration.file)).require("calls");
    return related(call, await calleesOf(call, declaration));
  }),
  getDependencies: operation(symbolIn, async (call, args) =>
    related(call, await needsOf(call, await declarationIn(call, args))),
  ),
  getDiagnostics: operation({ file: name.optional() }, async (call, { file }) =>
    problems(call, (await checkPath(call, file && fileIn(call, file))).findings),
  ),
  checkProject: operation({}, async (call) =>
    problems(call, (await checkPath(call)).findings).filter(({ severity }) => severity === "error"),
  ),
  help: operation({}, (call) => scriptReference(call.caller.readOnly)),
};

async function referencesOf(call: Call, target: Place): Promise<Reference[]> {
  const { references, declarations } = await findReferences(call, target);
  const declared = new Set(declarations.map(placeKey));
  const perFile = await mapLimited([...groupBy(references, ({ file }) => file)], async ([file, places]) => {
    const outline = hasOutline(call, file) ? await outlineOf(call, file) : undefined;
    const written = outline && (await writtenAt(call, places[0]!));
    return places.map((place) => {
      const isImport = call.owns(file) && isLinkage(call, place);
      return {
        ...lineEntryOf(call, place),
        symbolPath: (outline && !isImport && ownerOf(outline, place.start)?.path.join("/")) || "",
        isDeclaration: declared.has(placeKey(place)),
        isImport,
        ...(written && { isWriteAccess: written.has(placeKey(place)) }),
      };
    });
  });
  return perFile.flat();
}

/** The places in one file where the symbol is written to, if the server tells reads from writes. */
async function writtenAt(call: Call, place: Place): Promise<Set<string> | undefined> {
  const server = await call.server(place.file);
  if (!server.slot.supports("documentHighlight")) return undefined;
  const found =
    (await server.request(DocumentHighlightRequest.type, server.at(place), place.file, { passing: true })) ?? [];
  if (found.every(({ kind = DocumentHighlightKind.Text }) => kind === DocumentHighlightKind.Text)) return undefined;
  const writes = found.filter(({ kind }) => kind === DocumentHighlightKind.Write);
  return new Set(writes.map(({ range }) => placeKey({ file: place.file, start: range.start })));
}

function hasOutline(call: Call, file: string): boolean {
  return (
    call.owns(file) && call.catalog.languageOf(file) !== undefined && call.slotFor(file).supports("documentSymbol")
  );
}

function infoOf(call: Call, place: Place, declaration: Declaration | undefined): SymbolInfo {
  const own = declaration?.name ?? spelling(call, place);
  const { kind = "unknown", path = [own], range = place } = declaration ?? {};
  return { ...entryOf(call, place), name: own, symbolPath: path.join("/"), kind, endLine: range.end.line + 1 };
}

function related(call: Call, links: Link[]): Related[] {
  return links.map((link) => ({
    ...infoOf(call, link, link.declaration),
    name: link.name,
    external: !call.owns(link.file),
    sites: link.sites.map((site) => lineEntryOf(call, site)),
  }));
}

function problems(call: Call, findings: Finding[]): Problem[] {
  return findings.map((each) => ({
    ...lineEntryOf(call, each),
    severity: each.severity,
    code: each.code,
    message: each.message,
  }));
}
