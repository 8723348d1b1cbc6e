import { dependenciesOf, type Link } from "../../analysis/calls.js";
import type { Declaration } from "../../analysis/outline.js";
import { workbenchOf } from "../../analysis/references.js";
import { counted } from "../../base/words.js";
import type { Servers } from "../../registry/servers.js";
import type { Results } from "../../workspace/gaps.js";
import { defineQuery } from "../action.js";
import { hitOf, namedOf, type Hit, type Named, type Reservations } from "../answers.js";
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
  async run({ snapshot, servers }, [target]): Promise<{ dependencies: Dependency[]; count: number } & Reservations> {
    const { found: links, gaps } = await needsOf(servers, await requireDeclaration(servers, target, "calls"));
    const entries = links.map((link) => ({
      ...namedOf(link, link.declaration),
      external: !snapshot.owns(link.file),
      sites: link.sites.map((site) => hitOf(snapshot.view, site)),
    }));
    return {
      dependencies: entries.sort((a, b) => Number(a.external) - Number(b.external)),
      count: entries.length,
      gaps,
    };
  },
  render({ symbol, dependencies: entries }, text) {
    text.headline(`${symbol}: ${counted(entries.length, "dependency", "dependencies")}`);
    text.list(entries, (each) => `${text.at(each)} ${each.external ? "external" : each.kind} ${each.path}`);
  },
});

export async function needsOf(servers: Servers, declaration: Declaration): Promise<Results<Link>> {
  const { language } = await servers.for(declaration.file, "calls");
  return dependenciesOf(
    servers,
    declaration,
    await language.refactorings?.freeNames?.(workbenchOf(servers), declaration),
  );
}
