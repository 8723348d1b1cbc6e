import { mapLimited } from "../../../base/async.js";
import { gapAt } from "../../../workspace/gaps.js";
import { placeKey } from "../../../workspace/source.js";
import { partner, type ParsedFile } from "../../../workspace/syntax.js";
import type { Convention, Workbench } from "../../types.js";
import { definitionsAround, everywhere, type Definition } from "./structure.js";

/** A class whose base is computed, or leads nowhere, may override a member of any other. */
export const unknownBases: Convention = {
  name: "members of classes whose base is unknown",
  async tiesOf(bench, { text, start, name, references }) {
    const own = classOfMember(text, start);
    if (!own || name.startsWith("__")) return undefined;
    const known = new Set(references.map(placeKey));
    const namesakes = everywhere(bench, name).flatMap(({ text: other, word }) => {
      const type = !known.has(placeKey(other.placeOf(word))) && classOfMember(other, word.start);
      return type ? { other, word, type } : [];
    });
    const isOpen = namesakes.length > 0 && (await hasUnknownBase(bench, text, own));
    const related = await mapLimited(namesakes, async ({ other, word, type }) =>
      isOpen || (await hasUnknownBase(bench, other, type)) ? [other.placeOf(word)] : [],
    );
    const cause = (at: string) => `A base class is unknown, so the members at ${at} may override this one, or it them.`;
    return { gaps: gapAt(related.flat(), "unresolved", cause, "Read them.") };
  },
};

function classOfMember(text: ParsedFile, offset: number): Definition | undefined {
  if (!text.at("declaration.name", offset) || text.isMember(offset)) return undefined;
  const [container] = definitionsAround(text, offset).filter(({ name }) => name.start !== offset);
  return container?.isClass ? container : undefined;
}

/** A base that leads into an import is a package's, which is not installed, and no class of the project's. */
async function hasUnknownBase(bench: Workbench, text: ParsedFile, { name }: Definition): Promise<boolean> {
  const bases = text
    .all("supertype.of", name.start, name.end)
    .flatMap((each) => text.wordAround(partner(each, "supertype")!.end) ?? []);
  const verdicts = await mapLimited(bases, async (base) => {
    const [found] = await bench.definitionsAt(text.placeOf(base));
    if (!found)
      return !text
        .occurrences(text.qualifierOf(base.start)?.name ?? base.name)
        .some(({ start }) => text.inImportOrExport(start));
    if (!bench.view.workspace.counts(found.file)) return false;
    const home = bench.parse(found.file);
    const { start } = home.runOf(found);
    return !home.at("own.name", start) && !home.inImportOrExport(start);
  });
  return verdicts.includes(true);
}
