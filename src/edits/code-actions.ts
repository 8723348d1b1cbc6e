import {
  CodeActionRequest,
  CodeActionResolveRequest,
  DocumentFormattingRequest,
  ExecuteCommandRequest,
  type CodeAction,
  type Command,
  type Diagnostic,
  type WorkspaceEdit,
} from "vscode-languageserver-protocol";
import { workbenchOf } from "../analysis/references.js";
import { uniqueBy } from "../base/collections.js";
import { listed } from "../base/words.js";
import { diagnose } from "../client/diagnostics.js";
import type { Session } from "../client/session.js";
import type { Server } from "../registry/server.js";
import type { Servers } from "../registry/servers.js";
import type { Snapshot } from "../registry/snapshot.js";
import { comparePoints, type Place, type Source } from "../workspace/source.js";
import type { ParsedFile } from "../workspace/syntax.js";
import type { Plan } from "./plan.js";
import { applyEdits, applySteps, stepsOf } from "./workspace-edit.js";

/** What the server offers at a place, bare commands included. */
export async function codeActionsAt(
  servers: Servers,
  place: Place,
  only?: string[],
  known?: Diagnostic[],
): Promise<CodeAction[]> {
  const { file, start, end } = place;
  const server = await servers.for(file, "codeAction");
  const onSameLines = ({ range }: Diagnostic) => range.start.line <= end.line && start.line <= range.end.line;
  const diagnostics = known ?? (await diagnosticsOf(server, file)).filter(onSameLines);
  const params = { ...server.document(file), range: { start, end }, context: { diagnostics, only } };
  const offered = ((await server.request(CodeActionRequest.type, params, file)) ?? []).map(asAction);
  const isWanted = ({ kind }: CodeAction) => !only || only.some((prefix) => `${kind}.`.startsWith(`${prefix}.`));
  return uniqueBy(
    offered.filter((action) => !action.disabled && isWanted(action)),
    ({ title, kind }) => `${kind} ${title}`,
  );
}

/** An action's change may come with it, on resolving it, or as edits that the server asks for while a command runs. */
export async function planCodeAction(servers: Servers, file: string, offered: CodeAction): Promise<Plan> {
  const server = await servers.for(file);
  const { client } = server;
  const warnings: string[] = [];
  const provider = client.capabilities.codeActionProvider;
  const resolvable =
    !offered.edit && offered.data !== undefined && typeof provider === "object" && provider.resolveProvider;
  const action = resolvable ? await server.request(CodeActionResolveRequest.type, offered, file) : offered;
  const edits: WorkspaceEdit[] = action.edit ? [action.edit] : [];
  if (action.command && !action.edit) {
    const { command, arguments: args = [] } = action.command;
    const carried = (args as unknown[]).filter(isWorkspaceEdit);
    edits.push(...carried);
    if (carried.length === 0 && server.spec.editCommands?.test(command)) {
      // The server's requests for edits say nothing of what they are for, so it runs one command at a time.
      const run = (session: Session) => {
        client.editSink = edits;
        const running = session.request(ExecuteCommandRequest.type, { command, arguments: args }, file);
        return running.finally(() => (client.editSink = undefined));
      };
      await server.inTurn(run, { alone: true });
    } else if (carried.length === 0) {
      warnings.push(
        `"${action.title}" is the command ${command}, which is not known to be only an edit, so it was not run.`,
      );
    }
  }
  const steps = edits.flatMap((edit) => stepsOf(server, edit));
  return { ...applySteps(servers.snapshot.view, steps), warnings };
}

export async function planOrganizeImports(servers: Servers, file: string): Promise<Plan> {
  const { language } = await servers.for(file, "organizeImports");
  const { snapshot } = servers;
  const source = snapshot.view.read(file);
  const sourceAction = async (kind: string): Promise<Plan> => {
    const [action] = await codeActionsAt(servers, source.place(0, source.text.length), [kind], []);
    return action ? planCodeAction(servers, file, action) : { view: snapshot.view };
  };
  const own = language.refactorings?.organizeImports;
  const viewOf = async (kind: string) => (await sourceAction(kind)).view;
  return tidied(
    snapshot,
    file,
    await (own?.(workbenchOf(servers), file, viewOf) ?? sourceAction("source.organizeImports")),
  );
}

