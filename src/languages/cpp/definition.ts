import {
  SymbolKind,
  type Location,
  type SymbolInformation,
  type TextDocumentPositionParams,
} from "vscode-languageserver-protocol";
import type { Client } from "../../client/client.js";
import type { Send } from "../../client/types.js";
import { holds } from "../../workspace/source.js";
import { parse } from "../../workspace/syntax.js";
import type { View } from "../../workspace/view.js";
import { syntax } from "./syntax.js";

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
    const source = view.find(file);
    if (known?.length || !source) return found ?? [];
    const text = parse(source, syntax);
    const word = text.wordAt(position);
    if (!word || text.inImportOrExport(word.start) || ["auto", "override", "final"].includes(word.name))
      return found ?? [];

    // In C, a function that is not static has its name to itself throughout the program, so that much is no guess.
    const { name, start } = word;
    const isMember = text.isMember(start) || ["->", "::"].some((each) => source.text.endsWith(each, start));
    if (isMember || text.regionAt(start) !== "code") return [];
    const symbols = (await send<SymbolInformation[] | null>("workspace/symbol", { query: `::${name}` })) ?? [];
    const [only, other] = symbols.filter((each) => each.name === name);
    if (!only || other || only.kind !== SymbolKind.Function) return [];
    const home = client.fileOf(only.location.uri) ?? "";
    const declaring = home.endsWith(".c") && view.find(home);
    if (!declaring) return [];
    const isStatic = parse(declaring, syntax).around("own.static", declaring.offsetAt(only.location.range.start));
    // Beyond its own file only a call counts, since a variable there may have the name.
    return home === file || (text.isCall(word) && !isStatic) ? [only.location] : [];
  };
}
