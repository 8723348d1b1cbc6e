import { mapLimited } from "../../base/async.js";
import { groupBy, uniqueBy } from "../../base/collections.js";
import { counted } from "../../base/words.js";
import { goTo } from "../../analysis/navigate.js";
import { pastImport } from "../../analysis/reach.js";
import { findReferences } from "../../analysis/references.js";
import type { Call } from "../../registry/call.js";
import { comparePlaces, placeKey, type Place } from "../../workspace/source.js";
import { defineQuery, type Found } from "../action.js";
import { hitOf, type Hit } from "../answers.js";
import type { Target } from "../target.js";
import type { Text } from "../text.js";

export interface Definitions {
  /** The first, or null. */
  definition: Hit | null;
  definitions: Hit[];
  count: number;
}

const shared = {
  input: {},
  list: "definitions",
  nothing: { definition: null, definitions: [], count: 0 } as Definitions,
} as const;

export const definition = defineQuery({
  ...shared,
  name: "definition",
  summary: "where a symbol is declared",
  details:
    "Follows imports and re-exports to the declaration, also into dependencies. An ambiguous name is answered for all that it could mean.",
  example: { symbol: "Cart.total" },
  needs: ["definition"],
  answersForAll: true,
  run: async (call, targets) => answer(call, await definitionsOf(call, targets)),
  render: (found, text) => render("definition", found, text),
});

export const typeDefinition = defineQuery({
  ...shared,
  name: "type_definition",
  summary: "where a symbol's type is declared",
  details: "For a variable, parameter or member, the declaration of its type. A built-in type may have none.",
  example: { file: "src/checkout.ts", line: 6, symbol: "cart" },
  needs: ["typeDefinition"],
  run: async (call, [target]) => answer(call, await goTo(call, "typeDefinition", target)),
  render: (found, text) => render("type definition", found, text),
});

export const implementations = defineQuery({
  ...shared,
  name: "implementations",
  summary: "what implements an interface or a method",
  details:
    "The references are checked first, which loads the packages and tests in which an implementation could hide.",
  example: { symbol: "Priced" },
  needs: ["implementation"],
  async run(call, [target]) {
    const own = (await call.server(target.file)).require("implementation").slot;
    const { references } = await findReferences(call, target);
    const elsewhere = own.placement.choice.spec.servesAnyRoot ? [] : references.filter(({ file }) => call.owns(file));
    const starts = [...groupBy([target, ...elsewhere], ({ file }) => call.slotFor(file)).values()];
    const found = await mapLimited(starts, ([start]) => goTo(call, "implementation", start!));
    return answer(call, found.flat().sort(comparePlaces));
  },
  render: (found, text) => render("implementation", found, text),
});

export async function definitionsOf(call: Call, targets: readonly Target[]): Promise<Place[]> {
  const found = await mapLimited(targets, async (target) => {
    const places = target.declaration
      ? [target]
      : await pastImport(call, await call.server(target.file), target, await goTo(call, "definition", target));
    if (places.length > 0) return places;
    const { name, caveats } = await call.server(target.file);
    for (const caveat of caveats) call.notes.incomplete(caveat);
    call.notes.warn(
      `${name} knows no declaration for \`${target.name}\` at ${call.show(target)}. It may be built in, or unresolved: the file's diagnostics tell.`,
    );
    return [];
  });
  return uniqueBy(found.flat(), placeKey);
}

function answer(call: Call, places: Place[]): Definitions {
  const definitions = uniqueBy(places, placeKey).map((place) => hitOf(call.view, place));
  return { definition: definitions[0] ?? null, definitions, count: definitions.length };
}

function render(noun: string, { symbol, definitions }: Definitions & Found, text: Text): void {
  text.headline(`${symbol}: ${counted(definitions.length, noun)}`);
  if (definitions.length > 5) text.tally(definitions);
  text.list(definitions, (each) => text.hit(each));
}
