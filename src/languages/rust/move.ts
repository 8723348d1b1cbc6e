import path from "node:path";
import { parse } from "smol-toml";
import { isRecord } from "../../base/objects.js";
import { ancestors, isInside } from "../../base/paths.js";
import { escapeRegExp } from "../../base/words.js";
import { Source } from "../../workspace/source.js";
import { isIdentifier, scan, type Run, type Scan } from "../../workspace/syntax.js";
import type { View } from "../../workspace/view.js";
import { cannotMove, Splices } from "../splices.js";
import type { Move, Workbench } from "../types.js";
import { anchorSupers, repath } from "./paths.js";
import { syntax } from "./syntax.js";

/** `mod a;`, with the attributes and doc comments above it and its line end. */
interface Declaration extends Run {
  file: string;
  name: Run;
  visibility: string;
}

/**
 * A file's path is its module's, so a move rewrites the `mod` declaration and each path through the module. A module
 * is known here by the directory in which its children would lie.
 */
export async function updateImports(bench: Workbench, requested: Move, moves: readonly Move[]): Promise<View> {
  const { view } = bench;
  const isDirectory = moves[0]?.from !== requested.from;
  if (!isDirectory && !requested.to.endsWith(".rs")) throw cannotMove(`${path.basename(requested.to)} is no Rust file`);
  const [from, to] = isDirectory ? [requested.from, requested.to] : [moduleOf(requested.from), moduleOf(requested.to)];
  if (from === to) return view;
  const declaration = declarationOf(view, from);
  if (!declaration && !isDirectory && isLoneTarget(view, requested)) return view;
  const crate = declaration && crateOf(view, declaration.file);
  if (!declaration || !crate)
    throw cannotMove(`${requested.from} is not a module that a \`mod\` of a crate declares by its name`);
  const isLeft = (file: string) =>
    isInside(from, moduleOf(file)) && file.endsWith(".rs") && !moves.some((move) => move.from === file);
  const left = view.files().find(isLeft);
  if (left)
    throw cannotMove(
      `${left} belongs to the module and would stay behind`,
      "Rename the module instead, which moves all its files.",
    );
  const directory = path.dirname(crate);
  const [oldPath, newPath] = [from, to].map((each) => path.relative(directory, each).split(path.sep)) as [
    string[],
    string[],
  ];
  if (!newPath.every((part) => isIdentifier(part, syntax) && !syntax.keywords!.includes(part))) {
    throw cannotMove(
      `${to} is not a module path in the crate of ${crate}`,
      "Choose a path under that crate whose parts are identifiers.",
    );
  }

  const splices = new Splices(view);
  const [oldName, newName] = [oldPath.at(-1)!, newPath.at(-1)!];
  const parent = view.read(declaration.file);
  const references = await bench.references(parent.place(declaration.name.start, declaration.name.end));
  const uses = references.filter((place) => view.find(place.file)?.slice(place) === oldName);
  const runOf = (text: Scan, place: (typeof uses)[0]) => ({
    start: text.source.offsetAt(place.start),
    end: text.source.offsetAt(place.end),
  });
  if (path.dirname(from) === path.dirname(to)) {
    for (const place of uses) splices.replace(place.file, runOf(scanned(view, place.file), place), newName);
    return splices.applied();
  }

  const created = redeclare(splices, declaration, crate, to);
  for (const file of new Set(uses.map((place) => place.file))) {
    const text = scanned(view, file);
    const inCrate =
      isInside(directory, file) && (file === crate || !/^(main\.rs$|bin[\\/])/.test(path.relative(directory, file)));
    const runs = uses.filter((place) => place.file === file).map((place) => runOf(text, place));
    const own = runs.filter((run) => file !== declaration.file || run.start !== declaration.name.start);
    repath(splices, text, own, [inCrate ? "crate" : libraryName(view, crate), ...newPath]);
  }
  for (const { from: file } of moves.filter((move) => move.from.endsWith(".rs"))) {
    const depth = path.relative(from, moduleOf(file)).split(path.sep).filter(Boolean).length;
    anchorSupers(splices, scanned(view, file), depth, oldPath);
  }
  return splices.applied().with(created.map((source) => [source.file, source]));
}

