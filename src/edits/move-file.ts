import { lstatSync, readdirSync } from "node:fs";
import path from "node:path";
import { WillRenameFilesRequest } from "vscode-languageserver-protocol";
import type { Mention } from "../analysis/references.js";
import { noteBlindSpots } from "../analysis/references.js";
import { invalid, LspError } from "../base/errors.js";
import { isInside } from "../base/paths.js";
import { escapeRegExp } from "../base/words.js";
import type { Language, Move } from "../languages/types.js";
import type { Call } from "../registry/call.js";
import { statIfPresent } from "../workspace/stamp.js";
import type { View } from "../workspace/view.js";
import { noteEmbeddedPaths } from "./embedders.js";
import { workbenchOf, type Plan } from "./plan.js";
import { applyEdits, applyMoves, movesOf, stepsOf } from "./workspace-edit.js";

export async function planMove(call: Call, requested: Move): Promise<Plan & { mentions: Mention[] }> {
  const moves = checkedMoves(call, requested);
  const isDirectory = moves[0]?.from !== requested.from;
  const languages = languagesInvolved(call, moves);
  let view = call.view;
  for (const language of languages) view = await updateImports(call.on(view), language, requested, moves);
  view = applyMoves(view, moves);

  const mentions = mentionsOfPath(call.on(view), requested, languages);
  noteEmbeddedPaths(call, moves);
  return { view, moves, directories: isDirectory ? [requested] : [], onlyMoves: true, mentions };
}

function checkedMoves(call: Call, { from, to }: Move): Move[] {
  const moves = movesOf(call.view, { from, to });
  if (moves.length === 0) {
    throw new LspError("not_found", {
      message: `${from} does not exist, or holds no files.`,
      remedy: "Check the path.",
    });
  }
  if (isInside(from, to))
    throw invalid(`${call.show(from)} cannot be moved onto or into itself.`, "Choose another path for `to`.");
  if (
    movesOf(call.view, { from: to, to }).length > 0 ||
    (statIfPresent(to)?.isDirectory() && readdirSync(to).length === 0)
  ) {
    throw invalid(`${call.show(to)} already exists.`, "Give the full new path as `to`, and choose one that is free.");
  }
  if (statIfPresent(from)?.isDirectory()) {
    const { tree } = call.view.workspace;
    const known = (file: string) =>
      tree.files.has(file) || tree.directories.has(file) || tree.packages.get(file)?.listings.length === 0;
    const directories = [...tree.directories].filter(([directory]) => isInside(from, directory));
    const stranger = directories
      .flatMap(([directory, { names }]) => [...names].map((name) => path.join(directory, name)))
      .find((file) => !known(file));
    if (stranger) {
      const what = lstatSync(stranger).isSymbolicLink()
        ? "a link to a directory"
        : "installed packages or another repository";
      throw invalid(
        `${call.show(stranger)} is ${what}, which a move cannot take along.`,
        "Remove it first, or move the other files one by one.",
      );
    }
  }
  return moves;
}

/** The languages of the moved files. A file of no language, such as a picture, may be imported by any that can follow it. */
function languagesInvolved(call: Call, moves: readonly Move[]): Language[] {
  const own = moves.map(({ from }) => call.catalog.languageOf(from));
  const programs = own.flatMap((language) =>
    language && !language.data && !language.auxiliary && !language.embeds ? language : [],
  );
  if (programs.length === own.length) return [...new Set(programs)];
  const present = new Set(call.view.files().map((file) => call.catalog.languageOf(file)));
  const follows = ({ data, auxiliary, refactorings }: Language) =>
    data || auxiliary ? refactorings?.updateImports : refactorings?.brokenImports;
  return [...new Set([...programs, ...[...present].flatMap((each) => (each && follows(each) ? each : []))])];
}

async function updateImports(call: Call, language: Language, requested: Move, moves: readonly Move[]): Promise<View> {
  const isOwn = (file: string) => call.catalog.languageOf(file)?.id === language.id;
  const sample = moves.find(({ from }) => isOwn(from))?.from;
  const { updateImports: own } = language.refactorings ?? {};
  if (own) {
    for (const gap of call.view.workspace.blindSpots(isOwn)) call.notes.incomplete(gap);
    return own(workbenchOf(call), requested, moves);
  }
  if (sample === undefined) return call.view;
  const server = await call.server(sample);
  if (!server.slot.supports("moveFile")) {
    throw new LspError("unsupported_action", {
      message: `${server.name} cannot update imports for a moved file, so ${call.show(requested.from)} was not moved.`,
      remedy: "Move it yourself and correct its importers, then run diagnostics.",
    });
  }
  noteBlindSpots(call, server);
  const files = [{ oldUri: server.client.uri(requested.from), newUri: server.client.uri(requested.to) }];
  const steps = stepsOf(server, await server.request(WillRenameFilesRequest.type, { files }, sample));
  const originOf = (file: string) => moves.find(({ to }) => to === file)?.from ?? file;
  return steps.reduce(
    (view, step) => (step.kind === "edit" ? applyEdits(view, new Map([[originOf(step.file), step.edits]])) : view),
    call.view,
  );
}

/** The files that still seem to name the old path once the imports are updated. */
function mentionsOfPath(after: Call, { from, to }: Move, languages: readonly Language[]): Mention[] {
  const { name, base, dir } = path.parse(from);
  const stem = name === "index" ? path.basename(dir) : name;
  const asPath = new RegExp(
    `(?<![\\w.-])${escapeRegExp(base)}(?![\\w-])|/${escapeRegExp(stem)}(?:\\.\\w+)?(?=["'\`/])`,
    "g",
  );
  const fresh = to
    .replaceAll(path.sep, "/")
    .replace(/\.[^./]+$/, "")
    .split("/")
    .slice(-2)
    .join("/");
  const holders = new Set([...after.view.filesWith(name), ...after.view.filesWith(stem)]);
  return [...holders].sort().flatMap((file) => {
    const text = after.scan(file);
    const isRead = languages.some(({ id }) => id === after.catalog.languageOf(file)?.id);
    const count = [...text.source.text.matchAll(asPath)].filter(({ index, 0: match }) => {
      if (text.source.text.slice(Math.max(0, index - fresh.length), index + match.length).includes(fresh)) return false;
      return !isRead || (text.regionAt(index) === "string" && !text.inLinkage(index));
    }).length;
    return count > 0 ? [{ file, count }] : [];
  });
}
