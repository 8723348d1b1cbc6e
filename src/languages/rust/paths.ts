import { groupBy, remember } from "../../base/collections.js";
import { partner, type ParsedFile, type Run } from "../../workspace/syntax.js";
import type { Splices } from "../splices.js";

/** Makes each path through a module, whose name stands at `uses`, lead to `target` instead. */
export function repath(splices: Splices, text: ParsedFile, uses: readonly Run[], target: readonly string[]): void {
  const { file, text: code } = text.source;
  const full = target.join("::");
  const isImported = uses.some((use) => bindsModule(text, use));
  const extracted = new Map<Run, { item: Run; line: string }[]>();
  for (const { start, end } of uses) {
    const from = pathStart(text, start);
    const [tree, item] = [text.around("own.use", start), text.around("own.item", start)];
    if (tree && item) remember(extracted, tree, () => []).push({ item, line: full + code.slice(end, item.end) });
    else if (from === start && isImported && !tree) splices.replace(file, { start, end }, target.at(-1)!);
    else splices.replace(file, { start: from, end }, (code.startsWith("$crate", from) ? "$" : "") + full);
  }

  // An item of `use a::{b::C, d}` cannot leave `a`, so it gets a statement of its own.
  for (const [tree, items] of extracted) {
    const start = text.withDecorators(text.around("import", tree.start)!.start);
    const indent = code.slice(start - text.source.pointAt(start).character, start).replace(/\S.*/, "");
    const rest = without(text, tree, new Set(items.map(({ item }) => item)));
    const trees = [...(rest === undefined ? [] : [rest]), ...items.map(({ line }) => line)];
    splices.replace(file, tree, trees.join(`;\n${indent}${code.slice(start, tree.start)}`));
  }
}

function pathStart(text: ParsedFile, offset: number): number {
  const qualifier = partner(text.at("member", offset), "member.object");
  return qualifier ? pathStart(text, qualifier.start) : offset;
}

/** Whether a `use` brings the module's own name into scope: as its last part, or as `self` in a list. */
function bindsModule(text: ParsedFile, { start, end }: Run): boolean {
  const tree = text.around("own.item", start) ?? text.around("own.use", start);
  if (!tree) return false;
  return tree.end === end || itemsOf(text, tree).some((item) => text.textOf(item) === "self");
}

function itemsOf(text: ParsedFile, tree: Run): Run[] {
  const [list] = text.all("own.list", tree.start, tree.end);
  const items = list ? text.all("own.item", list.start, list.end) : [];
  return items.filter((item) => partner(item, "own.list")?.start === list?.start);
}

/** The text of a `use` tree without some of its items. Nothing, if none is left. */
function without(text: ParsedFile, tree: Run, gone: ReadonlySet<Run>): string | undefined {
  if (gone.has(tree)) return undefined;
  if (![...gone].some(({ start }) => tree.start <= start && start < tree.end)) return text.textOf(tree);
  const { text: code } = text.source;
  const items = itemsOf(text, tree);
  const kept = items.flatMap((item, index) => {
    const rest = without(text, item, gone);
    return rest === undefined ? [] : [{ rest, separator: code.slice(item.end, items[index + 1]?.start) }];
  });
  if (kept.length === 0) return undefined;
  const list = text.all("own.list", tree.start, tree.end)[0]!;
  if (kept.length === 1 && kept[0]!.rest !== "self") return code.slice(tree.start, list.start) + kept[0]!.rest;
  const body = kept.map(({ rest, separator }, index) => (index < kept.length - 1 ? rest + separator : rest));
  return code.slice(tree.start, items[0]!.start) + body.join("") + code.slice(items.at(-1)!.end, tree.end);
}

/** Spells from the crate's root each `super` that leads out of a moved module. The file lies `depth` modules inside it. */
export function anchorSupers(splices: Splices, text: ParsedFile, depth: number, oldPath: readonly string[]): void {
  const { file, text: code } = text.source;
  const supers = text.all("own.super").filter(({ end }) => code.startsWith("::", text.skipTrivia(end)));
  for (const [start, chain] of groupBy(supers, (each) => pathStart(text, each.start))) {
    const blocks = text.all("own.block", 0, start).filter(({ end }) => start < end);
    const beyond = chain.length - depth - blocks.length;
    const anchored = ["crate", ...oldPath.slice(0, -beyond)].join("::");
    if (beyond > 0) splices.replace(file, { start, end: chain.at(-1)!.end }, anchored);
  }
}
