import { hoverAt } from "../../analysis/navigate.js";
import { defineQuery } from "../action.js";
import { locationOf, positionOf, type Location, type Position, type Reservations } from "../answers.js";

export interface Hover {
  position: Position | null;
  location: Location | null;
  /** Markdown. */
  contents: string;
}

export const hover = defineQuery({
  name: "hover",
  summary: "a symbol's type and docs",
  details: "What an editor shows on hovering, as Markdown.",
  example: { file: "src/cart.ts", line: 15, column: 3 },
  needs: ["hover"],
  input: {},
  nothing: { position: null, location: null, contents: "" },
  async run({ snapshot, servers }, [target], input): Promise<Hover & Reservations> {
    const contents = await hoverAt(servers, target);
    const warnings = contents
      ? []
      : [`The server has nothing to say about \`${target.name}\` at ${snapshot.show(target)}.`];
    const { character, column } = input;
    const asked = character ?? (column === undefined ? target.start.character : column - 1);
    return {
      position: positionOf({ ...target.start, character: asked }),
      location: locationOf(target),
      contents,
      warnings,
    };
  },
  render({ symbol, location, contents }, text) {
    text.headline(location ? `${symbol} at ${text.at(location)}` : symbol);
    if (contents) text.block(contents);
  },
});
