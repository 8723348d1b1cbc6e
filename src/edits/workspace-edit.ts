import type { WorkspaceEdit } from "vscode-languageserver-protocol";
import { uniqueBy } from "../base/collections.js";
import { LspError } from "../base/errors.js";
import { isInside } from "../base/paths.js";
import type { Session } from "../client/session.js";
import type { Move } from "../languages/types.js";
import { Source, type Edit } from "../workspace/source.js";
import type { View } from "../workspace/view.js";

export type Step =
  | { kind: "edit"; file: string; edits: Edit[] }
  | { kind: "create"; file: string }
  | { kind: "delete"; file: string }
  | ({ kind: "move" } & Move);

/** A server's edit as steps, in whichever of the protocol's two forms it came. */
export function stepsOf(session: Session, edit: WorkspaceEdit | null | undefined): Step[] {
  const { workspace } = session.view;
  return allSteps(session, edit).filter((step) => !workspace.inOtherWorktree("file" in step ? step.file : step.from));
}

function allSteps(session: Session, edit: WorkspaceEdit | null | undefined): Step[] {
  const fileOf = (uri: string) => {
    const file = session.fileOf(uri);
    if (file !== undefined) return file;
    const message = `The change reaches into ${uri}, which is not a file.`;
    throw new LspError("outside_root", { message, remedy: "Change only what the project itself declares." });
  };
  if (!edit?.documentChanges?.length) {
    return Object.entries(edit?.changes ?? {}).map(([uri, edits]) => ({ kind: "edit", file: fileOf(uri), edits }));
  }
  return edit.documentChanges.map((change): Step => {
    if ("textDocument" in change) {
      const edits = change.edits.map((each) => ({
        range: each.range,
        newText: "newText" in each ? each.newText : each.snippet.value,
      }));
      return { kind: "edit", file: fileOf(change.textDocument.uri), edits };
    }
    if (change.kind === "rename") return { kind: "move", from: fileOf(change.oldUri), to: fileOf(change.newUri) };
    return { kind: change.kind, file: fileOf(change.uri) };
  });
}

export function applySteps(view: View, steps: readonly Step[]): { view: View; moves: Move[] } {
  const moves: Move[] = [];
  let current = view;
  for (const step of steps) {
    if (step.kind === "edit") current = applyEdits(current, new Map([[step.file, step.edits]]));
    else if (step.kind === "create")
      current = current.with([[step.file, current.find(step.file) ?? Source.fromText(step.file, "")]]);
    else if (step.kind === "delete") current = current.with(filesAt(current, step.file).map((file) => [file, null]));
    else {
      const moved = movesOf(current, step);
      current = applyMoves(current, moved);
      moves.push(...moved);
    }
  }
  return { view: current, moves };
}

/** Applies edits that were all made against `view`. New text takes the line ends that its file has. */
export function applyEdits(view: View, edits: ReadonlyMap<string, readonly Edit[]>): View {
  const changes = [...edits].map(([file, own]) => {
    const source = view.read(file);
    const shared = view.workspace.aliasesOf(file).flatMap((alias) => (alias === file ? [] : (edits.get(alias) ?? [])));
    const all =
      shared.length > 0
        ? uniqueBy([...own, ...shared], (each) =>
            JSON.stringify([each.range.start.line, each.range.start.character, each.newText]),
          )
        : own;
    if (all.length === 0) return [file, source] as const;
    const edited = source.withEdits(
      all.map(({ range, newText }) => ({ range, newText: withLineEnds(newText, source.eol) })),
    );
    // Formatters that know only one line end strip the carriage returns from lines that they otherwise leave alone.
    const allCrlf = source.eol === "\r\n" && !/(?<!\r)\n/.test(source.text);
    return [file, allCrlf ? edited.withText(edited.text.replace(/\r*\n/g, "\r\n")) : edited] as const;
  });
  return view.with(changes);
}

export function applyMoves(view: View, moves: readonly Move[]): View {
  for (const { to } of moves) {
    if (!view.find(to)) continue;
    throw new LspError("invalid_input", {
      message: `${to} already exists.`,
      remedy: "Choose another path, or remove that file first.",
    });
  }
  return view.with(moves.flatMap(({ from, to }) => [[from, null] as const, [to, view.read(from)] as const]));
}

/** A move of a file or a directory, file by file. */
export function movesOf(view: View, { from, to }: Move): Move[] {
  return filesAt(view, from).map((file) => ({ from: file, to: to + file.slice(from.length) }));
}

export function withLineEnds(text: string, eol: string): string {
  return text.replace(/\r?\n/g, eol);
}

/** The file at a path, or all those below it, the ignored ones too. */
function filesAt(view: View, path: string): string[] {
  if (view.find(path)) return [path];
  const known = new Set([...view.workspace.tree.files.keys(), ...view.overlay.keys()]);
  return [...known].filter((file) => isInside(path, file) && view.find(file)).sort();
}
