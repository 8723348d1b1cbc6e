import { escapeRegExp } from "../../../base/words.js";
import type { View } from "../../../workspace/view.js";
import { specifierWords } from "../modules.js";
import { SOURCE } from "../paths.js";

/** The sources that may name one of some paths: those with a telling word in a string. */
export function possibleImporters(view: View, files: readonly string[], known: View = view): string[] {
  const found = new Set<string>();
  for (const word of new Set(files.flatMap((file) => specifierWords(known, file)))) {
    const quoted = /^["'`]/.test(word) ? undefined : new RegExp(`["'\`/]${escapeRegExp(word)}["'\`/.?]`);
    for (const file of view.filesWith(word)) {
      if (SOURCE.test(file) && !found.has(file) && (quoted?.test(view.read(file).text) ?? true)) found.add(file);
    }
  }
  return [...found].sort();
}
