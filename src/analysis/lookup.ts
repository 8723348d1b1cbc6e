import { mapLimited } from "../base/async.js";
import { groupBy, uniqueBy } from "../base/collections.js";
import { LspError } from "../base/errors.js";
import { isInside } from "../base/paths.js";
import { closeMatches } from "../base/words.js";
import { Call } from "../registry/call.js";
import { comparePlaces, holds, placeKey, placeOf, type Place } from "../workspace/source.js";
import { sameName, type Run, type Syntax } from "../workspace/syntax.js";
import { areTwins } from "./kin.js";
import { resolveName } from "./navigate.js";
import { declarationAt, isCallable, isNested, outlineOf, type Declaration } from "./outline.js";

/** What a name was found to mean: a declaration, or at least a place from which the server can reach one. */
export interface Match extends Place {
  name: string;
  declaration?: Declaration;
}

/** `Cart.total`, `Cart/total` and `Cart::total` are one path. */
export function splitPath(symbol: string): string[] {
  return symbol
    .trim()
    .replace(/\(\)$/, "")
    .split(/::|[./:]|(?<=\w)#/)
    .filter(Boolean);
}

/**
 * The declarations that a path names, in one file or anywhere under a directory. The text says which files to outline,
 * so no server's capped or lazy symbol search is involved, and no server starts for a language that lacks the word.
 */
export async function lookUp(call: Call, symbol: string, file?: string, under = call.root): Promise<Match[]> {
  const path = splitPath(symbol);
  const name = path.at(-1) ?? symbol;
  const files = file === undefined ? programFiles(call, call.view.filesWith(name), under) : [file];
  const inCode = file === undefined ? files.filter((each) => usesOf(call, each, name).length > 0) : files;
  if (file === undefined) for (const gap of call.view.workspace.blindSpots(() => true)) call.notes.incomplete(gap);

  const declaring =
    file === undefined ? inCode.filter((each) => mayDeclare(call, each, () => usesOf(call, each, name))) : files;
  const declared = (await outlinesOf(call, declaring)).flat();
  const named = declared.filter(
    (each) => each.name === symbol || endsWith(each.path, path, call.scan(each.file).syntax),
  );
  const own = named.filter((each) => !isLinkage(call, each));
  const tiers = [
    file === undefined ? [] : own.filter((each) => each.path.length === path.length),
    own.filter((each) => !isNested(each)),
    own,
  ];
  const best = tiers.find((tier) => tier.length > 0);
  if (!best) return usedAs(call, inCode, path);
  return mapLimited(await distinct(call, best), async (declaration) => ({
    ...placeOf(await unquoted(call, declaration)),
    name: declaration.name,
    declaration,
  }));
}

/** A member may be declared by a string, about which a server answers nothing. A use of it then stands in. */
async function unquoted(call: Call, declaration: Declaration): Promise<Place> {
  const { file, name, parent } = declaration;
  if (!parent || call.regionAt(declaration) !== "string") return declaration;
  const server = await call.server(file);
  for (const word of usesOf(call, file, name)) {
    const use = call.view.read(file).place(word.start, word.end);
    const definitions = holds(parent.range, use.start) ? await resolveName(call, server, use) : [];
    if (definitions.some((each) => placeKey(each) === placeKey(declaration))) return use;
  }
  return declaration;
}

/** The declarations of many files. A language whose server fails is a gap in the answer, unless all of them do. */
export async function outlinesOf(call: Call, files: readonly string[]): Promise<Declaration[][]> {
  const failures: [string, LspError][] = [];
  const groups = [...groupBy(files, (file) => call.slotFor(file))];
  const outline = async (file: string) => (await outlineOf(call, file)).all;
  const results = await mapLimited(
    groups,
    ([slot, group]) =>
      Call.surviving(() => mapLimited(group, outline)).catch((error: unknown) => {
        if (!(error instanceof LspError) || call.signal.aborted) throw error;
        failures.push([slot.placement.language.title, error]);
        return [];
      }),
    3,
  );
  if (failures[0] && failures.length === groups.length) throw failures[0][1];
  for (const [title, { message, remedy }] of failures) {
    call.notes.incomplete(`${title} files were not searched: ${message} ${remedy}`);
  }
  return results.flat();
}

/** Those of some files that lie under a directory and are in a programming language. */
export function programFiles(call: Call, files: readonly string[], under = call.root): string[] {
  return files.filter((file) => {
    const language = isInside(under, file) ? call.catalog.languageOf(file) : undefined;
    return language !== undefined && !language.data;
  });
}

/** The same, without the auxiliary languages, unless there is no other. */
export function mainFiles(call: Call, under: string): string[] {
  const files = programFiles(call, call.view.textFiles(), under);
  const main = files.filter((file) => !call.catalog.languageOf(file)?.auxiliary);
  return main.length > 0 ? main : files;
}

/** Whether a file is worth outlining for some of its words. Mere uses are no reason to install a server. */
export function mayDeclare(call: Call, file: string, words: () => readonly Run[]): boolean {
  const rule = call.catalog.languageOf(file)?.outline?.mayDeclare;
  if (!rule) return true;
  const { text } = call.view.read(file);
  return words().some(({ start, end }) =>
    rule(text.slice(Math.max(0, start - 200), start), text.slice(end, end + 200)),
  );
}

/** Names that an unknown one may be a slip for. For a bare name this reads the text, and starts no server. */
export async function suggest(call: Call, symbol: string, file?: string): Promise<string[]> {
  const path = splitPath(symbol);
  const name = path.at(-1) ?? symbol;
  const owner = path.at(-2);
  if (file !== undefined || owner !== undefined) {
    const holders =
      file === undefined
        ? programFiles(
            call,
            [owner ?? "", name].flatMap((word) => call.view.filesWith(word)),
          )
        : [file];
    const declared = (await outlinesOf(call, [...new Set(holders)])).flat();
    const byName = groupBy(declared, (each) => each.name);
    const near = closeMatches(name, byName.keys()).flatMap((each) => byName.get(each) ?? []);
    const siblings = declared.filter((each) => owner !== undefined && each.path.at(-2) === owner);
    const ranked =
      [near.filter((each) => siblings.includes(each)), near, siblings].find((tier) => tier.length > 0) ?? [];
    return [...new Set(ranked.map((each) => each.path.join(".")))].slice(0, 5);
  }
  const vocabulary = new Set<string>();
  for (const each of programFiles(call, call.view.textFiles())) {
    for (const word of call.view.workspace.read(each)?.text.match(/[\p{ID_Continue}$]+/gu) ?? []) vocabulary.add(word);
  }
  vocabulary.delete(name);
  return closeMatches(name, vocabulary);
}

/** Overloads, twins, and a prototype with its body, are one declaration. */
async function distinct(call: Call, found: Declaration[]): Promise<Declaration[]> {
  const apart = (each: Declaration) => call.scan(each.file).syntax.overloads && isCallable(each);
  const isConstructor = (each: Declaration) => isCallable(each) && each.path.at(-2) === each.name;
  const types = found.filter((each) => !isConstructor(each));
  const unique = uniqueBy(types.length > 0 ? types : found, (each) =>
    apart(each) ? each : `${each.file}\n${each.path.join("\n")}`,
  ).filter((each, index, all) => !all.slice(0, index).some((earlier) => areTwins(call, earlier, each)));
  if (unique.length === 1) return unique;

  const leaders = new Map(unique.map((each) => [placeKey(each), each]));
  const targets = await mapLimited(unique, async (each) => resolveName(call, await call.server(each.file), each));
  const kept = new Set(unique);
  // Those with the shortest text go first, so that of two that lead to each other the one with the body stays.
  const size = ({ file, range }: Declaration) => call.view.read(file).slice(range).length;
  for (const [index, each] of [...unique.entries()].sort(([, a], [, b]) => size(a) - size(b))) {
    const leads = (targets[index] ?? []).flatMap((place) => leaders.get(placeKey(place)) ?? []);
    const isOverride = (other: Declaration) =>
      Math.min(each.path.length, other.path.length) > 1 && other.path.at(-2) !== each.path.at(-2) && !isNested(each);
    if (!leads.includes(each) && leads.some((other) => kept.has(other) && !isOverride(other))) kept.delete(each);
  }
  return [...kept].sort(comparePlaces);
}

/** A name that no outline holds may still be an import, an alias, a parameter or a member of a module. */
async function usedAs(call: Call, files: readonly string[], path: string[]): Promise<Match[]> {
  const name = path.at(-1) ?? "";
  const qualifier = path.at(-2);
  const sites = files.flatMap((file) => {
    const text = call.scan(file);
    const qualified = usesOf(call, file, name).filter(({ start }) => {
      const accessor = text.accessorBefore(start);
      return qualifier === undefined || (accessor !== undefined && text.wordAround(accessor)?.name === qualifier);
    });
    return qualified.slice(0, 20).map(({ start, end }) => text.source.place(start, end));
  });
  const resolved = await mapLimited(sites.slice(0, 500), async (site) => {
    const slot = call.slotFor(site.file);
    if (slot.state === "stopped" && files.length > 1) return [];
    const [definition] = await resolveName(call, await call.connect(slot), site);
    return definition ? [{ site, definition }] : [];
  });
  return mapLimited(
    uniqueBy(resolved.flat(), ({ definition }) => placeKey(definition)),
    async ({ site, definition }) => {
      const isOwn = call.owns(definition.file) && call.view.read(definition.file).slice(definition) === name;
      return isOwn ? { ...definition, name, declaration: await declarationAt(call, definition) } : { ...site, name };
    },
  );
}

function usesOf(call: Call, file: string, name: string) {
  const text = call.scan(file);
  return text.occurrences(name).filter(({ start }) => text.regionAt(start) === "code");
}

/** Whether a name stands in an import or a re-export, which some servers list as though it were a declaration. */
export function isLinkage(call: Call, { file, start }: Place): boolean {
  const text = call.scan(file);
  return text.inLinkage(text.source.offsetAt(start));
}

function endsWith(path: readonly string[], suffix: readonly string[], syntax: Syntax): boolean {
  const offset = path.length - suffix.length;
  return suffix.length > 0 && suffix.every((part, index) => sameName(path[offset + index] ?? "", part, syntax));
}
