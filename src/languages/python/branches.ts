import type {
  DocumentSymbol,
  DocumentSymbolParams,
  Location,
  TextDocumentPositionParams,
} from "vscode-languageserver-protocol";
import { remember } from "../../base/collections.js";
import type { Client } from "../../client/client.js";
import type { Driver, Send } from "../../client/types.js";
import type { ParsedFile } from "../../workspace/syntax.js";
import type { View } from "../../workspace/view.js";
import { parsed } from "./imports.js";

/** What pyright takes for constant in a condition, each with a stand-in that it does not. Positions must not move. */
const STAND_INS: Record<string, string> = {
  "sys.platform": "sys.prefix  ",
  "sys.version_info": "sys.thread_info ",
  "os.name": "os.sep ",
};
const COPY = "__all_branches__";

export function withAllBranches(file: ParsedFile): string {
  let { text } = file.source;
  for (const [constant, standIn] of Object.entries(STAND_INS)) {
    for (const { start, end } of file.occurrences(constant)) {
      if (file.regionAt(start) === "code" && !file.isMember(start))
        text = text.slice(0, start) + standIn + text.slice(end);
    }
  }
  return text;
}

/**
 * pyright resolves and outlines nothing in a branch for another platform or version of Python. It is asked again in a
 * copy of the file, open only for the question, in which every branch can be taken.
 */
export function allBranches(client: Client): Driver["requests"] {
  const { channel } = client;
  /** The open copies by their originals. Each has a name of its own, since pyright remembers one that was closed. */
  const copies = new Map<string, { uri: string; users: number }>();
  let made = 0;

  async function inCopy<T>(own: string, view: View, ask: (copy: { uri: string }) => Promise<T[] | null>): Promise<T[]> {
    const original = view.find(client.fileOf(own) ?? "");
    const text = original ? withAllBranches(parsed(original)) : undefined;
    if (text === original?.text) return [];
    const copy = remember(copies, own, () => {
      const uri = own.replace(/(\.pyi?)?$/, `${COPY}${++made}$1`);
      channel.notify("textDocument/didOpen", { textDocument: { uri, text, version: 1, languageId: "python" } });
      return { uri, users: 0 };
    });
    copy.users += 1;
    try {
      return (await ask({ uri: copy.uri })) ?? [];
    } finally {
      if (--copy.users === 0 && copies.delete(own))
        channel.notify("textDocument/didClose", { textDocument: { uri: copy.uri } });
    }
  }

  return {
    async "textDocument/definition"({ textDocument, position }: TextDocumentPositionParams, send: Send, view: View) {
      const ask = (params: TextDocumentPositionParams) => send<Location[] | null>("textDocument/definition", params);
      const direct = await ask({ textDocument, position });
      if (direct?.length) return direct;
      const found = await inCopy(textDocument.uri, view, (copy) => ask({ textDocument: copy, position }));
      // Where each branch declares the name, this platform's declaration stands for them all.
      const [taken, skipped]: [Location[], Location[]] = [[], []];
      for (const { uri, range } of found) {
        const isOwn = uri.includes(COPY);
        const isSkipped = isOwn && !(await ask({ textDocument, position: range.start }))?.length;
        (isSkipped ? skipped : taken).push({ uri: isOwn ? textDocument.uri : uri, range });
      }
      return [...taken, ...skipped];
    },
    async "textDocument/documentSymbol"({ textDocument }: DocumentSymbolParams, send: Send, view: View) {
      const ask = (document: { uri: string }) =>
        send<DocumentSymbol[] | null>("textDocument/documentSymbol", { textDocument: document });
      return withMissing((await ask(textDocument)) ?? [], await inCopy(textDocument.uri, view, ask));
    },
    async "textDocument/references"(params: object, send: Send) {
      const found = await send<Location[] | null>("textDocument/references", params);
      return found?.filter(({ uri }) => !uri.includes(COPY));
    },
  };
}

function withMissing(own: DocumentSymbol[], all: DocumentSymbol[]): DocumentSymbol[] {
  if (all.length === 0) return own;
  const named = (symbols: DocumentSymbol[], name: string) => symbols.find((each) => each.name === name);
  return [
    ...own.map((each) => ({
      ...each,
      children: withMissing(each.children ?? [], named(all, each.name)?.children ?? []),
    })),
    ...all.filter(({ name }) => !named(own, name)),
  ];
}
