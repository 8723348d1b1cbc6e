import path from "node:path";
import { remember } from "../../base/collections.js";
import { ancestors, isInside } from "../../base/paths.js";
import { escapeRegExp } from "../../base/words.js";
import { scan } from "../../workspace/syntax.js";
import type { Place, Source } from "../../workspace/source.js";
import { wholeWord, type View } from "../../workspace/view.js";
import type { ModuleRules } from "../types.js";
import { jsonOf } from "./config.js";
import { layoutOf } from "./layout.js";
import { DECLARATION, JAVASCRIPT, outputExtension, SOURCE, stemOf } from "./paths.js";
import { syntax } from "./syntax.js";

const OUTPUT = /(^|[\\/])(dist|build|out|lib|_?esm|_?cjs|_?types|node_modules)[\\/]/;

const packageNames = new WeakMap<Source, unknown>();
const importNames = new WeakMap<View, Map<string, { names: string[] | undefined }>>();

export const modules: ModuleRules = {
  definedByFile: true,
  namesOf: (view, file) =>
    remember(
      remember(importNames, view, () => new Map()),
      file,
      () => ({ names: namesOf(view, file) }),
    ).names,
  aliasSites,
  areTwins,
  isBuiltFrom,
};

/** Words of which a specifier that leads to `file` holds one. */
export function specifierWords(view: View, file: string): string[] {
  const { base, dir } = path.parse(file);
  // What follows the first dot may be left out: an extension, or a platform's suffix as in `button.ios.tsx`.
  const stem = /^.[^.]*/.exec(base)?.[0] ?? base;
  const layout = layoutOf(view);
  const isEntry = layout.isEntry(file);
  const entered = isEntry ? [layout.packageOf(file)!.directory] : stem === "index" ? [dir] : [];
  const own = [stem, ...entered.map((each) => path.basename(each))];
  const aliases = layout.aliasesOf(file).filter((alias) => !own.some((word) => wholeWord(word).test(alias)));
  // A package may be built in ways that no config tells of, so any file of it may stand behind its name.
  const { name } = layout.packageOf(file) ?? {};
  const packageName = name !== undefined && (isEntry || layout.packages.size > 1) ? [name] : [];
  return [...new Set([...own, ...aliases, ...packageName, ...entered.flatMap((each) => upwardWords(view, each))])];
}

/** The endings of the specifiers, such as `".."`, by which files in a directory import it without naming it. */
function upwardWords(view: View, directory: string): string[] {
  const inside = view.textFiles().filter((file) => isInside(directory, file) && SOURCE.test(file));
  const specifiers = inside.flatMap((file) => view.find(file)?.text.match(/(["'`])[./]*\.\/?\1/g) ?? []);
  return [...new Set(specifiers)];
}

/** Whether a source may declare what other files use without importing it. */
export function isGlobal(text: string): boolean {
  const isModule = /^(?:import|export)\b(?!\s*\()|\b(?:require\(|module\.exports\b|exports\.)/m.test(text);
  return (!isModule && text.trim() !== "") || /\bdeclare\s+(?:global|module)\b|\bexport\s+as\s+namespace\b/.test(text);
}

function namesOf(view: View, file: string): string[] | undefined {
  const texts = [view.find(file), view.disk.find(file)].flatMap((source) => source?.text ?? []);
  if (texts.some(isGlobal)) return undefined;
  const words = specifierWords(view, file);
  // JavaScript also imports types in comments, where the search for importers does not look.
  const inComment = new RegExp(
    `(?:\\{[^\\n]*\\bimport\\(|@import\\b[^"']*)["'][^"']*${escapeRegExp(path.basename(stemOf(file)))}`,
  );
  const typed = view.filesWith(words[0]!).some((each) => JAVASCRIPT.test(each) && inComment.test(view.read(each).text));
  return typed ? undefined : words;
}

/** A default export is imported under any name, so its importers are found by the module's name instead. */
function aliasSites(view: View, references: readonly Place[]): Place[] {
  const exporters = references.filter(({ file, start, end }) => {
    const line = view.find(file)?.line(start.line) ?? "";
    const before = /(?:export\s+default\s+(?:[a-z*]+\s+)*|(?:export|module\.exports)\s*=\s*(?:[a-z*]+\s+)*)$/;
    return before.test(line.slice(0, start.character)) || /^\s+as\s+default\b/.test(line.slice(end.character));
  });
  const names = new Set(exporters.flatMap(({ file }) => specifierWords(view, file)));
  const importers = new Set([...names].flatMap((name) => view.filesWith(name)).filter((file) => SOURCE.test(file)));
  return [...importers].flatMap((file) => {
    const source = view.read(file);
    const text = scan(source, syntax);
    return text.linkage.flatMap(({ start, end }) => {
      const statement = source.text.slice(start, end);
      const specifier = /["'].*["']/.exec(statement)?.[0] ?? "";
      if (![...names].some((name) => specifier.includes(name))) return [];
      const bindings =
        /^(?:import|const|let|var)\s+(?:type\s+)?([\w$]+)\s*(?:,|from\b|=)|\b(default)\b(?:\s*(?:as\b|:)\s*([\w$]+))?/dg;
      return Array.from(statement.matchAll(bindings), ({ indices }) => {
        const [from, to] = indices?.[1] ?? indices?.[3] ?? indices?.[2] ?? [0, 0];
        return source.place(start + from, start + to);
      });
    });
  });
}

/** A JavaScript module and the declaration file that is written beside it. */
function areTwins(_view: View, one: string, other: string): boolean {
  const pair = [one, other];
  const isMixed = [JAVASCRIPT, DECLARATION].every((kind) => pair.some((file) => kind.test(file)));
  return isMixed && stemOf(one) === stemOf(other) && outputExtension(one) === outputExtension(other);
}

function isBuiltFrom(view: View, file: string, source: string): boolean {
  const layout = layoutOf(view);
  const [built, original] = [packageAround(view, file), layout.packageOf(source)];
  if (!built || !original || !/\.(d\.[cm]?ts|[cm]?js)$/.test(file) || file === source) return false;
  if (layout.outputsOf(source).includes(file)) return true;
  if (built.directory !== original.directory) return built.name !== undefined && built.name === original.name;
  const outputOf = (each: string) => OUTPUT.exec(path.relative(built.directory, each))?.[2];
  return (
    view.workspace.tree.files.get(file)?.ignored === true || (outputOf(file) ?? outputOf(source)) !== outputOf(source)
  );
}

/** The package of any file under the root, an installed one included. */
function packageAround(view: View, file: string): { directory: string; name: string | undefined } | undefined {
  for (const directory of ancestors(path.dirname(file))) {
    if (!isInside(view.workspace.root, directory)) return undefined;
    const manifest = view.find(path.join(directory, "package.json"));
    const name = manifest && remember(packageNames, manifest, () => jsonOf(manifest).name ?? null);
    if (typeof name === "string") return { directory, name };
  }
  return undefined;
}
