import { z } from "zod";
import { relativesOf, type Direction } from "../../analysis/hierarchy.js";
import { declarationAt } from "../../analysis/outline.js";
import { mapLimited } from "../../base/async.js";
import { counted } from "../../base/words.js";
import { NOTHING, type Gap } from "../../workspace/gaps.js";
import type { Place } from "../../workspace/source.js";
import { defineQuery } from "../action.js";
import { namedOf, type Named, type Reservations } from "../answers.js";
import { optional } from "../parameters.js";
import { declarationOf } from "../target.js";
import { flattened, grow, type Branch } from "../trees.js";

export interface TypeNode extends Named {
  cycle: boolean;
  /** The next level in the same direction. */
  children: TypeNode[];
}

/** A direction that was not asked for is absent. */
export type Hierarchy = { [Key in Direction]?: TypeNode[] } & { count: number };

const DIRECTIONS = ["supertypes", "subtypes"] as const;

export const typeHierarchy = defineQuery({
  name: "type_hierarchy",
  summary: "a type's supertypes or subtypes",
  details: "Both, unless `direction` names one. `depth` follows them further (default 1).",
  example: { symbol: "Cart", direction: "supertypes" },
  needs: (slot) => slot.supports("typeHierarchy") || slot.placement.language.symbols?.listsSupertypes === true,
  input: { direction: z.enum([...DIRECTIONS, "out", "in"]).optional(), ...optional("depth") },
  nothing: { supertypes: [], subtypes: [], count: 0 },
  async run({ snapshot, servers }, [target], { direction, depth = 1 }): Promise<Hierarchy & Reservations> {
    const root: Place = (await declarationOf(servers, target)) ?? target;
    const nodeOf = async ({ node, cycle, children }: Branch<Place>): Promise<TypeNode> => {
      const declaration = snapshot.owns(node.file) ? await declarationAt(servers, node) : undefined;
      const named = namedOf({ ...node, name: declaration?.name ?? snapshot.textAt(node) }, declaration);
      return { ...named, cycle, children: await mapLimited(children, nodeOf) };
    };
    const asked = direction === "out" ? "supertypes" : direction === "in" ? "subtypes" : direction;
    const answer: Hierarchy = { count: 0 };
    const gaps: Gap[] = [];
    for (const each of asked ? [asked] : DIRECTIONS) {
      const next = async (place: Place) =>
        place === root || snapshot.owns(place.file) ? relativesOf(servers, place, each) : NOTHING;
      const tree = await grow(root, depth, next);
      const nodes = await mapLimited(tree.found, nodeOf);
      gaps.push(...tree.gaps);
      answer[each] = nodes;
      answer.count += nodes.length;
    }
    return { ...answer, gaps };
  },
  render(answer, text) {
    const sides = DIRECTIONS.flatMap((each) =>
      answer[each] ? [{ noun: each.slice(0, -1), nodes: answer[each] }] : [],
    );
    text.headline(`${answer.symbol}: ${sides.map(({ noun, nodes }) => counted(nodes.length, noun)).join(", ")}`);
    const rows = sides.flatMap(({ noun, nodes }) =>
      flattened(nodes, (node) => node.children).map((row) => ({ ...row, noun })),
    );
    text.list(
      rows,
      ({ node, level, noun }) =>
        `${"  ".repeat(level)}${noun} ${node.path} ${text.at(node)}${node.cycle ? " (cycle)" : ""}`,
    );
  },
});
