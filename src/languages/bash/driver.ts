import type { Location, LogMessageParams, ReferenceParams, WorkspaceEdit } from "vscode-languageserver-protocol";
import type { Client } from "../../client/client.js";
import { diagnoseEach } from "../../client/diagnostics.js";
import type { Driver, Send } from "../../client/types.js";
import { showingEveryFile } from "../drivers.js";
import { checkerFor } from "./checkers.js";

export function driver(client: Client): Driver {
  const checker = checkerFor(client.launch);
  // The server drops documents that arrive before it has its settings. Its own scan, which is turned off, comes next.
  let configured = false;
  client.channel.on("window/logMessage", ({ message }: LogMessageParams) => {
    configured ||= message.includes("BackgroundAnalysis");
  });
  return {
    ...showingEveryFile(client, (signal) => client.channel.until(() => configured, signal)),
    requests: { "textDocument/references": references },
    diagnostics: (files, { view, signal }) => diagnoseEach(files, (file) => checker.check(view.read(file), signal)),
    unchecked: checker.unchecked,
  };
}

/** The server's references are every word of that spelling in any script. Its rename follows scopes and `source`. */
async function references({ textDocument, position }: ReferenceParams, send: Send): Promise<Location[]> {
  const edit = await send<WorkspaceEdit | null>("textDocument/rename", { textDocument, position, newName: "other" });
  return Object.entries(edit?.changes ?? {}).flatMap(([uri, edits]) => edits.map(({ range }) => ({ uri, range })));
}
