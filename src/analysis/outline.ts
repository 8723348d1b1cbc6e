import { DocumentSymbolRequest, type DocumentSymbol, type SymbolInformation } from "vscode-languageserver-protocol";
import type { Client } from "../client/client.js";
import type { OutlineRules } from "../languages/types.js";
import type { Call } from "../registry/call.js";
import { comparePoints, holds, type Place, type Point, type Source, type Span } from "../workspace/source.js";
import type { Scan } from "../workspace/syntax.js";

/** A declaration. Its place is its name's; `range` is all of it, as the server sees it. */
export interface Declaration extends Place {
  name: string;
  /** Its name and those of its containers, outermost first: the same in every language. */
  path: string[];
  kind: string;
  range: Span;
  parent: Declaration | undefined;
  children: Declaration[];
}

export interface Outline {
  top: Declaration[];
  /** Every declaration at any depth, in the order of the text. */
  all: Declaration[];
}

const KINDS = `unknown file module namespace package class method property field constructor enum interface function
  variable constant string number boolean array object key null enum_member struct event operator type_parameter`.split(
  /\s+/,
);
const CALLABLE = new Set(["function", "method", "constructor", "operator"]);
const CONTAINER = new Set(["module", "namespace", "package", "class", "enum", "interface", "struct"]);

const outlines = new WeakMap<Source, { client: Client; outline: Outline }>();

export async function outlineOf(call: Call, file: string): Promise<Outline> {
  const server = (await call.server(file)).require("documentSymbol");
  const source = call.view.read(file);
  const known = outlines.get(source);
  const ask = async () => {
    const found = await server.request(DocumentSymbolRequest.type, server.document(file), file, { passing: true });
    return normalise(nested(found ?? []), call.scan(file), server.language.outline ?? {});
  };
  const outline = known?.client === server.client ? known.outline : await ask();
  outlines.set(source, { client: server.client, outline });
  // A server that could not load a project may find nothing in its files.
  if (outline.all.length === 0) for (const caveat of server.caveats) call.notes.incomplete(caveat);
  return outline;
}

/** The declaration whose name is at a place. */
export async function declarationAt(call: Call, place: Place): Promise<Declaration | undefined> {
  return (await outlineOf(call, place.file)).all.find((each) => comparePoints(each.start, place.start) === 0);
}

/** The declarations around a point, innermost first. */
export function enclosing(outline: Outline, point: Point): Declaration[] {
  return outline.all.filter((each) => holds(each.range, point)).reverse();
}

/** The declaration that a piece of code belongs to: a function or a member, never a local variable or a callback. */
export function ownerOf(outline: Outline, point: Point): Declaration | undefined {
  const named = enclosing(outline, point).filter((each) => comparePoints(each.start, each.end) < 0 || isCallable(each));
  return named.find((each) => (isCallable(each) && !/[\s(<]/.test(each.name)) || !isNested(each));
}

export function isCallable({ kind }: Declaration): boolean {
  return CALLABLE.has(kind);
}

export function isContainer({ kind }: Declaration): boolean {
  return CONTAINER.has(kind);
}

/** Whether it lies in a function or a value, rather than at the top or in a type or namespace. */
export function isNested({ parent }: Declaration): boolean {
  return parent !== undefined && (!isContainer(parent) || isNested(parent));
}

function normalise(symbols: DocumentSymbol[], text: Scan, rules: OutlineRules): Outline {
  const all: Declaration[] = [];
  const visit = (symbol: DocumentSymbol, prefix: string[], parent: Declaration | undefined) => {
    const kind = KINDS[symbol.kind] ?? "unknown";
    const path = [...prefix, ...(rules.pathOf?.(symbol.name) ?? [symbol.name])];
    const name = path.at(-1) ?? symbol.name;
    const isGroup = rules.isGroup?.(symbol.name, kind);
    const placed = assignedTo(text, symbol, name) ?? { ...nameIn(text, symbol, name), range: symbol.range };
    const declared = { ...placed, name, path, kind, parent, children: [] };
    if (!isGroup) all.push(declared);
    for (const child of symbol.children ?? []) visit(child, path, isGroup ? parent : declared);
  };
  for (const symbol of symbols) visit(symbol, [], undefined);
  all.sort((a, b) => comparePoints(a.range.start, b.range.start) || comparePoints(b.range.end, a.range.end));

  // A method that is written apart from its type still belongs under it.
  const containers = new Map(all.filter(isContainer).map((each) => [each.path.join("\n"), each]));
  for (const each of all) {
    const apart = each.path.length > (each.parent?.path.length ?? 0) + 1;
    if (apart) each.parent = containers.get(each.path.slice(0, -1).join("\n")) ?? each.parent;
    each.parent?.children.push(each);
  }
  return { top: all.filter((each) => !each.parent), all };
}

/** Of `exports.total = function () {}` a server may give the value alone. The assignment is the declaration. */
function assignedTo(text: Scan, { range }: DocumentSymbol, name: string): (Place & { range: Span }) | undefined {
  const { source } = text;
  const value = source.offsetAt(range.start);
  const before = source.text.slice(value - Math.min(range.start.character, 200), value);
  const target = before.includes("=") ? /([^\s=;,(){}]+)\s*=\s*$/.exec(before) : null;
  if (!target?.[1]?.endsWith(`.${name}`)) return undefined;
  const start = value - target[0].length;
  const end = start + target[1].length;
  return { ...source.place(end - name.length, end), range: { start: source.pointAt(start), end: range.end } };
}

/** Servers select a qualified name, or a whole declaration, as often as the name alone. */
function nameIn(text: Scan, { selectionRange, range }: DocumentSymbol, name: string): Place {
  const { source } = text;
  const selected = { file: source.file, start: selectionRange.start, end: selectionRange.end };
  if (source.slice(selected) === name) return selected;
  for (const span of [selectionRange, range]) {
    const [start, end] = [source.offsetAt(span.start), source.offsetAt(span.end)];
    const words = text.words(start, Math.min(end, start + 2000)).filter((word) => word.name === name);
    const inCode = words.filter((word) => text.regionAt(word.start) === "code");
    const isQualifiedName = span === selectionRange && !/[\s(]/.test(source.slice(span));
    const word = isQualifiedName ? (inCode.at(-1) ?? words.at(-1)) : inCode[0];
    if (word) return source.place(word.start, word.end);
  }
  return selected;
}

/** Older servers give a flat list, in which containment is the only sign of depth. */
function nested(found: DocumentSymbol[] | SymbolInformation[]): DocumentSymbol[] {
  const top: DocumentSymbol[] = [];
  const flat: DocumentSymbol[] = [];
  for (const symbol of found) {
    if (!("location" in symbol)) top.push(symbol);
    else flat.push({ ...symbol, range: symbol.location.range, selectionRange: symbol.location.range, children: [] });
  }
  flat.sort((a, b) => comparePoints(a.range.start, b.range.start) || comparePoints(b.range.end, a.range.end));
  let open: DocumentSymbol[] = [];
  for (const symbol of flat) {
    open = open.filter(
      ({ range }) => comparePoints(symbol.range.start, range.end) < 0 && holds(range, symbol.range.end),
    );
    (open.at(-1)?.children ?? top).push(symbol);
    open.push(symbol);
  }
  return top;
}
