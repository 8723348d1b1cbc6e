import { counted, listed } from "../base/words.js";
import type { Call } from "../registry/call.js";
import { comparePlaces, placeKey, type Place } from "../workspace/source.js";

/** Why a place that holds the name is neither a reference nor surely something else. */
export type Doubt = "unresolved" | "built" | "checked" | "quoted";

/** The places that a cross-check has not settled. One that turns up among the references is settled by that. */
export class Doubts {
  readonly #all = new Map<string, { site: Place; doubt: Doubt }>();

  constructor(private readonly references: ReadonlyMap<string, Place>) {}

  set(site: Place, doubt: Doubt): void {
    this.#all.set(placeKey(site), { site, doubt });
  }

  dismiss(site: Place): void {
    this.#all.delete(placeKey(site));
  }

  open(wanted: Doubt): Place[] {
    return [...this.#all]
      .flatMap(([key, { site, doubt }]) => (doubt === wanted && !this.references.has(key) ? site : []))
      .sort(comparePlaces);
  }

  /** A string that is mere text is no gap in an answer. Any other doubt is. */
  report(call: Call, server: string): void {
    const note = (doubt: Doubt, reason: (uses: string, places: string) => string) => {
      const places = this.open(doubt).map((site) => call.show(site));
      if (places.length > 0)
        call.notes.incomplete(reason(`${counted(places.length, "use")} of the name`, listed(places)));
    };
    note(
      "unresolved",
      (uses, places) =>
        `${server} cannot resolve ${uses}, which may be references: ${places}. Read them, or fix the imports or types there.`,
    );
    note(
      "built",
      (uses, places) =>
        `${uses} lead into this package's build output instead of its source, and may be references: ${places}. Read them, or point the importing project at the source.`,
    );
    note(
      "checked",
      (uses, places) =>
        `The compiler checks ${uses} against the keys of a type, which may hold this symbol: ${places}. Read them, or ask for this symbol in a call of its own.`,
    );
  }
}
