import type { Snapshot } from "../registry/snapshot.js";
import { gapAt, type Gap } from "../workspace/gaps.js";
import { placeKey, type Place } from "../workspace/source.js";
import type { ParsedFile, Word } from "../workspace/syntax.js";
import { Variants } from "./variants.js";

/**
 * Where a variant of a symbol's module offers its name as something that could not be linked, such as a namespace or a
 * package's export. The code for that platform would keep the name.
 */
export function unlinkedVariantGaps(snapshot: Snapshot, asked: Place, references: readonly Place[]): Gap[] {
  const [name, language] = [snapshot.textAt(asked), snapshot.languageOf(asked.file)];
  if (!name || !language?.symbols?.variants) return [];
  const known = new Set(references.map(placeKey));
  const texts = snapshot.view
    .filesWith(name, (file) => snapshot.languageOf(file) === language)
    .map((file) => snapshot.parse(file));
  const wordsIn = (text: ParsedFile, areKnown: boolean) =>
    text.occurrences(name).filter((word) => known.has(placeKey(text.placeOf(word))) === areKnown);
  const offersIn = (text: ParsedFile, areKnown: boolean) =>
    wordsIn(text, areKnown).filter((word) => isOffer(text, word));
  const strangers = texts.filter((text) => offersIn(text, false).length > 0 && offersIn(text, true).length === 0);
  if (strangers.length === 0) return [];

  const variants = new Variants(snapshot);
  const counterparts = texts
    .filter((text) => wordsIn(text, true).some((word) => introduces(text, word)))
    .flatMap(({ source }) => variants.counterpartsOf({ file: source.file, name }));
  const places = strangers
    .filter(({ source }) => counterparts.some((each) => each.file === source.file && each.name === name))
    .flatMap((text) => offersIn(text, false).map((word) => text.placeOf(word)));
  const cause = (at: string) => `On another platform \`${name}\` comes from ${at}, which no server ties to this one.`;
  return gapAt(places, "unresolved", cause, "Read the code there.");
}

/** Whether a module has a name of its own at a word: one that it declares, exports or gives to an import. */
function introduces(text: ParsedFile, { start }: Word): boolean {
  if (text.isTopLevel(start) || text.around("export.binding", start)) return true;
  return text.inImportOrExport(start) && (text.at("import.alias", start) ?? text.at("label", start)) !== undefined;
}

/** Whether a word may be where a module offers a name, its own or one that it hands on. */
function isOffer(text: ParsedFile, word: Word): boolean {
  if (text.regionAt(word.start) !== "code") return false;
  return introduces(text, word) || (text.inImportOrExport(word.start) && !text.at("import.name", word.start));
}
