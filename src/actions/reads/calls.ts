import { z } from "zod";
import { calleesOf, callersOf, type Link } from "../../analysis/calls.js";
import { isCallable, isContainer } from "../../analysis/outline.js";
import { counted } from "../../base/words.js";
import { NOTHING } from "../../workspace/gaps.js";
import { defineQuery } from "../action.js";
import { hitOf, namedOf, type Hit, type Named, type Reservations } from "../answers.js";
import { optional } from "../parameters.js";
import { declarationOf, requireDeclaration } from "../target.js";
import { flattened, grow, type Branch } from "../trees.js";

/** A caller, or something that is called. */
export interface CallNode extends Named {
  /** Where the calls are written. */
  sites: Hit[];
  /** It is also above itself in the tree, and is not followed again. */
  cycle: boolean;
  calls: CallNode[];
}

export interface Calls {
  direction: "in" | "out";
  calls: CallNode[];
  count: number;
}

export const calls = defineQuery({
  name: "calls",
  summary: "who calls a function (in), or what it calls (out)",
  details:
    "A tree, `depth` levels deep (default 1), of real calls with their sites. Imports, and uses as a value, are not calls. The default direction is `in`.",
  example: { symbol: "Cart.total", direction: "in", depth: 2 },
  needs: ["calls"],
  input: { direction: z.enum(["in", "out"]).optional(), ...optional("depth") },
  list: "calls",
  nothing: { direction: "in", calls: [], count: 0 },
  async run({ snapshot, servers }, [target], { direction = "in", depth = 1 }): Promise<Calls & Reservations> {
    await servers.for(target.file, "calls");
    const declaration = await (direction === "out"
      ? requireDeclaration(servers, target)
      : declarationOf(servers, target));
    const root: Link = { ...(declaration ?? target), declaration, sites: [] };
    const { found: tree, gaps } = await grow(root, depth, async (link) => {
      const own = link.declaration;
      if (direction === "in") return own || link === root ? callersOf(servers, link) : NOTHING;
      return own && (link === root || isCallable(own) || !isContainer(own)) ? calleesOf(servers, own) : NOTHING;
    });
    const nodeOf = ({ node, cycle, children }: Branch<Link>): CallNode => ({
      ...namedOf(node, node.declaration),
      sites: node.sites.map((site) => hitOf(snapshot.view, site)),
      cycle,
      calls: children.map(nodeOf),
    });
    return { direction, calls: tree.map(nodeOf), count: tree.length, gaps };
  },
  render({ symbol, direction, calls: nodes }, text) {
    text.headline(`${symbol}: ${counted(nodes.length, direction === "in" ? "caller" : "callee")}`);
    const rows = flattened(nodes, (node) => node.calls);
    if (rows.length > 5 && direction === "in") text.tally(nodes.flatMap(({ sites }) => sites));
    text.list(rows, ({ node, level }) => {
      const indent = "  ".repeat(level);
      const sites = node.sites.slice(0, 3).map((site) => `\n${indent}    ${text.hit(site)}`);
      const more = node.sites.length > 3 ? `\n${indent}    … and ${counted(node.sites.length - 3, "more call")}` : "";
      return `${indent}${node.path} ${text.at(node)}${node.cycle ? " (cycle)" : ""}${sites.join("")}${more}`;
    });
  },
});
