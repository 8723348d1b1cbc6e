import { dependenciesOf, type Link } from "../../analysis/calls.js";
import type { Declaration } from "../../analysis/outline.js";
import { counted } from "../../base/words.js";
import { workbenchOf } from "../../edits/plan.js";
import type { Call } from "../../registry/call.js";
import { defineQuery } from "../action.js";
import { hitOf, namedOf, type Hit, type Named } from "../answers.js";
import { requireDeclaration } from "../target.js";

export interface Dependency extends Named {
  /** It belongs to an installed package or to the standard library. */
  external: boolean;
  /** Where the symbol's text uses it. */
  sites: Hit[];
}

export const dependencies = defineQuery({
  name: "dependencies",
  summary: "what a symbol's body needs from outside itself",
  details: "Each entry is a declaration that the symbol's text uses. The project's own come first.",
  example: { symbol: "Cart.total" },
  needs: ["calls"],
  input: {},
  list: "dependencies",
  nothing: { dependencies: [], count: 0 },
  async run(call, [target]): Promise<{ dependencies: Dependency[]; count: number }> {
    const links = await needsOf(call, await requireDeclaration(call, target, "calls"));
    const entries = links.map((link) => ({
      ...namedOf(link, link.declaration),
      external: !call.owns(link.file),
      sites: link.sites.map((site) => hitOf(call.view, site)),
    }));
    return { dependencies: entries.sort((a, b) => Number(a.external) - Number(b.external)), count: entries.length };
  },
  render({ symbol, dependencies: entries }, text) {
    text.headline(`${symbol}: ${counted(entries.length, "dependency", "dependencies")}`);
    text.list(entries, (each) => `${text.at(each)} ${each.external ? "external" : each.kind} ${each.path}`);
  },
});

export async function needsOf(call: Call, declaration: Declaration): Promise<Link[]> {
  const { language } = (await call.server(declaration.file)).require("calls");
  return dependenciesOf(call, declaration, await language.refactorings?.freeNames?.(workbenchOf(call), declaration));
}
