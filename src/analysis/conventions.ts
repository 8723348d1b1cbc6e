import { mapLimited } from "../base/async.js";
import type { Convention, Subject, Ties, Workbench } from "../languages/types.js";
import type { Servers } from "../registry/servers.js";
import type { Snapshot } from "../registry/snapshot.js";
import type { Place } from "../workspace/source.js";
import type { View } from "../workspace/view.js";
import { Graph } from "./graph.js";
import { resolveName } from "./navigate.js";
import { Variants } from "./variants.js";

/** What a language's own code is given. It is told how references are found, as conventions are a part of that. */
export function benchWith(servers: Servers, references: Workbench["references"]): Workbench {
  const { snapshot, signal } = servers;
  const graph = new Graph(snapshot);
  const variants = new Variants(snapshot, graph);
  const server: Workbench["server"] = (file, view = snapshot.view, feature) => servers.on(view).for(file, feature);
  return {
    root: snapshot.root,
    ...variants.reader,
    signal,
    server,
    references,
    definitionsAt: async (place, view = snapshot.view) =>
      resolveName(snapshot.on(view), await servers.on(view).for(place.file), place),
    importersOf: (files, view) => (view ? new Graph(snapshot.on(view)) : graph).possibleImporters(files),
    counterpartsOf: (declared) => variants.counterpartsOf(declared),
    provides: (variant, declared) => variants.provides(variant, declared),
  };
}

/** What all the conventions of its language tie to a declaration. */
export async function tiesOf(
  snapshot: Snapshot,
  bench: Workbench,
  declaration: Place,
  references: readonly Place[],
): Promise<Required<Ties>> {
  const all = await askEach(snapshot, declaration, references, (each, subject) => each.tiesOf?.(bench, subject));
  return {
    uses: all.flatMap((ties) => ties?.uses ?? []),
    linked: all.flatMap((ties) => ties?.linked ?? []),
    gaps: all.flatMap((ties) => ties?.gaps ?? []),
  };
}

/** Why the conventions of its language hold a declaration to its name. */
export async function objectionsTo(
  snapshot: Snapshot,
  bench: Workbench,
  declaration: Place,
  rename: { references: readonly Place[]; newName: string; renamed: View },
): Promise<string[]> {
  const all = await askEach(snapshot, declaration, rename.references, (each, subject) =>
    each.objectToRename?.(bench, subject, rename),
  );
  return all.flatMap((objection) => objection ?? []);
}

/** Why the conventions of its language hold a function to its parameters. */
export async function objectionsToSignature(
  snapshot: Snapshot,
  bench: Workbench,
  declaration: Place,
  family: readonly Place[],
): Promise<string[]> {
  const all = await askEach(snapshot, declaration, family, (each, subject) => each.objectToSignature?.(bench, subject));
  return all.flatMap((objection) => objection ?? []);
}

/** Puts a question about a declaration to the conventions of its language, in turn. */
async function askEach<Answer>(
  snapshot: Snapshot,
  place: Place,
  references: readonly Place[],
  ask: (convention: Convention, subject: Subject) => Answer | Promise<Answer>,
): Promise<Answer[]> {
  const name = snapshot.owns(place.file) ? (snapshot.fileNameAt(place) ?? snapshot.textAt(place)) : "";
  const conventions = snapshot.languageOf(place.file)?.refactorings?.conventions;
  if (name === "" || !conventions) return [];
  const text = snapshot.parse(place.file);
  const subject = { ...text.runOf(place), name, place, text, references };
  return mapLimited(conventions, async (each) => ask(each, subject), 1);
}
