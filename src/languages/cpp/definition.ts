import type { Location, SymbolInformation, TextDocumentPositionParams } from "vscode-languageserver-protocol";
import { SymbolKind } from "vscode-languageserver-protocol";
import type { Client } from "../../client/client.js";
import type { Send } from "../../client/types.js";
import { holds } from "../../workspace/source.js";
import type { View } from "../../workspace/view.js";

interface SymbolDetails {
  definitionRange?: Location;
}

/**
 * clangd's `definition` has two habits that suit an editor alone. From a definition it leads back to the prototype. And
 * where the compiler never looked, as under a false `#if` or in a macro's body, it guesses by the spelling.
 */
export function definitionIn(client: Client) {
  return async (params: TextDocumentPositionParams, send: Send, view: View): Promise<Location[]> => {
    const { textDocument, position } = params;
    const [found, known] = await Promise.all([
      send<Location[] | null>("textDocument/definition", params),
      send<SymbolDetails[] | null>("textDocument/symbolInfo", params),
    ]);
    const file = client.fileOf(textDocument.uri) ?? "";
    const here = known
      ?.map(({ definitionRange }) => definitionRange)
      .find((each) => each && client.fileOf(each.uri) === file && holds(each.range, position));
    if (here) return [here];
    const line = view.find(file)?.line(position.line) ?? "";
    const before = line.slice(0, position.character).replace(/\w*$/, "");
    const name = /^\w*/.exec(line.slice(before.length))?.[0] ?? "";
    if (known?.length || /^\s*#\s*include\b/.test(line) || /^(auto|override|final)$/.test(name)) return found ?? [];

    // In C, a function that is not static has its name to itself throughout the program, so that much is no guess.
    if (/(\.|->|::)\s*$/.test(before)) return [];
    const symbols = (await send<SymbolInformation[] | null>("workspace/symbol", { query: `::${name}` })) ?? [];
    const [only, other] = symbols.filter((each) => each.name === name);
    if (!only || other || only.kind !== SymbolKind.Function) return [];
    const home = client.fileOf(only.location.uri) ?? "";
    const { start } = only.location.range;
    const head = view.find(home)?.slice({ start: { line: Math.max(0, start.line - 1), character: 0 }, end: start });
    // Beyond its own file only a call counts, since a variable there may have the name.
    const isCall = /^\s*\(/.test(line.slice(before.length + name.length));
    const isVisible = home === file || (isCall && !/\bstatic\b[^;}]*$/.test(head ?? ""));
    return home.endsWith(".c") && isVisible ? [only.location] : [];
  };
}
