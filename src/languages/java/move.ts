import path from "node:path";
import { RenameRequest } from "vscode-languageserver-protocol";
import { isInside } from "../../base/paths.js";
import { isIdentifier, parse, partner, type ParsedFile } from "../../workspace/syntax.js";
import type { View } from "../../workspace/view.js";
import { cannotMove, Splices } from "../splices.js";
import type { Move, Refactored, Workbench } from "../types.js";
import { packageOf, sourceRootOf } from "./sources.js";
import { syntax } from "./syntax.js";

/** A top-level type, with its package before and after the move. */
interface Type {
  name: string;
  was: string;
  now: string;
}

/** A file's name is its class's, and its directory is its package. The server renames the first; the second is done here. */
export async function updateImports(bench: Workbench, requested: Move, all: readonly Move[]): Promise<Refactored> {
  const moves = all.filter(({ from }) => from.endsWith(".java"));
  const view = moves[0]?.from === requested.from ? await withClassRenamed(bench, requested) : bench.view;
  const files = view.files().filter((file) => file.endsWith(".java"));
  const read = (file: string) => parse(view.read(file), syntax);
  const oldPackage = (file: string) => packageOf(view.read(file)).join(".");
  const moved = new Map(moves.map((move) => [move.from, packageAt(view, files, move)]));
  const newPackage = (file: string) => moved.get(file) ?? oldPackage(file);
  const leaving = [...moved.keys()].filter((file) => newPackage(file) !== oldPackage(file));
  if (leaving.length === 0) return { view };

  const touched = new Set(leaving.map(oldPackage));
  const types = files
    .filter((file) => touched.has(oldPackage(file)))
    .flatMap((file) => typesIn(read(file)).map(({ name }) => ({ name, was: oldPackage(file), now: newPackage(file) })));
  const emptied = [...touched].filter((name) => !types.some(({ now }) => now === name));
  const words = [...types.filter(({ was, now }) => was !== now).map(({ name }) => name), ...emptied.filter(Boolean)];
  const splices = new Splices(view);
  for (const file of new Set([...leaving, ...words.flatMap((word) => view.filesWith(word))])) {
    if (file.endsWith(".java")) update(splices, read(file), newPackage(file), types, emptied);
  }
  return { view: splices.applied() };
}

async function withClassRenamed({ view, server }: Workbench, { from, to }: Move): Promise<View> {
  const [old, newName] = [path.parse(from).name, path.parse(to).name];
  if (!to.endsWith(".java")) throw cannotMove(`${path.basename(to)} is no Java file`);
  const text = parse(view.read(from), syntax);
  const type = old === newName ? undefined : typesIn(text).find(({ name }) => name === old);
  if (!type) return view;
  if (!isName(newName))
    throw cannotMove(`a class cannot be called ${newName}`, "Choose a file name that is an identifier.");
  const session = await server(from);
  const params = { ...session.at({ file: from, start: text.source.pointAt(type.start) }), newName };
  const { documentChanges = [] } = (await session.request(RenameRequest.type, params, from)) ?? {};
  const splices = new Splices(view);
  for (const change of documentChanges) {
    if (!("textDocument" in change)) continue;
    const source = view.read(session.fileOf(change.textDocument.uri) ?? "");
    for (const edit of change.edits) {
      const run = { start: source.offsetAt(edit.range.start), end: source.offsetAt(edit.range.end) };
      if ("newText" in edit) splices.replace(source.file, run, edit.newText);
    }
  }
  return splices.applied();
}

/** The package that a file gets from its new place. */
function packageAt(view: View, files: readonly string[], { from, to }: Move): string {
  const directory = path.dirname(to);
  const own = sourceRootOf(view.read(from));
  if (directory === path.dirname(from)) return packageOf(view.read(from)).join(".");
  const conventional = /^.*[\\/]src[\\/][^\\/]+[\\/]java(?=[\\/]|$)/.exec(directory)?.[0];
  const others = () => files.map((file) => sourceRootOf(view.read(file))).sort((a, b) => b.length - a.length);
  const root = conventional ?? (isInside(own, directory) ? own : others().find((each) => isInside(each, directory)));
  if (root === undefined) throw cannotMove(`${directory} is under no source root, so it stands for no package`);
  const parts = path.relative(root, directory).split(path.sep).filter(Boolean);
  if (!parts.every(isName))
    throw cannotMove(`${parts.join(".")} is no package name`, "Use folder names that are identifiers.");
  return parts.join(".");
}

