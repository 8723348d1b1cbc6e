import { placeKey, Source, type Place } from "../workspace/source.js";
import type { ParsedFile, Run } from "../workspace/syntax.js";
import type { Subject, Workbench } from "./types.js";

/**
 * Settles a name that no server leads from, such as the string in `getattr(cart, "total")`. In a draft, a run of the
 * text gives way to code that means the same, `lead`, the name and `trail`, and the server is asked there. The answer is
 * whether it leads to the subject, or nothing if it leads nowhere.
 */
export async function standsFor(
  bench: Workbench,
  { name, references }: Subject,
  { source }: ParsedFile,
  { start, end, lead, trail = "" }: Run & { lead: string; trail?: string },
): Promise<boolean | undefined> {
  const code = lead + name + trail;
  const draft = Source.fromText(source.file, source.text.slice(0, start) + code + source.text.slice(end));
  const at = draft.place(start + lead.length, start + lead.length + name.length);
  const found = await bench.definitionsAt(at, bench.view.with([[source.file, draft]]));
  const inOriginal = (place: Place) => {
    if (place.file !== source.file) return place;
    const offset = draft.offsetAt(place.start);
    if (offset >= start && offset < start + code.length) return undefined;
    return { file: place.file, start: source.pointAt(offset < start ? offset : offset - code.length + end - start) };
  };
  const known = new Set(references.map(placeKey));
  return found.length === 0 ? undefined : found.map(inOriginal).some((each) => each && known.has(placeKey(each)));
}
