import { mapLimited } from "../base/async.js";
import type { Call, Server } from "../registry/call.js";
import type { Place } from "../workspace/source.js";
import { resolveName, spelling } from "./navigate.js";

/** The types that a declaration's own list of supertypes leads to. */
export async function listedAbove(call: Call, server: Server, place: Place): Promise<Place[]> {
  const found = await mapLimited(heritageOf(call, server, place), async (name) => {
    const [definition] = await resolveName(call, server, name);
    if (!definition)
      call.notes.incomplete(
        `${server.name} cannot resolve the supertype ${spelling(call, name)} at ${call.show(name)}.`,
      );
    return definition ?? [];
  });
  call.remember(server, found.flat());
  return found.flat();
}

/** The names in a type's list of supertypes, without their qualifiers, type arguments and options. */
export function heritageOf(call: Call, server: Server, type: Place): Place[] {
  const text = call.scan(type.file);
  const { source, syntax } = text;
  const from = source.offsetAt(type.end);
  const match = server.language.outline?.heritage?.exec(source.text.slice(from, from + 2000));
  if (!match?.[1]) return [];
  const start = from + match[0].lastIndexOf(match[1]);
  const words = text.words(start, start + match[1].length).filter((word) => {
    const before = source.text.slice(start, word.start).replaceAll("=>", "");
    const depth = before.split(/[<[(]/).length - before.split(/[>\])]/).length;
    const isOption =
      /=[^,]*$/.test(before.replace(/<.*>/s, "")) || /^\s*[.=]/.test(source.text.slice(word.end, word.end + 20));
    return depth === 0 && !isOption && !syntax.keywords?.includes(word.name) && text.regionAt(word.start) === "code";
  });
  return words.map((word) => source.place(word.start, word.end));
}
