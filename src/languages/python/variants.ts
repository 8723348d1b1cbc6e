// `try: from fast import parse` and `except ImportError: from slow import parse` bind one name to several things.
import path from "node:path";
import { LRUCache } from "lru-cache";
import { groupBy, remember } from "../../base/collections.js";
import { ancestors } from "../../base/paths.js";
import { listed } from "../../base/words.js";
import { displayPlace, gapAt } from "../../workspace/gaps.js";
import { placeKey, type Place, type Source } from "../../workspace/source.js";
import type { ParsedFile, Run } from "../../workspace/syntax.js";
import type { View } from "../../workspace/view.js";
import type { Convention, Reader, Subject, TopLevel, Variant, VariantRules } from "../types.js";
import { definitionsAround } from "./conventions/structure.js";
import { boundBy, modulesOnWay, statementsIn, type Imported, type Statement } from "./imports.js";
import { mayMean, moduleOf, SOURCE } from "./modules.js";

/** Where a name is bound, by an import or by a declaration. */
interface Binding extends Run {
  file: string;
  name: string;
  imported?: { statement: Statement; item: Imported };
}

const SCOPES = ["own.function", "own.class"] as const;

/** They depend on a file's own text alone, and outlive its captures. */
const rebindings = new LRUCache<string, Binding[][]>({ max: 2000 });

