import path from "node:path";
import { rerooted } from "../../../base/paths.js";
import type { Move } from "../../types.js";
import type { Layout } from "../layout.js";
import { isRelative, outputExtension, slashed, SOURCE, stemOf } from "../paths.js";

/** Where each path will be after a move. */
export type Relocate = (file: string) => string;

export function relocation(requested: Move, moves: readonly Move[]): Relocate {
  const exact = new Map(moves.map(({ from, to }) => [from, to]));
  return (file) => exact.get(file) ?? rerooted(file, requested.from, requested.to);
}

/** The same for paths as configuration writes them: without an extension, or naming what a source is built into. */
export function withSpellings(relocate: Relocate, layout: Layout, requested: Move, moves: readonly Move[]): Relocate {
  const spelled = new Map<string, string>();
  const pairOutputs = ({ from, to }: Move, part: (file: string) => string) => {
    const [before, after] = [layout.outputsOf(from), layout.outputsOf(to)];
    if (before.length !== after.length || layout.packageOf(from) !== layout.packageOf(to)) return;
    before.forEach((output, index) => spelled.set(part(output), part(after[index]!)));
  };
  for (const { from, to } of moves.filter((each) => SOURCE.test(each.from))) {
    pairOutputs({ from, to }, (file) => file);
    pairOutputs({ from, to }, stemOf);
    spelled.set(stemOf(from), stemOf(to)).set(stemOf(from) + outputExtension(from), stemOf(to) + outputExtension(to));
  }
  if (moves[0]?.from !== requested.from) {
    const sample = { from: path.join(requested.from, "any.ts"), to: path.join(requested.to, "any.ts") };
    pairOutputs(sample, (file) => path.dirname(file));
  }
  return (file) => (relocate(file) === file ? (spelled.get(file) ?? file) : relocate(file));
}

/** A relative path as it must read once it, and the directory that it starts from, have moved. It keeps its style. */
export function rebased(text: string, base: Move, relocate: Relocate): string {
  const target = path.resolve(base.from, text);
  const moved = relocate(target);
  if (path.resolve(base.to, text) === moved) return text;
  const way = slashed(path.relative(base.to, moved)) || ".";
  const dotted = isRelative(text) && !isRelative(way) ? `./${way}` : way;
  return text.endsWith("/") ? `${dotted}/` : dotted;
}
