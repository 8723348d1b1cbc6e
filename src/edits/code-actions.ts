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
import { uniqueBy } from "../base/collections.js";
import { listed } from "../base/words.js";
import { diagnose } from "../client/diagnostics.js";
import type { Call, Server } from "../registry/call.js";
import { comparePoints, type Place, type Source } from "../workspace/source.js";
import { workbenchOf, type Plan } from "./plan.js";
import { applyEdits, applySteps, stepsOf } from "./workspace-edit.js";

/** What the server offers at a place, bare commands included. */
export async function codeActionsAt(
  call: Call,
  place: Place,
  only?: string[],
  known?: Diagnostic[],
): Promise<CodeAction[]> {
  const { file, start, end } = place;
  const server = (await call.server(file)).require("codeAction");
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
export async function planCodeAction(call: Call, file: string, offered: CodeAction): Promise<Plan> {
  const server = await call.server(file);
  const { client } = server;
  const provider = client.capabilities.codeActionProvider;
  const resolvable =
    !offered.edit && offered.data !== undefined && typeof provider === "object" && provider.resolveProvider;
  const action = resolvable ? await server.request(CodeActionResolveRequest.type, offered, file) : offered;
  const edits: WorkspaceEdit[] = action.edit ? [action.edit] : [];
  if (action.command && !action.edit) {
    const { command, arguments: args = [] } = action.command;
    const carried = (args as unknown[]).filter(isWorkspaceEdit);
    edits.push(...carried);
    client.editSink = edits;
    try {
      const runs = carried.length === 0 && server.slot.placement.choice.spec.editCommands?.test(command);
      if (runs) await server.request(ExecuteCommandRequest.type, { command, arguments: args }, file);
      else if (carried.length === 0)
        call.notes.warn(
          `"${action.title}" is the command ${command}, which is not known to be only an edit, so it was not run.`,
        );
    } finally {
      client.editSink = undefined;
    }
  }
  return applySteps(
    call.view,
    edits.flatMap((edit) => stepsOf(server, edit)),
  );
}

export async function planOrganizeImports(call: Call, file: string): Promise<Plan> {
  const { language } = (await call.server(file)).require("organizeImports");
  const own = language.refactorings?.organizeImports;
  if (own) return { view: await own(workbenchOf(call), file), check: [file] };
  const { text } = call.view.read(file);
  const [action] = await codeActionsAt(
    call,
    call.view.read(file).place(0, text.length),
    ["source.organizeImports"],
    [],
  );
  return action ? planCodeAction(call, file, action) : { view: call.view };
}

/** Takes one import fix at a time, since each moves the text. */
export async function planAddImports(call: Call, file: string): Promise<Plan> {
  const { language } = (await call.server(file)).require("addMissingImports");
  const { addMissingImports: own, importFix } = language.refactorings ?? {};
  if (own) return { view: await own(workbenchOf(call), file), check: [file] };
  const tried = new Set<string>();
  for (let current = call; ;) {
    const source = current.view.read(file);
    const errors = await diagnosticsOf(await current.server(file), file);
    const keyOf = ({ range, code }: Diagnostic) => `${code} ${source.slice(range)}`;
    const next = errors
      .sort((a, b) => comparePoints(a.range.start, b.range.start))
      .find((each) => (each.severity ?? 1) <= 2 && !tried.has(keyOf(each)));
    if (!next) return { view: current.view, check: [file] };
    tried.add(keyOf(next));
    const offered = await codeActionsAt(current, { file, ...next.range }, ["quickfix"], [next]);
    const fixes = offered.filter(({ title }) => importFix?.test(title));
    if (fixes[0]) current = call.on((await planCodeAction(current, file, fixes[0])).view);
    if (fixes.length > 1) {
      call.notes.warn(
        `\`${source.slice(next.range)}\` can be imported in several ways, and the first was taken: ${listed(fixes.map(({ title }) => title))}.`,
      );
    }
  }
}

export async function planFormat(call: Call, file: string): Promise<Plan> {
  const server = (await call.server(file)).require("formatting");
  const params = { ...server.document(file), options: indentationOf(call.view.read(file)) };
  const edits = (await server.request(DocumentFormattingRequest.type, params, file)) ?? [];
  return { view: applyEdits(call.view, new Map([[file, edits]])), check: [file] };
}

/** A file keeps the indentation that it has. */
function indentationOf({ text }: Source): { tabSize: number; insertSpaces: boolean } {
  const indent = /[{:([]\r?\n([ \t]+)[^\s*]/.exec(text)?.[1] ?? /^([ \t]+)[^\s*]/m.exec(text)?.[1] ?? "  ";
  return { insertSpaces: !indent.includes("\t"), tabSize: indent.length === 2 ? 2 : 4 };
}

async function diagnosticsOf(server: Server, file: string): Promise<Diagnostic[]> {
  return server.slot.supports("diagnostics") ? ((await diagnose(server, [file])).get(file) ?? []) : [];
}

function asAction(offered: Command | CodeAction): CodeAction {
  return typeof offered.command === "string"
    ? { title: offered.title, command: offered as Command }
    : (offered as CodeAction);
}

function isWorkspaceEdit(value: unknown): value is WorkspaceEdit {
  return typeof value === "object" && value !== null && ("changes" in value || "documentChanges" in value);
}
