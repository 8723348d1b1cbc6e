import path from "node:path";
import { CssSyntaxError } from "postcss";
import { parse as parseSheet } from "postcss-scss";
import parseValue, { type Node } from "postcss-value-parser";
import { gapAt } from "../../workspace/gaps.js";
import type { Place } from "../../workspace/source.js";
import type { Run } from "../../workspace/syntax.js";
import type { View } from "../../workspace/view.js";
import { Splices } from "../splices.js";
import type { Move, Refactored } from "../types.js";

const SHEET = /\.s?css$/i;

/** Repoints the relative paths in style sheets. One that goes through an alias or a load path can only be reported. */
export function updateImports(view: View, moves: readonly Move[]): Refactored {
  const destinations = new Map(moves.map(({ from, to }) => [from, to]));
  const stems = new Set(moves.flatMap(({ from }) => (SHEET.test(from) ? moduleOf(from) : from)).map(nameOf));
  const splices = new Splices(view);
  const unresolved: (string | Place)[] = [];
  for (const file of view.textFiles().filter((each) => SHEET.test(each))) {
    const source = view.read(file);
    const paths = pathsIn(source.text);
    if (!paths && (destinations.has(file) || [...stems].some((stem) => source.text.includes(stem))))
      unresolved.push(file);
    for (const run of paths ?? []) {
      const specifier = source.text.slice(run.start, run.end);
      if (/^(\w+:|\/\/|$)/.test(specifier)) continue;
      const target = resolve(view, file, specifier);
      if (target === undefined) {
        const isAlike = stems.has(nameOf(specifier)) || stems.has(nameOf(moduleOf(specifier)));
        if (isAlike) unresolved.push(source.place(run.start, run.end));
      } else if (destinations.has(file) || destinations.has(target)) {
        const [from, to] = [destinations.get(file) ?? file, destinations.get(target) ?? target];
        const text = respelled(specifier, target, from, to);
        if (text !== specifier) splices.replace(file, run, text);
      }
    }
  }
  const cause = (places: string) => `A path at ${places} may lead to a moved file.`;
  const gaps = gapAt(unresolved, "unresolved", cause, "Repeat with force, then update it yourself.");
  return { view: splices.applied(), gaps };
}

/** The paths that a sheet loads, without any query. Nothing, if it cannot be parsed. No tree-sitter grammar fits SCSS. */
function pathsIn(text: string): Run[] | undefined {
  const paths: Run[] = [];
  try {
    parseSheet(text, { map: { prev: false } }).walk((node) => {
      if (node.type !== "atrule" && node.type !== "decl") return;
      const base = node.source!.start!.offset;
      const block = node.type === "atrule" ? node.first : undefined;
      const value = parseValue(text.slice(base, (block?.source?.start ?? node.source!.end!).offset));
      const add = (named: Node | undefined) => {
        if (named?.type !== "string" && named?.type !== "word") return;
        const start = base + named.sourceIndex + Number(named.type === "string");
        paths.push({ start, end: start + named.value.split(/[?#]/)[0]!.length });
      };
      const loads = node.type === "atrule" && ["import", "use", "forward"].includes(node.name);
      if (loads) value.nodes.filter(({ type }) => type === "string").forEach(add);
      value.walk((part) => {
        if (part.type === "function" && /^url$|\bload-css$/.test(part.value)) add(part.nodes[0]);
      });
    });
    return paths;
  } catch (error) {
    if (error instanceof CssSyntaxError) return undefined;
    throw error;
  }
}

/** Sass finds `theme` at `theme.scss`, `_theme.scss` or `theme/_index.scss`. */
function resolve(view: View, file: string, specifier: string): string | undefined {
  if (specifier.startsWith("/")) return undefined;
  const plain = path.resolve(path.dirname(file), specifier);
  const spellings = [plain, `${plain}.scss`, `${plain}.css`, path.join(plain, "index.scss")];
  return spellings
    .flatMap((each) => [each, path.join(path.dirname(each), `_${path.basename(each)}`)])
    .find((each) => (view.overlay.has(each) ? view.overlay.get(each) : view.workspace.tree.files.has(each)));
}

function respelled(specifier: string, target: string, from: string, to: string): string {
  const isShort = SHEET.test(target) && !SHEET.test(specifier);
  const relative = path.relative(path.dirname(from), isShort ? moduleOf(to) : to) || "index";
  const slashed = relative.replaceAll(path.sep, "/").replaceAll(" ", "%20");
  return specifier.startsWith("./") && !slashed.startsWith("../") ? `./${slashed}` : slashed;
}

/** The shortest path that Sass takes for a sheet. */
function moduleOf(file: string): string {
  const name = path.basename(file).replace(SHEET, "").replace(/^_/, "");
  return name === "index" ? path.dirname(file) : path.join(path.dirname(file), name);
}

function nameOf(file: string): string {
  return path.basename(file);
}
