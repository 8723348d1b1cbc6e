import path from "node:path";
import type { Client } from "../../client/client.js";
import type { Driver } from "../../client/types.js";
import { navigation, quotedStrings } from "../common.js";
import { someSass } from "../pins/some-sass-language-server.js";
import type { Language } from "../types.js";
import { comesOrGoes, diagnosingCopies, showingEveryFile } from "../drivers.js";
import { updateImports } from "./imports.js";

export const css: Language = {
  id: "css",
  title: "CSS, SCSS",
  aliases: ["scss"],
  extensions: { ".css": "css", ".scss": "scss" },
  data: true,
  rootMarkers: [],
  servers: [
    {
      ...someSass,
      command: "some-sass-language-server",
      args: ["--stdio"],
      features: [...navigation, "documentHighlight", "moveFile"],
      // They are refactorings for a selection, with placeholder names for an editor to fill in.
      unusable: ["codeAction"],
      // It keeps what a `@use` resolved to.
      restartOn: comesOrGoes(/\.s?css$/),
      driver,
      configure: () => ({ settings: { somesass: {}, editor: {} } }),
    },
  ],
  syntax: {
    identifier: /-{0,2}[\p{L}_][\p{L}\d_-]*/u,
    comment: /\/\*[\s\S]*?\*\/|(?<![:(])\/\/.*/,
    string: quotedStrings,
    accessor: /(?!)/,
  },
  outline: { pathOf: (name) => [name.replace(/^[$%.#](?=[\w-]+$)/, "")] },
  refactorings: { updateImports: async (bench, _requested, moves) => updateImports(css.syntax, bench, moves) },
};

function driver(client: Client): Driver {
  // A request for links is one of the few that wait for the server's first scan, and it needs an open document.
  const scanned = async (signal: AbortSignal) => {
    const textDocument = { uri: "untitled:empty.scss", languageId: "scss", version: 1, text: "" };
    client.channel.notify("textDocument/didOpen", { textDocument });
    await client.channel.request("textDocument/documentLink", { textDocument }, signal);
  };
  return {
    ...showingEveryFile(client, scanned),
    // It goes by a URI's extension, and a copy with a place on disk would count among the references.
    ...diagnosingCopies(client, (file, copy) => `untitled:${copy}${path.extname(file)}`),
    diagnosticGaps: () => ["Style sheets are checked one by one for syntax, not compiled. Run the build to be sure."],
  };
}
