import path from "node:path";
import { configAliases, packageAliases, type Package } from "../layout.js";
import { isRelative, outputExtension, relativeTo, SOURCE, stemOf } from "../paths.js";
import type { Request, Resolver } from "./resolver.js";

/**
 * A specifier by which `importer` reaches `target`, written as much like `model` as it can be: by the same alias or
 * package, or relative, and with the same kind of ending. Every candidate is put to the resolver, `hints` first.
 */
export async function specifierFor(
  resolver: Resolver,
  importer: string,
  target: string,
  model: Request & { loose?: boolean },
  hints: readonly string[] = [],
): Promise<string | undefined> {
  const { layout } = resolver;
  const config = layout.configFor(importer);
  const [home, away] = [layout.packageOf(importer), layout.packageOf(target)];
  const aliases = [
    ...(config ? configAliases(config) : []),
    ...[...new Set([home, away])].flatMap((each) => (each ? packageAliases(each) : [])),
  ];
  const usable = layout.aliasesOf(target, aliases);
  // Within a package, its own name is for those who already import by it.
  const named = usable.filter((text) => home !== away || !isByName(home, text) || isByName(home, model.text));

  const stem = stemOf(target);
  const spellings = [...(path.basename(stem) === "index" ? [path.dirname(stem)] : []), stem, target];
  if (SOURCE.test(target)) spellings.push(stem + outputExtension(target), stem + (SOURCE.exec(model.text)?.[0] ?? ""));
  const relative = spellings.map((each) => relativeTo(path.dirname(importer), each));

  const alike = (texts: string[]) =>
    texts.toSorted(
      (a, b) =>
        sharedStart(b, model.text) - sharedStart(a, model.text) ||
        distance(a, model.text) - distance(b, model.text) ||
        a.length - b.length,
    );
  const groups = isRelative(model.text) && home === away ? [relative] : [named, relative];
  let lastResort: string | undefined;
  for (const text of new Set([...hints, ...groups.flatMap(alike)])) {
    const found = await resolver.resolve(importer, { ...model, text });
    if (found?.file !== target) continue;
    if (!found.loose || model.loose) return text;
    lastResort ??= text;
  }
  return lastResort;
}

export function isByName(home: Package | undefined, specifier: string): boolean {
  return home?.name !== undefined && `${specifier}/`.startsWith(`${home.name}/`);
}

/** How much of the way to the model's last part a specifier shares. */
function sharedStart(text: string, model: string): number {
  const way = model.replace(/[^/#]*$/, "") || model;
  let length = 0;
  while (length < way.length && text[length] === way[length]) length++;
  return length;
}

/** How unlike two specifiers end. Where an extension has to be added or changed, that of the output comes first. */
function distance(text: string, model: string): number {
  const endingOf = (each: string) => /\.[cm]?[jt]sx?$|\/index$/.exec(each)?.[0] ?? "";
  const [own, wanted] = [endingOf(text), endingOf(model)];
  if (own === wanted) return 0;
  const isBare = (ending: string) => !ending.startsWith(".");
  if (isBare(own) || isBare(wanted)) return isBare(own) === isBare(wanted) ? 1 : own.includes("t") ? 4 : 3;
  return own.includes("t") === wanted.includes("t") ? 1 : 2;
}
