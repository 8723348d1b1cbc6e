import path from "node:path";
import type { Client } from "../../client/client.js";
import type { Driver } from "../../client/types.js";
import { grammar, navigation } from "../common.js";
import { comesOrGoes, diagnosingCopies, showingEveryFile } from "../drivers.js";
import { someSass } from "../pins/some-sass-language-server.js";
import type { Language } from "../types.js";

const CSS = grammar("css");
/** SCSS has no grammar of its own. That of CSS finds its comments and strings, once its sigils look like letters. */
const SCSS = {
  ...CSS,
  disguise: (text: string) => text.replace(/#\{[^{}"'\n]*\}|[$%]/g, (sigil) => "_".repeat(sigil.length)),
};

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
  syntax: { grammar: (file) => (/\.scss$/i.test(file) ? SCSS : CSS), identifier: /-{0,2}[\p{L}_][\p{L}\d_-]*/u },
  symbols: { pathOf: (name) => [name.replace(/^[$%.#](?=[\w-]+$)/, "")] },
  refactorings: {
    updateImports: async ({ view }, _requested, moves) => (await import("./imports.js")).updateImports(view, moves),
  },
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
    unchecked: {
      cause: "Style sheets are checked one by one for syntax, not compiled.",
      remedy: "Run the build to be sure.",
    },
  };
}
