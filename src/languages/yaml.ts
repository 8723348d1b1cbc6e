import type { DefinitionParams, Location, LocationLink } from "vscode-languageserver-protocol";
import type { Client } from "../client/client.js";
import type { Send } from "../client/types.js";
import type { View } from "../workspace/view.js";
import { anyOf } from "./common.js";
import { yamlLanguageServer } from "./pins/yaml-language-server.js";
import type { Language } from "./types.js";
import { diagnosingCopies } from "./drivers.js";

export const yaml: Language = {
  id: "yaml",
  title: "YAML",
  aliases: ["yml"],
  extensions: { ".yaml": "yaml", ".yml": "yaml" },
  data: true,
  rootMarkers: [],
  servers: [
    {
      ...yamlLanguageServer,
      command: "yaml-language-server",
      args: ["--stdio"],
      features: ["definition", "hover", "completion", "documentSymbol", "diagnostics", "formatting", "moveFile"],
      // A rename is checked against the references, which this server does not give.
      unusable: ["rename", "codeAction"],
      drafts: "edits and new files",
      driver: (client) => ({ ...diagnosingCopies(client), requests: { "textDocument/definition": anchors(client) } }),
      configure: () => ({
        // It would fetch a catalogue of schemas at every start, and report a failed download as an error in the file.
        settings: {
          yaml: { schemaStore: { enable: false }, kubernetesCRDStore: { enable: false }, format: { enable: true } },
        },
      }),
    },
  ],
  syntax: {
    identifier: /[\p{L}_][\p{L}\d_-]*/u,
    comment: /(?<!\S)#.*/,
    string: anyOf(/"(?:\\.|[^"\\\r\n])*"/, /(?<!\w)'[^'\r\n]*'/),
  },
};

/** The server leads from an alias to the value that follows its anchor, rather than to the anchor's name. */
function anchors(client: Client) {
  return async (params: DefinitionParams, send: Send, view: View): Promise<Location[]> => {
    const source = view.read(client.fileOf(params.textDocument.uri)!);
    const links = await send<LocationLink[] | null>("textDocument/definition", params);
    return (links ?? []).map(({ targetUri: uri, targetRange }) => {
      const before = source.text.slice(0, source.offsetAt(targetRange.start));
      const from = before.lastIndexOf("&") + 1;
      const name = /^[^\s,[\]{}]*/.exec(before.slice(from))?.[0] ?? "";
      const { start, end } = source.place(from, from + name.length);
      return { uri, range: from > 0 ? { start, end } : targetRange };
    });
  };
}