/** Takes one import fix at a time, since each moves the text. */
export async function planAddImports(servers: Servers, file: string): Promise<Plan> {
  const { language } = await servers.for(file, "addMissingImports");
  const { addMissingImports: own, importFix } = language.refactorings ?? {};
  if (own) return tidied(servers.snapshot, file, await own(workbenchOf(servers), file));
  const tried = new Set<string>();
  const warnings: string[] = [];
  for (let current = servers; ;) {
    const source = current.snapshot.view.read(file);
    const errors = await diagnosticsOf(await current.for(file), file);
    const keyOf = ({ range, code }: Diagnostic) => `${code} ${source.slice(range)}`;
    const next = errors
      .sort((a, b) => comparePoints(a.range.start, b.range.start))
      .find((each) => (each.severity ?? 1) <= 2 && !tried.has(keyOf(each)));
    if (!next) return tidied(servers.snapshot, file, { view: current.snapshot.view, warnings });
    tried.add(keyOf(next));
    const offered = await codeActionsAt(current, { file, ...next.range }, ["quickfix"], [next]);
    const fixes = offered.filter(({ title }) => importFix?.test(title));
    if (fixes[0]) current = servers.on((await planCodeAction(current, file, fixes[0])).view);
    if (fixes.length > 1) {
      warnings.push(
        `\`${source.slice(next.range)}\` can be imported in several ways, and the first was taken: ${listed(fixes.map(({ title }) => title))}.`,
      );
    }
  }
}

export async function planFormat(servers: Servers, file: string): Promise<Plan> {
  const server = await servers.for(file, "formatting");
  const params = { ...server.document(file), options: indentationOf(servers.snapshot.view.read(file)) };
  const edits = (await server.request(DocumentFormattingRequest.type, params, file)) ?? [];
  return {
    view: applyEdits(servers.snapshot.view, new Map([[file, edits]])),
    names: { gone: [], added: [], topLevel: true },
  };
}

/** A change to a file's imports matters elsewhere only by the names that the file loses, and could have handed on. */
function tidied(snapshot: Snapshot, file: string, plan: Plan): Plan {
  const namesIn = (text: ParsedFile) => text.all("import").flatMap(({ start, end }) => text.words(start, end));
  const kept = new Set(namesIn(snapshot.on(plan.view).parse(file)).map(({ name }) => name));
  const gone = namesIn(snapshot.parse(file)).flatMap(({ name }) => (kept.has(name) ? [] : name));
  return { ...plan, names: { gone, added: [], topLevel: true } };
}

/** A file keeps the indentation that it has. */
function indentationOf({ text }: Source): { tabSize: number; insertSpaces: boolean } {
  const indent = /[{:([]\r?\n([ \t]+)[^\s*]/.exec(text)?.[1] ?? /^([ \t]+)[^\s*]/m.exec(text)?.[1] ?? "  ";
  return { insertSpaces: !indent.includes("\t"), tabSize: indent.length === 2 ? 2 : 4 };
}

async function diagnosticsOf(server: Server, file: string): Promise<Diagnostic[]> {
  return server.slot.supports("diagnostics") ? ((await diagnose(server, [file])).found.get(file) ?? []) : [];
}

function asAction(offered: Command | CodeAction): CodeAction {
  return typeof offered.command === "string"
    ? { title: offered.title, command: offered as Command }
    : (offered as CodeAction);
}

function isWorkspaceEdit(value: unknown): value is WorkspaceEdit {
  return typeof value === "object" && value !== null && ("changes" in value || "documentChanges" in value);
}
