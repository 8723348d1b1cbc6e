import { groupBy } from "../base/collections.js";
import type { Language } from "../languages/types.js";
import type { Call } from "../registry/call.js";
import type { Place } from "../workspace/source.js";
import { isIdentifier } from "../workspace/syntax.js";
import { spelling } from "./navigate.js";

/** Every place whose text could stand for a symbol: its names, and those that its known references import it under. */
export function sitesOf(call: Call, language: Language, names: ReadonlySet<string>, known: readonly Place[]): Place[] {
  const { syntax, modules } = language;
  const sites = [...names].flatMap((name) => occurrences(call, language, name, () => true));
  for (const [alias, places] of groupBy(withAliases(call, language, known), (place) => spelling(call, place))) {
    if (names.has(alias) || !isIdentifier(alias, syntax) || syntax.keywords?.includes(alias)) continue;
    // Beyond the files that are known to use it, an alias can only arrive by an import or as a module's member.
    const users = new Set(places.map(({ file }) => file));
    const arrives = (file: string, offset: number) =>
      users.has(file) || call.scan(file).inLinkage(offset) || call.scan(file).accessorBefore(offset) !== undefined;
    sites.push(...occurrences(call, language, alias, arrives));
  }
  return [...sites, ...(modules?.aliasSites?.(call.view, known) ?? [])];
}

/** The references, and the names that imports among them give the symbol. */
function withAliases(call: Call, { syntax }: Language, references: readonly Place[]): Place[] {
  return references.flatMap((place) => {
    const source = call.view.find(place.file);
    if (!source || !syntax.alias) return [place];
    const end = source.offsetAt(place.end);
    const match = syntax.alias.exec(source.text.slice(end, end + 200));
    if (!match?.[1] || !call.scan(place.file).inLinkage(end - 1)) return [place];
    const start = end + match[0].lastIndexOf(match[1]);
    return [place, source.place(start, start + match[1].length)];
  });
}

function occurrences(
  call: Call,
  language: Language,
  name: string,
  accept: (file: string, offset: number) => boolean,
): Place[] {
  if (!name) return [];
  const files = call.view.filesWith(name).filter((file) => call.catalog.languageOf(file)?.id === language.id);
  return files.flatMap((file) => {
    const text = call.scan(file);
    return text.occurrences(name).flatMap(({ start, end }) => {
      const region = text.regionAt(start);
      // A string may hold code, as a template or a quoted type does, but the path in an import never does.
      // Nor do an import's own words, which would be thousands of questions for a symbol that is named like one.
      const inert =
        region === "comment" || (text.inLinkage(start) && (region === "string" || text.isLabel({ start, end })));
      return !inert && accept(file, start) ? [text.source.place(start, end)] : [];
    });
  });
}
