import { lstatSync, readdirSync } from "node:fs";
import path from "node:path";
import { WillRenameFilesRequest } from "vscode-languageserver-protocol";
import { foreignImportGaps } from "../analysis/foreign.js";
import { searchGapsOf, workbenchOf, type Mention } from "../analysis/references.js";
import { invalid, LspError } from "../base/errors.js";
import { isInside } from "../base/paths.js";
import { escapeRegExp, listed } from "../base/words.js";
import type { Language, Move, Problem, Refactored } from "../languages/types.js";
import type { Servers } from "../registry/servers.js";
import type { Snapshot } from "../registry/snapshot.js";
import { remarksOf } from "../workspace/gaps.js";
import { statIfPresent } from "../workspace/stamp.js";
import type { View } from "../workspace/view.js";
import { chain, type Plan } from "./plan.js";
import { applyMoves, applySteps, movesOf, stepsOf } from "./workspace-edit.js";

/** Moves a file or a directory, and with a file whatever a convention keeps beside it. */
export async function planMove(servers: Servers, requested: Move): Promise<Plan & { mentions: Mention[] }> {
  const { snapshot } = servers;
  const conventionsFor = ({ from }: Move) => snapshot.languageOf(from)?.refactorings?.conventions ?? [];
  const first = await planOneMove(servers, requested);
  let plan: Plan = first;
  for (const move of conventionsFor(requested).flatMap(
    ({ movesWith }) => movesWith?.(requested, snapshot.view) ?? [],
  )) {
    if (move.from !== move.to && plan.view.find(move.from))
      plan = chain(plan, await planOneMove(servers.on(plan.view), move));
  }
  const problems = (plan.moves ?? []).flatMap((move) =>
    conventionsFor(move).flatMap(({ objectToMove }) => {
      const message = objectToMove?.(move);
      return message === undefined ? [] : { ...plan.view.read(move.to).place(0, 0), message };
    }),
  );
  problems.push(...partedVariants(snapshot, plan));
  return { ...plan, problems: [...(plan.problems ?? []), ...problems], onlyMoves: true, mentions: first.mentions };
}

/** The moved files that would no longer be loaded in the place of their variants. */
function partedVariants(snapshot: Snapshot, { view, moves = [] }: Plan): Problem[] {
  const destinations = new Map(moves.map(({ from, to }) => [from, to]));
  return moves.flatMap(({ from, to }) => {
    const conventions = snapshot.languageOf(from)?.refactorings?.conventions ?? [];
    const variantsIn = (where: View, file: string) =>
      conventions.flatMap(({ variantsOf }) => variantsOf?.(where, file) ?? []);
    const parted = variantsIn(snapshot.view, from).filter(
      (file) => !variantsIn(view, to).includes(destinations.get(file) ?? file),
    );
    if (parted.length === 0) return [];
    const files = listed([...new Set(parted)].map((file) => snapshot.show(file)));
    const message = `On another platform ${files} is loaded in the place of this file, and no longer would be.`;
    return { ...view.read(to).place(0, 0), message };
  });
}

async function planOneMove(servers: Servers, requested: Move): Promise<Plan & { mentions: Mention[] }> {
  const { snapshot } = servers;
  const moves = checkedMoves(snapshot, requested);
  const isDirectory = moves[0]?.from !== requested.from;
  const languages = languagesInvolved(snapshot, moves);
  let updated: Refactored = { view: snapshot.view };
  for (const language of languages) {
    const next = await updateImports(servers.on(updated.view), language, requested, moves);
    const problems = [...(updated.problems ?? []), ...(next.problems ?? [])];
    updated = { view: next.view, problems, ...remarksOf(updated, next) };
  }
  const view = applyMoves(updated.view, moves);
  const ids = languages.map(({ id }) => id);
  return {
    view,
    moves,
    problems: updated.problems,
    directories: isDirectory ? [requested] : [],
    onlyMoves: true,
    names: { gone: [...new Set(moves.map(({ from }) => path.parse(from).name))], added: [], topLevel: false },
    mentions: mentionsOfPath(snapshot.on(view), requested, languages),
    ...remarksOf(updated, { gaps: foreignImportGaps(snapshot, moves, ids) }),
  };
}

