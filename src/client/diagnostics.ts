import { DocumentDiagnosticRequest, type Diagnostic } from "vscode-languageserver-protocol";
import { mapLimited } from "../base/async.js";
import type { Session } from "./session.js";

/** The diagnostics of some files, as of the session's view. A file is only ever clean because the server said so. */
export async function diagnose(session: Session, files: readonly string[]): Promise<Map<string, Diagnostic[]>> {
  const { client, view, signal } = session;
  await session.prepare();
  if (client.driver.diagnostics) return client.driver.diagnostics(files, view, signal);
  const ask = client.advertises("pullDiagnostics") ? pullDiagnostics : pushedDiagnostics;
  return new Map(await mapLimited(files, async (file) => [file, await ask(session, file)] as const, 4));
}

export async function pullDiagnostics(session: Session, file: string): Promise<Diagnostic[]> {
  const params = session.document(file);
  const report = await session.request(DocumentDiagnosticRequest.type, params, file, { passing: true });
  // gopls leaves a full report's `kind` empty. lua-language-server pushes its findings, then answers "unchanged".
  return "items" in report ? report.items : (session.client.published.get(file)?.diagnostics ?? []);
}

/** Sends the file again, since what it depends on may have changed, and waits for the verdict on that version. */
export async function pushedDiagnostics(session: Session, file: string): Promise<Diagnostic[]> {
  const { client, view, signal } = session;
  const since = client.publications;
  const version = client.documents.open(view.read(file), { resend: true });
  const verdict = () => {
    const latest = client.published.get(file);
    return latest && latest.sequence > since && (latest.version ?? version) >= version ? latest : undefined;
  };
  await client.channel.until(() => verdict() !== undefined, signal);
  return verdict()?.diagnostics ?? [];
}
