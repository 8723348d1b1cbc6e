import path from "node:path";
import type { TextDocumentPositionParams } from "vscode-languageserver-protocol";
import { mapLimited } from "../base/async.js";
import { displayPath } from "../base/paths.js";
import { listed } from "../base/words.js";
import type { Client } from "../client/client.js";
import { ignoreRefusal, RequestRefused } from "../client/channel.js";
import { pullDiagnostics } from "../client/diagnostics.js";
import { Session } from "../client/session.js";
import type { Driver, Send } from "../client/types.js";
import type { Run, Scan } from "../workspace/syntax.js";
import type { View } from "../workspace/view.js";
import { anyOf, quotedStrings, semantics, slashComments, words } from "./common.js";
import { gopls } from "./pins/gopls.js";
import { cannotMove } from "./splices.js";
import type { Language, Move, Workbench } from "./types.js";

export const go: Language = {
  id: "go",
  title: "Go",
  aliases: ["golang"],
  extensions: { ".go": "go" },
  rootMarkers: [["go.work"], ["go.mod", "go.sum"]],
  environment: /^(GO|CGO_)/,
  servers: [
    {
      ...gopls,
      command: "gopls",
      args: [],
      identity: /gopls/,
      features: [...semantics, "typeHierarchy", "organizeImports", "addMissingImports", "moveFile"],
      editCommands: /^gopls\.(apply_fix|add_import|add_test|change_signature|extract_to_new_file|modify_tags)$/,
      // gopls trusts a file's modification time, even when it is told that the file changed.
      restartOn: ({ backdated, file }) => backdated === true && /\.(go|mod|work)$/.test(file),
      driver,
      configure: ({ untrusted }) => ({
        initializationOptions: { pullDiagnostics: true },
        settings: { gopls: { pullDiagnostics: true } },
        // A go.mod can ask for another toolchain to be fetched and run, and cgo runs the C compiler.
        env: untrusted ? { GOTOOLCHAIN: "local", CGO_ENABLED: "0" } : undefined,
      }),
    },
  ],
  syntax: {
    keywords: words(`break case chan const continue default defer else fallthrough for func go goto if import
      interface map package range return select struct switch type var _`),
    comment: slashComments,
    string: anyOf(quotedStrings, /`[^`]*`/),
    linkage: /^import\s*(?:\([^)]*\)|.*)/,
    handovers: embeddedFields,
    declarationPrefix: /\b(?:var|const|type)[ \t]+$/,
  },
  outline: {
    // gopls lists methods at the top level, as `(*Cart[T]).Total`.
    pathOf: (name) => /^\(\*?([^)[]+).*\)\.(.+)$/.exec(name)?.slice(1) ?? [name],
  },
  modules: { areTwins },
  refactorings: { importFix: /^Add import/, updateImports },
};

/** Go imports packages, so within its directory a file can move freely. Nothing updates the users of one that leaves. */
async function updateImports({ view }: Workbench, _requested: Move, moves: readonly Move[]): Promise<View> {
  for (const { from, to } of moves.filter((move) => move.from.endsWith(".go"))) {
    if (path.dirname(from) !== path.dirname(to)) {
      throw cannotMove(`${path.basename(from)} would leave its package, and gopls cannot update the package's users`);
    }
  }
  return view;
}

/** An embedded type gives its name to a field. */
function embeddedFields(scan: Scan, name: string): Run[][] {
  const { text } = scan.source;
  const standsAlone = ({ start, end }: Run) =>
    /[{;\n]\s*\*?(?:\w+\.)?$/.test(text.slice(Math.max(0, start - 80), start)) &&
    /^(?:\[.*\])?[ \t]*[`/;}\r\n]/.test(text.slice(end, end + 80));
  return scan.occurrences(name).flatMap((word) => (standsAlone(word) ? [[word]] : []));
}

/** A package can declare a name twice only in files that are built for different platforms or tags. */
function areTwins(view: View, one: string, other: string): boolean {
  const [first, second] = [one, other].map((file) => {
    const { text } = view.read(file);
    return /^\/\/go:build ignore\b/m.test(text) ? file : /^package\s+(\S+)/m.exec(text)?.[1];
  });
  return path.dirname(one) === path.dirname(other) && first === second;
}

function driver(client: Client): Driver {
  let excluded: string[] = [];
  const gapOf = (files: string[]) =>
    `gopls does not compile ${listed(files.map((file) => displayPath(client.launch.workspace.root, file)))}, which build constraints exclude. Set GOFLAGS=-tags=… to include such a file.`;
  const explained = (method: string) => (params: TextDocumentPositionParams, send: Send) =>
    send(method, params).catch((error: unknown) => {
      if (!isExcluded(error)) throw error;
      throw new RequestRefused("gopls", method, error.status, gapOf([client.fileOf(params.textDocument.uri) ?? ""]));
    });
  const methods = words("definition typeDefinition implementation references hover completion rename");
  return {
    requests: Object.fromEntries(methods.map((name) => [`textDocument/${name}`, explained(`textDocument/${name}`)])),
    async diagnostics(files, view, signal) {
      const session = new Session(client, view, signal);
      const skipped: string[] = [];
      const pull = (file: string) =>
        pullDiagnostics(session, file).catch((error: unknown) => {
          if (!isExcluded(error)) throw error;
          // A file that no build includes is only a gap when it is asked about by name, or changed.
          if (view.overlay.has(file) || files.length === 1) skipped.push(file);
          return [];
        });
      const found = new Map(await mapLimited(files, async (file) => [file, await pull(file)] as const, 4));
      excluded = skipped.sort();
      return found;
    },
    diagnosticGaps: () => (excluded.length > 0 ? [gapOf(excluded)] : []),
    // gopls leaves a new file's package unloaded until it has answered one request about that file.
    async changed(events, signal) {
      const created = events.filter(({ file, type }) => type === "created" && file.endsWith(".go"));
      for (const { file } of new Map(created.map((event) => [path.dirname(event.file), event])).values()) {
        const params = { textDocument: { uri: client.uri(file) }, position: { line: 0, character: 0 } };
        await client.channel.request("textDocument/hover", params, signal).catch(ignoreRefusal);
      }
    },
  };
}

function isExcluded(error: unknown): error is RequestRefused {
  return error instanceof RequestRefused && /no package metadata|no packages? (found )?for/i.test(error.reason);
}