function checkedMoves(snapshot: Snapshot, { from, to }: Move): Move[] {
  const moves = movesOf(snapshot.view, { from, to });
  if (moves.length === 0) {
    throw new LspError("not_found", {
      message: `${from} does not exist, or holds no files.`,
      remedy: "Check the path.",
    });
  }
  if (isInside(from, to))
    throw invalid(`${snapshot.show(from)} cannot be moved onto or into itself.`, "Choose another path for `to`.");
  if (
    movesOf(snapshot.view, { from: to, to }).length > 0 ||
    (statIfPresent(to)?.isDirectory() && readdirSync(to).length === 0)
  ) {
    throw invalid(
      `${snapshot.show(to)} already exists.`,
      "Give the full new path as `to`, and choose one that is free.",
    );
  }
  if (statIfPresent(from)?.isDirectory()) {
    const { tree } = snapshot.view.workspace;
    const known = (file: string) =>
      tree.files.has(file) ||
      (tree.directories.has(file) && !tree.checkouts.has(file)) ||
      tree.packages.get(file)?.listings.length === 0;
    const directories = [...tree.directories].filter(([directory]) => isInside(from, directory));
    const stranger = directories
      .flatMap(([directory, { names }]) => [...names].map((name) => path.join(directory, name)))
      .find((file) => !known(file));
    if (stranger) {
      const what = lstatSync(stranger).isSymbolicLink()
        ? "a link to a directory"
        : "installed packages or another repository";
      throw invalid(
        `${snapshot.show(stranger)} is ${what}, which a move cannot take along.`,
        "Remove it first, or move the other files one by one.",
      );
    }
  }
  return moves;
}

/** The languages of the moved files. A file of no language, such as a picture, may be imported by any that can follow it. */
function languagesInvolved(snapshot: Snapshot, moves: readonly Move[]): Language[] {
  const own = moves.map(({ from }) => snapshot.languageOf(from));
  const programs = own.flatMap((language) => (language && !language.data && !language.auxiliary ? language : []));
  if (programs.length === own.length) return [...new Set(programs)];
  const present = new Set(snapshot.view.files().map((file) => snapshot.languageOf(file)));
  const follows = ({ data, auxiliary, refactorings }: Language) =>
    data || auxiliary ? refactorings?.updateImports : refactorings?.brokenImports;
  return [...new Set([...programs, ...[...present].flatMap((each) => (each && follows(each) ? each : []))])];
}

async function updateImports(
  servers: Servers,
  language: Language,
  requested: Move,
  moves: readonly Move[],
): Promise<Refactored> {
  const { snapshot } = servers;
  const isOwn = (file: string) => snapshot.languageOf(file)?.id === language.id;
  const sample = moves.find(({ from }) => isOwn(from))?.from;
  const { updateImports: own } = language.refactorings ?? {};
  if (own) {
    const updated = await own(workbenchOf(servers), requested, moves);
    return { ...updated, ...remarksOf({ gaps: snapshot.view.workspace.searchGaps(isOwn) }, updated) };
  }
  if (sample === undefined) return { view: snapshot.view };
  const server = await servers.for(sample);
  if (!server.slot.supports("moveFile")) {
    throw new LspError("unsupported_action", {
      message: `${server.name} cannot update imports for a moved file, so ${snapshot.show(requested.from)} was not moved.`,
      remedy: "Move it yourself and correct its importers, then run diagnostics.",
    });
  }
  const files = [{ oldUri: server.client.uri(requested.from), newUri: server.client.uri(requested.to) }];
  const steps = stepsOf(server, await server.request(WillRenameFilesRequest.type, { files }, sample));
  const originOf = (file: string) => moves.find(({ to }) => to === file)?.from ?? file;
  // The move that was asked for is made afterwards, whether or not the server lists it.
  const others = steps
    .filter((step) => step.kind !== "move" || !isInside(requested.from, step.from))
    .map((step) => (step.kind === "edit" ? { ...step, file: originOf(step.file) } : step));
  return { view: applySteps(snapshot.view, others).view, gaps: searchGapsOf(snapshot, server) };
}

/** The files that still seem to name the old path once the imports are updated. */
function mentionsOfPath(after: Snapshot, { from, to }: Move, languages: readonly Language[]): Mention[] {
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
    const text = after.parse(file);
    const isRead = languages.some(({ id }) => id === after.languageOf(file)?.id);
    const count = [...text.source.text.matchAll(asPath)].filter(({ index, 0: match }) => {
      if (text.source.text.slice(Math.max(0, index - fresh.length), index + match.length).includes(fresh)) return false;
      return !isRead || (text.regionAt(index) === "string" && !text.inImportOrExport(index));
    }).length;
    return count > 0 ? [{ file, count }] : [];
  });
}
