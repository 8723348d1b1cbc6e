import path from "node:path";
import type { Client } from "../client/client.js";
import { RequestRefused } from "../client/channel.js";
import type { Driver } from "../client/types.js";
import type { Run, Scan } from "../workspace/syntax.js";
import type { View } from "../workspace/view.js";
import { anyOf, navigation, quotedStrings, slashComments, words } from "./common.js";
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
      features: [
        ...navigation,
        "typeDefinition",
        "implementation",
        "typeHierarchy",
        "documentHighlight",
        "calls",
        "formatting",
        "codeAction",
        "organizeImports",
        "addMissingImports",
        "moveFile",
      ],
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
  return {
    // gopls leaves a new file's package unloaded until it has answered one request about that file.
    async changed(events, signal) {
      const created = events.filter(({ file, type }) => type === "created" && file.endsWith(".go"));
      for (const { file } of new Map(created.map((event) => [path.dirname(event.file), event])).values()) {
        const params = { textDocument: { uri: client.uri(file) }, position: { line: 0, character: 0 } };
        await client.channel.request("textDocument/hover", params, signal).catch((error: unknown) => {
          if (!(error instanceof RequestRefused)) throw error;
        });
      }
    },
  };
}
