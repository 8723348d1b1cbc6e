import {
  findReferences,
  mentionsOf,
  stringMentions,
  type Mention,
  type StringMention,
} from "../../analysis/references.js";
import { counted } from "../../base/words.js";
import { placeKey } from "../../workspace/source.js";
import { defineQuery } from "../action.js";
import { hitOf, locationOf, unresolvedIn, type Hit, type Location, type Reservations } from "../answers.js";
import { optional } from "../parameters.js";

export interface References {
  references: Hit[];
  count: number;
  declarations: Location[];
  mentions: Mention[];
  in_strings: StringMention[];
  /** The places that may be uses, and could not be resolved. */
  unresolved: Hit[];
}

export const references = defineQuery({
  name: "references",
  summary: "every use of a symbol",
  details:
    "The server's answer is checked against the text of the whole workspace, so uses in packages, tests and scripts that it had not loaded are found. `mentions` lists the files that hold the name but that the server cannot read, and `in_strings` those in which a string spells it, as for reflection or a mock.",
  example: { symbol: "Cart.total" },
  needs: ["references"],
  input: optional("include_declaration"),
  list: "references",
  nothing: { references: [], count: 0, declarations: [], mentions: [], in_strings: [], unresolved: [] },
  async run({ snapshot, servers }, [target], { include_declaration = true }): Promise<References & Reservations> {
    const found = await findReferences(servers, target);
    const declared = new Set(found.declarations.map(placeKey));
    const wanted = found.references.filter((each) => include_declaration || !declared.has(placeKey(each)));
    return {
      references: wanted.map((each) => hitOf(snapshot.view, each)),
      count: wanted.length,
      declarations: found.declarations.map(locationOf),
      mentions: mentionsOf(servers, target.name, target.file),
      in_strings: stringMentions(snapshot, found.quoted),
      unresolved: unresolvedIn(snapshot, found.gaps, [...new Set(found.references.map(({ file }) => file))]),
      gaps: found.gaps,
    };
  },
  render({ symbol, references: hits, declarations, mentions, in_strings, unresolved }, text) {
    const files = new Set(hits.map(({ file }) => file));
    const isLocal = files.size === 1 && declarations.some(({ file }) => files.has(file));
    const where = isLocal ? ", all in the declaring file" : hits.length > 0 ? ` in ${counted(files.size, "file")}` : "";
    text.headline(`${symbol}: ${counted(hits.length, "reference")}${where}`);
    if (files.size > 1) text.tally(hits);
    text.mentions(mentions, in_strings);
    text.list(hits, (each) => text.hit(each));
    text.unresolved(unresolved);
  },
});
