import type { Location, Position, TextDocumentPositionParams } from "vscode-languageserver-protocol";
import { remember } from "../../base/collections.js";
import type { Client } from "../../client/client.js";
import type { Driver, Send } from "../../client/types.js";
import type { View } from "../../workspace/view.js";

/** What pyright takes for constant in a condition, each with a stand-in that it does not. Positions must not move. */
const STAND_INS: Record<string, string> = {
  "sys.platform": "sys.prefix  ",
  "sys.version_info": "sys.thread_info ",
  "os.name": "os.sep ",
};
const CONSTANTS = /(?<![\w.])(?:sys\.platform|sys\.version_info|os\.name)\b/g;
const COPY = "__all_branches__";

/**
 * pyright resolves nothing in a branch for another platform or version of Python. Such a place is asked about again
 * in a copy of its file, open only for the question, in which every branch can be taken.
 */
export function allBranches(client: Client): Driver["requests"] {
  const { channel } = client;
  /** The open copies by their originals. Each has a name of its own, since pyright remembers one that was closed. */
  const copies = new Map<string, { uri: string; users: number }>();
  let made = 0;

  async function inCopy(params: TextDocumentPositionParams, text: string, send: Send): Promise<Location[]> {
    const own = params.textDocument.uri;
    const ask = async (uri: string, position: Position) =>
      (await send<Location[] | null>("textDocument/definition", { textDocument: { uri }, position })) ?? [];
    const copy = remember(copies, own, () => {
      const uri = own.replace(/(\.pyi?)?$/, `${COPY}${++made}$1`);
      channel.notify("textDocument/didOpen", { textDocument: { uri, text, version: 1, languageId: "python" } });
      return { uri, users: 0 };
    });
    copy.users += 1;
    try {
      const found = await ask(copy.uri, params.position);
      // What such a branch itself declares stays unknown, as other files' uses of it are.
      for (const { uri, range } of found)
        if (uri.includes(COPY) && (await ask(own, range.start)).length === 0) return [];
      return found.map((each) => (each.uri.includes(COPY) ? { ...each, uri: own } : each));
    } finally {
      if (--copy.users === 0 && copies.delete(own))
        channel.notify("textDocument/didClose", { textDocument: { uri: copy.uri } });
    }
  }

  return {
    async "textDocument/definition"(params: TextDocumentPositionParams, send: Send, view: View) {
      const found = await send<Location[] | null>("textDocument/definition", params);
      if (found?.length) return found;
      const { text = "" } = view.find(client.fileOf(params.textDocument.uri) ?? "") ?? {};
      const open = text.replace(CONSTANTS, (constant) => STAND_INS[constant]!);
      return open === text ? found : inCopy(params, open, send);
    },
    async "textDocument/references"(params: object, send: Send) {
      const found = await send<Location[] | null>("textDocument/references", params);
      return found?.filter(({ uri }) => !uri.includes(COPY));
    },
  };
}