function update(splices: Splices, text: ParsedFile, now: string, types: Type[], emptied: string[]): void {
  const { file, text: code } = text.source;
  const was = packageOf(text.source).join(".");
  const imports = text.all("import.path").map((name) => {
    const { start, end } = partner(name, "import")!;
    return { start, end, name: text.textOf(name) + (text.all("import.all", start, end).length > 0 ? ".*" : "") };
  });
  const wholeLine = ({ start, end }: { start: number; end: number }) => ({
    start,
    end: end + /^[ \t]*\r?\n?/.exec(code.slice(end))![0].length,
  });
  const needless = imports.filter(
    ({ name }) =>
      emptied.some((each) => name === `${each}.*`) ||
      types.some((type) => type.was !== type.now && name === `${type.was}.${type.name}` && type.now === now),
  );
  const added: string[] = [];
  const own = new Set(typesIn(text, { nested: true }).map(({ name }) => name));
  for (const type of types) {
    const isVisible = (from: string, target: string) =>
      from === target || imports.some(({ name }) => name === `${target}.*`);
    const isShadowed = own.has(type.name) || imports.some(({ name }) => name.endsWith(`.${type.name}`));
    const isUsed = text
      .occurrences(type.name)
      .some(({ start }) => text.regionAt(start) === "code" && !text.isMember(start));
    if (isUsed && !isShadowed && isVisible(was, type.was) && !isVisible(now, type.now))
      added.push(`${type.now}.${type.name}`);
  }
  if (added.some((name) => name.startsWith("."))) throw cannotMove("a class in the unnamed package cannot be imported");

  const kept = imports.filter((each) => !needless.includes(each));
  for (const each of needless) {
    const line = wholeLine(each);
    const isLast = kept.length + added.length === 0 && each === needless.at(-1);
    const blank = isLast ? /^(?:\r?\n)?/.exec(code.slice(line.end))![0] : "";
    splices.replace(file, { ...line, end: line.end + blank.length }, "");
  }
  for (const { was: from, now: to, name } of types.filter((type) => type.was && type.was !== type.now)) {
    for (const word of text.occurrences(`${from}.${name}`)) {
      if (code[word.start - 1] !== ".") splices.replace(file, word, to ? `${to}.${name}` : name);
    }
  }
  for (const exported of text.all("own.exported").filter((each) => emptied.includes(text.textOf(each)))) {
    const type = types.find((each) => each.was === text.textOf(exported));
    if (type) splices.replace(file, exported, type.now);
  }

  const [header] = text.all("own.header");
  const annotation = header && text.all("decorator", header.start, header.end).at(-1);
  const statement = header && { start: text.skipTrivia(annotation?.end ?? header.start), end: header.end };
  if (!statement && now) splices.insert(file, 0, `package ${now};\n\n`);
  else if (statement && now !== was)
    splices.replace(file, now ? statement : wholeLine(statement), now ? `package ${now};` : "");
  const plain = imports.filter(({ start, end }) => text.all("own.static", start, end).length === 0);
  const lines = [...new Set(added)].sort().map((name) => ({ name, line: `import ${name};` }));
  for (const { name, line } of plain.length > 0 ? lines : []) {
    const next = plain.find((each) => each.name > name);
    splices.insert(file, next ? next.start : wholeLine(plain.at(-1)!).end, `${line}\n`);
  }
  if (plain.length === 0 && lines.length > 0) {
    const block = lines.map(({ line }) => line).join("\n");
    splices.insert(file, statement?.end ?? 0, statement ? `\n\n${block}` : `${block}\n\n`);
  }
}

/** The types that a file declares. */
function typesIn(text: ParsedFile, { nested = false } = {}): { name: string; start: number }[] {
  let end = 0;
  return text.all("own.type").flatMap((name) => {
    const isTop = name.start >= end;
    if (isTop) end = partner(name, "declaration")!.end;
    return isTop || nested ? { name: text.textOf(name), start: name.start } : [];
  });
}

function isName(name: string): boolean {
  return isIdentifier(name, syntax) && !syntax.keywords!.includes(name);
}