/** Moves the declaration to the new parent. Returns the parent modules that had to be created. */
function redeclare(splices: Splices, declaration: Declaration, crate: string, to: string): Source[] {
  const { view } = splices;
  const { text } = view.read(declaration.file);
  const [head, tail] = [
    text.slice(declaration.start, declaration.name.start),
    text.slice(declaration.name.end, declaration.end),
  ];
  // What was private to its old parent must still be reachable from there.
  const visibilityIn = (module: string) =>
    declaration.visibility || (module === path.dirname(crate) ? "" : "pub(crate) ");
  let lines = `${head.replace(/(?:pub(?:\([^)]*\))?\s+)?mod\s+$/, "")}${visibilityIn(path.dirname(to))}mod ${path.basename(to)}${tail.trimEnd()}\n`;
  const created: Source[] = [];
  const usesModFiles = view
    .files()
    .some((file) => isInside(path.dirname(crate), file) && path.basename(file) === "mod.rs");
  for (const module of ancestors(path.dirname(to))) {
    const parent = module === path.dirname(crate) ? crate : filesOf(module).find((file) => view.find(file));
    if (parent === undefined) {
      created.push(Source.fromText(usesModFiles ? path.join(module, "mod.rs") : `${module}.rs`, lines));
      lines = `${visibilityIn(path.dirname(module))}mod ${path.basename(module)};\n`;
      continue;
    }
    splices.replace(declaration.file, declaration, parent === declaration.file ? lines : "");
    if (parent === declaration.file) break;
    const { text: code } = view.read(parent);
    const last = [...code.matchAll(/^(?:pub(?:\([^)]*\))?\s+)?mod\s+\w+;.*\r?\n/gm)].at(-1);
    const top = /^(?:\/\/(?!\/).*\r?\n|#!\[[^\]]*\]\r?\n|\r?\n)*/.exec(code)![0].length;
    splices.insert(
      parent,
      last ? last.index + last[0].length : top,
      last || top === code.length ? lines : `${lines}\n`,
    );
    break;
  }
  return created;
}

function moduleOf(file: string): string {
  return path.basename(file) === "mod.rs" ? path.dirname(file) : file.replace(/\.rs$/, "");
}

function filesOf(module: string): string[] {
  return [`${module}.rs`, path.join(module, "mod.rs")];
}

function declarationOf(view: View, module: string): Declaration | undefined {
  const parent = path.dirname(module);
  const pattern = new RegExp(
    `^(?:(?:#\\[.*\\]|///.*)\\r?\\n)*(?:#\\[.*\\][ \\t]*)?(pub(?:\\([^)]*\\))?\\s+)?mod\\s+(${escapeRegExp(path.basename(module))})\\s*;.*(?:\\r?\\n)?`,
    "dm",
  );
  for (const file of [...filesOf(parent), path.join(parent, "lib.rs"), path.join(parent, "main.rs")]) {
    const match = pattern.exec(view.find(file)?.text ?? "");
    if (!match || /#\[.*\bpath\s*=/.test(match[0])) continue;
    const [start, end] = match.indices![2]!;
    return {
      file,
      start: match.index,
      end: match.index + match[0].length,
      name: { start, end },
      visibility: match[1] ?? "",
    };
  }
  return undefined;
}

/** The root file that the `mod` declarations lead up to. */
function crateOf(view: View, file: string): string | undefined {
  if (/^(lib|main)\.rs$/.test(path.basename(file))) return file;
  const parent = declarationOf(view, moduleOf(file))?.file;
  return parent && crateOf(view, parent);
}

/** A test, example, benchmark or program that Cargo finds by its directory, and that stays there. */
function isLoneTarget(view: View, { from, to }: Move): boolean {
  const directory = path.dirname(from);
  return (
    directory === path.dirname(to) &&
    /^(tests|examples|benches|bin)$/.test(path.basename(directory)) &&
    view.find(from) !== null
  );
}

function libraryName(view: View, crate: string): string {
  const manifest = [...ancestors(path.dirname(crate))]
    .map((each) => view.find(path.join(each, "Cargo.toml")))
    .find(Boolean);
  const { lib, package: own } = parse(manifest?.text ?? "");
  const name = [lib, own]
    .map((table) => (isRecord(table) ? table.name : undefined))
    .find((each) => typeof each === "string");
  if (name === undefined) throw cannotMove(`no Cargo.toml names the crate of ${crate}`);
  return name.replaceAll("-", "_");
}

function scanned(view: View, file: string): Scan {
  return scan(view.read(file), syntax);
}
