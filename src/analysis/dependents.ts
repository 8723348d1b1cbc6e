import { groupBy } from "../base/collections.js";
import { isInside } from "../base/paths.js";
import type { Language } from "../languages/types.js";
import type { Call } from "../registry/call.js";

/** Some files, and every file in which a change to them could show: their importers, to any depth. */
export function withDependents(call: Call, changed: readonly string[]): string[] {
  const found = new Set<string>();
  for (const [language, files] of groupBy(changed, (file) => call.catalog.languageOf(file))) {
    if (!language) continue;
    for (const file of importersOf(call, language, files, () => true) ?? projectFiles(call, language, files))
      found.add(file);
  }
  return [...found].filter((file) => call.view.find(file));
}

/**
 * Some files and their importers, and the importers of those that `passesOn` accepts. Nothing, if the language cannot
 * say how one of them is imported.
 */
export function importersOf(
  call: Call,
  language: Language,
  files: readonly string[],
  passesOn: (statement: string) => boolean,
  { onlyPassing = false } = {},
): string[] | undefined {
  const reached = new Set(files);
  const followed = new Set(files);
  const tried = new Set<string>();
  for (const file of followed) {
    const names = language.modules?.namesOf?.(call.view, file);
    if (!names) return undefined;
    for (const name of names.filter((each) => !tried.has(each))) {
      tried.add(name);
      for (const importer of call.view.filesWith(name)) {
        if (followed.has(importer) || call.catalog.languageOf(importer)?.id !== language.id) continue;
        const { linkage, source } = call.scan(importer);
        const statements = linkage
          .map(({ start, end }) => source.text.slice(start, end))
          .filter((each) => each.includes(name));
        if (statements.some(passesOn)) followed.add(importer);
        if (followed.has(importer) || (statements.length > 0 && !onlyPassing)) reached.add(importer);
      }
    }
  }
  return [...reached];
}

/** Every file of a language under the roots that some files have. */
export function projectFiles(call: Call, language: Language, files: readonly string[]): string[] {
  const { registry, catalog } = call.setting;
  const { workspace } = call.view;
  const roots = [
    ...new Set(files.map((file) => registry.rootOf(workspace, catalog, language, file.replace(/[\\/][^\\/]*$/, "")))),
  ];
  const inProject = (file: string) => roots.some((root) => isInside(root, file));
  return call.view.textFiles().filter((file) => inProject(file) && catalog.languageOf(file)?.id === language.id);
}
