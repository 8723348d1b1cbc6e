import type { Diagnostic, DocumentSymbolParams, SymbolInformation } from "vscode-languageserver-protocol";
import { LspError } from "../base/errors.js";
import type { Client } from "../client/client.js";
import type { Driver, Send } from "../client/types.js";
import type { View } from "../workspace/view.js";
import { grammar, navigation, words } from "./common.js";
import { ownFiles, roundTrip } from "./drivers.js";
import { fortls } from "./pins/fortls.js";
import type { Language } from "./types.js";

const EXTENSIONS = words(".f .for .ftn .fpp .f77 .f90 .f95 .f03 .f08 .f18");
const FREE_FORM = grammar("fortran");
/** In fixed form, a `C` or `*` in the first column starts a comment. The grammar knows only `!`. */
const FIXED_FORM = { ...FREE_FORM, disguise: (text: string) => text.replace(/^(?:\*|c(?![a-z]))/gim, "!") };

export const fortran: Language = {
  id: "fortran",
  title: "Fortran",
  extensions: Object.fromEntries(EXTENSIONS.map((extension) => [extension, "fortran"])),
  rootMarkers: [[".fortls", ".fortlsrc", ".fortls.json"], ["fpm.toml"]],
  servers: [
    {
      ...fortls,
      command: "fortls",
      // It would otherwise upgrade itself with pip.
      args: ["--disable_autoupdate", "--nthreads", "2"],
      features: [...navigation, "calls"],
      // It leads from a type-bound procedure to its body, but not from a deferred one to its overrides.
      unusable: ["implementation"],
      alwaysRuns: "the conditions of `#if` lines, as Python",
      // It reads an opened file from the disk, whatever text it is given.
      drafts: "nothing",
      // Its links between files outlive the declarations that they lead to, so a change is taken in by starting anew.
      restartOn: ({ file }) => /\.(f(or|tn|pp|\d\d)?|inc|fortls(rc|\.json)?)$/i.test(file),
      driver,
    },
  ],
  syntax: {
    grammar: (file) => (/\.f(9\d|0\d|18)$/i.test(file) ? FREE_FORM : FIXED_FORM),
    identifier: /[A-Za-z]\w*/,
    // Fortran reserves no word, but the server misreads a line that has one of these as a name.
    keywords: words("call contains do else end function if module program subroutine then type use"),
    ignoresCase: true,
  },
};

function driver(client: Client): Driver {
  const { channel, published, documents } = client;
  const resent = new Set<string>();
  return {
    // It keeps a byte order mark as text, unless the document is sent as a change.
    async prepare(view) {
      for (const file of ownFiles(client, view)) {
        if (resent.has(file)) continue;
        resent.add(file);
        const source = view.read(file);
        if (!source.bom) continue;
        documents.open(source, { hold: true });
        documents.open(source, { resend: true });
      }
    },
    requests: { "textDocument/documentSymbol": outline },
    // It checks a file when told that it was saved, before it reads the next message.
    async diagnostics(files, { signal }) {
      const since = client.publications;
      for (const file of files) channel.notify("textDocument/didSave", { textDocument: { uri: client.uri(file) } });
      await roundTrip(client, signal);
      resent.clear();
      const verdict = (file: string): Diagnostic[] => {
        const latest = published.get(file);
        if (latest && latest.sequence > since) return latest.diagnostics;
        throw new LspError("server_failed", {
          message: `fortls could not parse ${file}.`,
          remedy: "Compile it instead.",
        });
      };
      return { found: new Map(files.map((file) => [file, verdict(file)])) };
    },
    unchecked: {
      cause: "fortls checks declarations and block structure, not types or calls.",
      remedy: "Compile to be sure.",
    },
  };

  /** Its ranges run from the start of the first line to the start of the last. */
  async function outline(params: DocumentSymbolParams, send: Send, view: View): Promise<SymbolInformation[]> {
    const source = view.read(client.fileOf(params.textDocument.uri)!);
    const symbols = await send<SymbolInformation[]>("textDocument/documentSymbol", params);
    for (const { range } of symbols.map(({ location }) => location)) {
      range.end.character = source.line(range.end.line).length;
    }
    return symbols;
  }
}
