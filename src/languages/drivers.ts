import type { Diagnostic, PublishDiagnosticsParams } from "vscode-languageserver-protocol";
import { ignoreRefusal } from "../client/channel.js";
import type { Client } from "../client/client.js";
import { diagnoseEach } from "../client/diagnostics.js";
import type { Driver } from "../client/types.js";
import type { Source } from "../workspace/source.js";
import type { FileEvent } from "../workspace/tree.js";
import type { View } from "../workspace/view.js";

/** Resolves once a server that reads its messages in order has read all that was sent so far. */
export async function roundTrip(client: Client, signal: AbortSignal): Promise<void> {
  await client.channel.request("$/polylsp/ping", {}, signal).catch(ignoreRefusal);
}

/** The workspace's files that are in a server's language. */
export function ownFiles({ launch }: Client, view: View): string[] {
  return view.textFiles().filter((file) => launch.languageId(file) !== undefined);
}

/**
 * For a server whose own scan leaves files out or goes stale, but that remembers whatever it has been shown. Every
 * file is shown once `started` resolves, and again when it changes. The server must be restarted to forget one.
 */
export function showingEveryFile(client: Client, started: (signal: AbortSignal) => Promise<void>): Driver {
  const { documents, launch } = client;
  let starting: Promise<void> | undefined;
  let stale: Set<string> | undefined;
  return {
    ready: (signal) => (starting ??= started(signal)),
    async changed(events) {
      for (const { file } of events) if (launch.languageId(file) !== undefined) stale?.add(file);
    },
    async prepare(view) {
      // What a draft changes is open already, unless the draft is on disk in a mirror.
      for (const file of stale ?? ownFiles(client, view)) {
        const source = launch.mirror ? view.find(file) : launch.workspace.read(file);
        if (!source || documents.get(file)) continue;
        documents.open(source);
        documents.close(file);
      }
      stale = new Set();
    },
  };
}

/**
 * For a server that judges each file alone, and pushes diagnostics with no version. It is given a copy under a URI that
 * is used only once, so no verdict on an older text can be taken for this one's.
 */
export function diagnosingCopies(
  client: Client,
  uriOf = (file: string, copy: number) => `${client.uri(file)}#${copy}`,
): Driver {
  const { channel, launch } = client;
  const verdicts = new Map<string, Diagnostic[] | undefined>();
  let copies = 0;
  channel.on("textDocument/publishDiagnostics", ({ uri, diagnostics }: PublishDiagnosticsParams) => {
    if (verdicts.has(uri)) verdicts.set(uri, diagnostics);
  });
  const judge = async ({ file, text }: Source, signal: AbortSignal) => {
    const uri = uriOf(file, ++copies);
    verdicts.set(uri, undefined);
    const textDocument = { uri, text, version: 1, languageId: launch.languageId(file) };
    channel.notify("textDocument/didOpen", { textDocument });
    try {
      await channel.until(() => verdicts.get(uri) !== undefined, signal);
      return verdicts.get(uri)!;
    } finally {
      verdicts.delete(uri);
      if (!channel.lifetime.aborted) {
        // A server may remember a closed document's last text.
        channel.notify("textDocument/didChange", { textDocument: { uri, version: 2 }, contentChanges: [{ text: "" }] });
        channel.notify("textDocument/didClose", { textDocument: { uri } });
      }
    }
  };
  return {
    diagnostics: (files, { view, signal }) => diagnoseEach(files, (file) => judge(view.read(file), signal), 8),
  };
}

/** Whether a file that matches a pattern came or went. */
export function comesOrGoes(pattern: RegExp): (event: FileEvent) => boolean {
  return ({ file, type }) => type !== "changed" && pattern.test(file);
}
