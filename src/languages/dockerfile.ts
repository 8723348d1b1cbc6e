import {
  SymbolKind,
  type DocumentSymbol,
  type DocumentSymbolParams,
  type SymbolInformation,
} from "vscode-languageserver-protocol";
import type { Client } from "../client/client.js";
import type { Send } from "../client/types.js";
import type { View } from "../workspace/view.js";
import { quotedStrings } from "./common.js";
import { dockerLangserver } from "./pins/docker-langserver.js";
import type { Language } from "./types.js";
import { diagnosingCopies } from "./drivers.js";

export const dockerfile: Language = {
  id: "dockerfile",
  title: "Dockerfile",
  aliases: ["docker"],
  extensions: { ".dockerfile": "dockerfile" },
  // `Dockerfile.dev` is one; `Dockerfile.dockerignore`, `Dockerfile.md` and `Dockerfile.ts` are not.
  fileNames: [
    [
      /^(Docker|Container)file(?!.*\.(dockerignore|md|txt|json|ya?ml|j2|[cm]?[jt]sx?|py|go|rs|rb|java|cs|kt|php|sh|lua)$)([._-].+)?$/,
      "dockerfile",
    ],
  ],
  data: true,
  rootMarkers: [],
  servers: [
    {
      ...dockerLangserver,
      command: "docker-langserver",
      args: ["--stdio"],
      features: [
        "definition",
        "hover",
        "completion",
        "documentSymbol",
        "documentHighlight",
        "diagnostics",
        "formatting",
        "moveFile",
      ],
      // A rename is checked against the references, which this server does not give.
      unusable: ["rename", "codeAction"],
      drafts: "edits and new files",
      driver: (client) => ({
        ...diagnosingCopies(client),
        requests: { "textDocument/documentSymbol": outline(client) },
      }),
    },
  ],
  syntax: { identifier: /[A-Za-z_][\w-]*/, comment: /^[ \t]*#.*/, string: quotedStrings },
};

/** A backslash continues a line, also past comments and blank lines. */
const INSTRUCTION = /(?:.*\\[ \t]*(?:\r?\n[ \t]*(?:#.*)?(?=\r?\n))*\r?\n)*.*/y;

/** The server lists each instruction's keyword. What has a name is a stage, and the variables in it. */
function outline(client: Client) {
  return async (params: DocumentSymbolParams, send: Send, view: View): Promise<DocumentSymbol[]> => {
    const source = view.read(client.fileOf(params.textDocument.uri)!);
    const top: DocumentSymbol[] = [];
    let stage: DocumentSymbol | undefined;
    for (const { location } of await send<SymbolInformation[]>("textDocument/documentSymbol", params)) {
      const begins = source.offsetAt(location.range.start);
      INSTRUCTION.lastIndex = begins;
      const text = INSTRUCTION.exec(source.text)?.[0] ?? "";
      const range = { start: location.range.start, end: source.pointAt(begins + text.length) };
      const named = (kind: SymbolKind, { 1: name = "", index, 0: match }: RegExpExecArray): DocumentSymbol => {
        const offset = begins + index + match.length;
        const { start, end } = source.place(offset - name.length, offset);
        return { name, kind, range: { ...range }, selectionRange: { start, end }, children: [] };
      };
      const from = /^FROM\s[^]*\sAS\s+(\S+)/i.exec(text) ?? /^FROM\s+(?:--\S+\s+)*(\S+)/i.exec(text);
      if (from) top.push((stage = named(SymbolKind.Module, from)));
      else if (stage) stage.range.end = range.end;
      const variables = /^(ARG|ENV)\s/i.test(text) ? text.matchAll(/(?<=^\w+\s+|\s(?=\w+=))(\w+)/g) : [];
      for (const match of variables) (stage?.children ?? top).push(named(SymbolKind.Variable, match));
    }
    return top;
  };
}