const NESTED_IMPORT = /(?:^[ \t]|:)[ \t]*(?:from|import)\s(?:[^\n(\\]|\\\r?\n)*(?:\([^)]*)?/gm;
const nestedImports = new WeakMap<Source, string>();

export const variants: VariantRules = {
  groupsFor: (reader, declared) => rebindingsNear(reader, declared).map((each) => groupOf(reader, each)),
  exports: (text, name) => text.occurrences(name).length > 0,
};

export const alternativeImports: Convention = {
  name: "a name that is imported from one place or another",
  tiesOf(bench, subject) {
    const known = new Set(subject.references.map(placeKey));
    const others = rebindingsOf(bench, subject).filter((each) => !known.has(placeKey(placeOf(bench, each))));
    const local = others.filter((each) => !namesAnother(each)).map((each) => placeOf(bench, each));
    const strangers = others.filter(namesAnother).map((each) => placeOf(bench, each));
    const cause = (at: string) => `The imports at ${at} bind \`${subject.name}\` to something else, in its place.`;
    return { linked: local, gaps: gapAt(strangers, "unresolved", cause, "Read them.") };
  },
  objectToRename(bench, subject) {
    const { text, start, place, references } = subject;
    const isForeign = (binding: Binding) => variantsAt(bench, binding).length === 0;
    const byName = rebindingsOf(bench, subject).filter(namesAnother);
    // What is reached through a module or a class is bound by no import of its own.
    const declared = { file: place.file, name: definitionsAround(text, start).at(-1)?.name.name ?? subject.name };
    const reaches = (rebinding: Binding[]) =>
      groupOf(bench, rebinding).some(
        (variant) =>
          variant.name !== subject.name &&
          bench.provides(variant, declared) &&
          references.some(({ file }) => file !== place.file || file === rebinding[0]!.file),
      );
    const isShared = !subject.name.startsWith("_") && !isLocal(subject);
    const through = isShared ? rebindingsNear(bench, declared).filter(reaches).flat() : [];
    const foreign = [...byName, ...through].filter(isForeign);
    if (foreign.length === 0) return undefined;
    const places = listed(foreign.map((each) => displayPlace(bench.root, placeOf(bench, each))));
    return `Code from outside the project is imported in its place at ${places}, and would keep the name \`${subject.name}\`.`;
  },
};

function isLocal({ text, start, references, place }: Subject): boolean {
  const inFunction = text.around("import.deferred", start) ?? text.at("own.parameter", start);
  return inFunction !== undefined && !text.isMember(start) && references.every(({ file }) => file === place.file);
}

/** The rebindings that may lead to a declaration: those that spell it, its module, or a package that hands it on. */
function rebindingsNear({ view, parse }: Reader, { file, name }: TopLevel): Binding[][] {
  const [names, modules] = [new Set([name]), [path.basename(moduleOf(file))]];
  for (const directory of ancestors(path.dirname(moduleOf(file)))) {
    const index = view.find(path.join(directory, "__init__.py"));
    if (!index) break;
    const isNamed = [...names].some((each) => index.text.includes(each));
    if (isNamed || /import\s*\*/.test(index.text)) modules.push(path.basename(directory));
    const aliases = isNamed ? parse(index.file).aliases() : [];
    for (const { original, alias } of aliases) if (names.has(original)) names.add(alias);
  }
  const words = [...names, ...modules];
  const importers = words.flatMap((word) => view.filesWith(word, (each) => mayImportNested(view, each, word)));
  const isNear = ({ imported, name: bound }: Binding) => {
    const spelled = bound === "*" ? imported?.statement.from?.name : (imported?.item.name ?? bound);
    return words.includes(spelled?.split(".").at(-1) ?? "");
  };
  return [...new Set(importers)].flatMap((each) => rebindingsIn(parse(each))).filter((group) => group.some(isNear));
}

function groupOf(reader: Reader, rebinding: readonly Binding[]): Variant[] {
  const { file, name } = rebinding[0]!;
  // The names that a `*` brings in replace the module's own.
  return [...rebinding.flatMap((binding) => variantsAt(reader, binding)), ...(name === "*" ? [{ file }] : [])];
}

function placeOf({ parse }: Reader, binding: Binding): Place {
  return parse(binding.file).placeOf(binding);
}

/** A quick way to skip files: whether a word may stand in an import that is indented or follows a colon. */
function mayImportNested(view: View, file: string, word: string): boolean {
  const source = SOURCE.test(file) ? view.find(file) : null;
  if (!source) return false;
  return remember(nestedImports, source, () => source.text.match(NESTED_IMPORT)?.join() ?? "").includes(word);
}

/** Whether what is bound has the same name elsewhere, which must then change with it. */
function namesAnother({ imported }: Binding): boolean {
  return imported !== undefined && imported.item.alias === undefined;
}

/** All bindings of a symbol's name in the scopes where it is one of several. */
function rebindingsOf({ view, parse }: Reader, { name, references }: Subject): Binding[] {
  return [...groupBy(references, ({ file }) => file)].flatMap(([file, places]) => {
    if (!mayImportNested(view, file, name)) return [];
    const text = parse(file);
    const starts = new Set(places.map((place) => text.runOf(place).start));
    return rebindingsIn(text)
      .filter((group) => group[0]!.name === name && group.some(({ start }) => starts.has(start)))
      .flat();
  });
}

/** The bindings of each name that a scope binds more than once, by an import under an `if` or a `try` among others. */
function rebindingsIn(text: ParsedFile): Binding[][] {
  return remember<string, Binding[][]>(rebindings, text.source.key, () => findRebindings(text));
}

function findRebindings(text: ParsedFile): Binding[][] {
  const { file } = text.source;
  const scopeOf = ({ start }: Run) => {
    const inside = text.at("own.name", start) ? text.around("declaration", start)!.start - 1 : start;
    return Math.max(...SCOPES.map((kind) => text.around(kind, inside)?.start ?? -1));
  };
  const imports = statementsIn(text).flatMap((statement) =>
    statement.names
      .filter(({ name, alias }) => alias !== undefined || !name.includes("."))
      .map((item): Binding => {
        const name = boundBy(item);
        return { file, name, start: item.end - name.length, end: item.end, imported: { statement, item } };
      }),
  );
  const declarations = text
    .all("declaration.name")
    .filter(({ start }) => !text.isMember(start))
    .map(({ start, end }): Binding => ({ file, name: text.textOf({ start, end }), start, end }));
  const isConditional = (binding: Binding) =>
    binding.imported && (text.around("own.branching", binding.start)?.start ?? -1) > scopeOf(binding);
  const names = new Set(imports.filter(isConditional).map(({ name }) => name));
  const bindings = [...imports, ...declarations].filter(({ name }) => names.has(name));
  return [...groupBy(bindings, (each) => `${scopeOf(each)} ${each.name}`).values()].filter(
    (group) => group.some(isConditional) && (group.length > 1 || group[0]!.name === "*"),
  );
}

/** What of the project a binding may stand for. */
function variantsAt({ view, parse, importsIn }: Reader, { file, name, imported }: Binding): Variant[] {
  if (!imported) return [{ file, name }];
  const { statement, item } = imported;
  const filesOf = (module: string | undefined) =>
    (importsIn(file).find((each) => each.name === module)?.targets ?? []).filter((target) =>
      mayMean(view, file, module!, target),
    );
  const way = modulesOnWay(parse(file), statement.from?.name, item.name);
  const modules = filesOf(way.at(-1));
  if (modules.length > 0 || !statement.from || name === "*") return modules.map((each) => ({ file: each }));
  return filesOf(way.at(-2)).map((each) => ({ file: each, name: item.name }));
}
