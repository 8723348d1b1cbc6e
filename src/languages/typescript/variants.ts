import path from "node:path";
import { groupBy, remember } from "../../base/collections.js";
import { isRecord } from "../../base/objects.js";
import { escapeRegExp } from "../../base/words.js";
import type { ParsedFile } from "../../workspace/syntax.js";
import type { View } from "../../workspace/view.js";
import type { Convention, Move, Variant, VariantRules } from "../types.js";
import { choicesNear } from "./choices.js";
import { leavesOf } from "./config.js";
import { DEPENDENCY_FIELDS, layoutOf, packageAliases, type Alias, type Layout, type Package } from "./layout.js";
import { modules } from "./modules.js";
import { SOURCE, stemOf } from "./paths.js";

/** What React Native's bundler tries before a plain file name. */
const PLATFORMS = [".ios", ".android", ".native", ".web", ".windows", ".macos"];

const known = new WeakMap<Layout, Variant[][]>();

export const variants: VariantRules = {
  mayConcern: (reader, file) => groupsIn(reader.view).length > 0 || choicesNear(reader, file).length > 0,
  groupsFor: (reader, { file }) => [
    ...groupsIn(reader.view),
    ...choicesNear(reader, file).map((choice) =>
      choice.flatMap(({ targets }) => targets.map((each) => ({ file: each }))),
    ),
  ],
  exports,
};

export const platformFiles: Convention = {
  name: "the files of one module for several platforms",
  movesWith: (move, view) => (SOURCE.test(move.from) ? [...bySuffix(move, view), ...byPattern(move, view)] : []),
  variantsOf,
};

function variantsOf(view: View, file: string): string[] {
  const groups = groupsIn(view).map((group) => group.map((each) => each.file));
  const files = groups.filter((group) => group.includes(file)).flat();
  return [...new Set(files)].filter((each) => stemOf(each) !== stemOf(file));
}

function bySuffix({ from, to }: Move, view: View): Move[] {
  const suffixes = suffixesIn(layoutOf(view));
  if (suffixes.length === 0) return [];
  const [old, fresh] = [withoutSuffix(from, suffixes), withoutSuffix(to, suffixes)];
  if (stemOf(from).slice(old.length) !== stemOf(to).slice(fresh.length)) return [];
  return view
    .files()
    .filter((file) => SOURCE.test(file) && stemOf(file) !== stemOf(from) && withoutSuffix(file, suffixes) === old)
    .map((file) => ({ from: file, to: fresh + file.slice(old.length) }));
}

/** Where a move changes what the `*` of a conditional specifier stands for, it does so for every condition. */
function byPattern({ from, to }: Move, view: View): Move[] {
  const [layout, others] = [layoutOf(view), variantsOf(view, from)];
  const patterns = others.length > 0 ? [...layout.packages.values()].flatMap(conditionalAliases) : [];
  return [...groupBy(patterns, ({ specifier }) => specifier)].flatMap(([specifier, aliases]) => {
    const stars = aliases.map(({ target }) => ({ specifier: "*", target }));
    const starIn = (file: string) => layout.aliasesOf(file, stars)[0]?.replaceAll("/", path.sep);
    const [old, fresh] = [starIn(from), starIn(to)];
    if (!specifier.includes("*") || old === undefined || fresh === undefined) return [];
    return others.flatMap((file) => {
      const spots = starIn(file) === old ? [...file.matchAll(new RegExp(escapeRegExp(old), "g"))] : [];
      const paths = spots.map(({ index }) => file.slice(0, index) + fresh + file.slice(index + old.length));
      const target = paths.find((each) => starIn(each) === fresh);
      return target === undefined ? [] : { from: file, to: target };
    });
  });
}

/** The modules that a manifest or a suffix puts in the place of one another. */
function groupsIn(view: View): Variant[][] {
  const layout = layoutOf(view);
  const find = () => {
    const [suffixes, aliases] = [suffixesIn(layout), [...layout.packages.values()].flatMap(conditionalAliases)];
    if (suffixes.length + aliases.length === 0) return [];
    const sources = view.textFiles().filter((file) => SOURCE.test(file));
    // Only a file that is called like a target can be it, or its source.
    const byName = groupBy(aliases, ({ target }) => nameOf(target));
    const patterns = aliases.filter(({ target }) => path.basename(target).includes("*"));
    const named = sources.flatMap((file) => {
      const directory = nameOf(file) === "index" ? byName.get(path.basename(path.dirname(file))) : undefined;
      const near = [...(byName.get(nameOf(file)) ?? []), ...(directory ?? []), ...patterns];
      return near.length > 0 ? layout.aliasesOf(file, near).map((specifier) => ({ specifier, file })) : [];
    });
    const suffixed = sources.map((file) => ({ specifier: withoutSuffix(file, suffixes), file }));
    const areSeveral = (files: string[]) => new Set(files.map(stemOf)).size > 1;
    return [...groupBy([...named, ...suffixed], ({ specifier }) => specifier).values()]
      .map((group) => group.map(({ file }) => file))
      .filter(areSeveral)
      .map((files) => files.filter((file) => modules.isCompiled(view, file) !== false))
      .filter(areSeveral)
      .map((files) => files.map((file) => ({ file })));
  };
  return remember(known, layout, find);
}

/** The specifiers of a package that lead to several targets, by a condition or by a field such as `browser`. */
function conditionalAliases(home: Package): Alias[] {
  const { directory, manifest } = home;
  const { exports, imports, main = "index" } = manifest;
  const mapped = packageAliases({ ...home, name: directory, manifest: { exports: exports ?? {}, imports } });
  const replaced = [manifest.browser, manifest["react-native"]].flatMap((field) => {
    const pairs = isRecord(field) ? Object.entries(field) : field === undefined ? [] : [[main, field]];
    return pairs.flatMap((pair) => {
      const targets = leavesOf(pair).map((each) => path.resolve(directory, each));
      return targets.map((target) => ({ specifier: `\0${targets[0]}`, target }));
    });
  });
  const all = [...mapped, ...replaced].map((each) => ({ ...each, specifier: `${directory}\0${each.specifier}` }));
  return [...groupBy(all, ({ specifier }) => specifier).values()].filter(({ length }) => length > 1).flat();
}

function suffixesIn(layout: Layout): string[] {
  const configured = layout.projects.flatMap(({ options }) => leavesOf(options.moduleSuffixes)).filter(Boolean);
  const isNative = [...layout.packages.values()].some(({ manifest }) =>
    DEPENDENCY_FIELDS.map((field) => manifest[field]).some((all) => isRecord(all) && "react-native" in all),
  );
  return isNative || configured.length > 0 ? [...configured, ...PLATFORMS] : [];
}

function withoutSuffix(file: string, suffixes: readonly string[]): string {
  const stem = stemOf(file);
  return stem.slice(0, stem.length - (suffixes.find((each) => stem.endsWith(each))?.length ?? 0));
}

function nameOf(file: string): string {
  return path.basename(stemOf(file));
}

/** What a CommonJS module exports is only known when it runs, so there it may be any name. */
function exports(text: ParsedFile, name: string): boolean {
  if (text.all("own.export").length === 0) return text.all("own.module").length > 0;
  return text.occurrences(name).some(({ start }) => {
    if (text.around("export", start) ?? text.around("export.binding", start) ?? text.at("export.default", start))
      return true;
    return text.around("own.export", start) && (text.around("import", start) ?? text.isTopLevel(start));
  });
}
