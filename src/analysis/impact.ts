import path from "node:path";
import { dependsOn } from "../registry/catalog.js";
import type { Snapshot } from "../registry/snapshot.js";
import { gapAt, type Gap } from "../workspace/gaps.js";
import { Graph, type Edge } from "./graph.js";

/** What is known of a change that only takes names away and adds others, and leaves every type as it is. */
export interface NameChange {
  gone: string[];
  added: string[];
  /** They are all names of a module. A member's name is also part of a type, and can matter where it is not spelled. */
  topLevel: boolean;
}

export interface Impact {
  /** The changed files that still exist, and every other in which the change could raise an error. */
  files: string[];
  /** The imports by which it spreads from file to file. */
  edges: Edge[];
  /** The files that it reaches and that no server can check against it. */
  gaps: Gap[];
}

/** Every file that a change could reach, in the snapshot that has the change. The others are proven unaffected. */
export function impactOf(snapshot: Snapshot, changed: readonly string[], names?: NameChange): Impact {
  const graph = new Graph(snapshot);
  const edges: Edge[] = [];
  const gaps: Gap[] = [];
  const holdersOf = (words: string[]) => new Set(words.flatMap((word) => snapshot.view.filesWith(word)));
  const usersOfGone = holdersOf(names?.gone ?? []);
  const mayBreak = ({ importer }: Edge) => !names || usersOfGone.has(importer);

  /** The files in which a type may have changed. That can show in each importer, to any depth. */
  const spreading = new Set(names?.topLevel ? [] : changed);
  const checked = new Set(changed);

  // A module's name matters only where it is spelled, or handed on with all the others.
  const holders = holdersOf(names?.topLevel ? [...names.gone, ...names.added] : []);
  const exporters = new Set(names?.topLevel && names.gone.length + names.added.length > 0 ? changed : []);
  for (const file of exporters) {
    if (graph.isGlobal(file)) spreading.add(file);
    for (const edge of spreading.has(file) ? [] : graph.edgesTo(file)) {
      const { importer, via, isForeign } = edge;
      if (isForeign) gaps.push(...(mayBreak(edge) ? foreignGap(snapshot, edge, true) : []));
      else if (via?.passes === "module") spreading.add(importer);
      else {
        const passesNames = via === undefined || via.passes === "names";
        if (passesNames) exporters.add(importer);
        if (holders.has(importer) || (passesNames && snapshot.languageOf(file)?.syntax.importsNames))
          checked.add(importer);
      }
    }
  }

  const projects = new Set<string>();
  for (const file of spreading) {
    const own = snapshot.languageOf(file);
    const isProgram = own !== undefined && !own.data;
    const readers = isProgram ? [] : snapshot.catalog.languages.filter((each) => !each.data && dependsOn(each, file));
    for (const language of own && graph.isGlobal(file) ? [own, ...readers] : readers) {
      const root = graph.rootOf(language, file);
      if (projects.has(`${language.id} ${root}`)) continue;
      projects.add(`${language.id} ${root}`);
      for (const each of graph.projectFiles(language, root)) spreading.add(each);
    }
    for (const edge of isProgram ? graph.edgesTo(file) : []) {
      const isApart = () => graph.rootOf(own!, edge.importer) !== graph.rootOf(own!, file);
      if (edge.isForeign) gaps.push(...foreignGap(snapshot, edge, mayBreak(edge)));
      else if (own?.modules?.seesBuiltProjects && isApart()) gaps.push(...builtGap([edge.importer]));
      else {
        spreading.add(edge.importer);
        edges.push(edge);
      }
    }
  }
  const files = [...new Set([...checked, ...spreading])].filter((file) => snapshot.view.find(file));
  return { files: files.sort(), edges, gaps };
}

export function builtGap(importers: Gap["places"]): Gap[] {
  const cause = (places: string) =>
    `The imports in ${places} lead to build output, in which the change does not show yet.`;
  return gapAt(importers, "build_output", cause, "Build the changed project, then run diagnostics there.");
}

/** What imports a component takes it as a whole, so a change inside one is no reason to refuse a write. */
function foreignGap(snapshot: Snapshot, { importer, target }: Edge, mayBreak: boolean): Gap[] {
  const { title } = snapshot.catalog.require(target);
  const isOpaque = snapshot.view.find(target) && snapshot.parse(target).grammar?.embeds !== undefined;
  const cause = (files: string) => `The change reaches ${files}, which the ${title} server cannot read.`;
  const remedy = `Check the ${path.extname(importer)} files with the project's own build.`;
  return gapAt([importer], mayBreak && !isOpaque ? "importer" : "unchecked", cause, remedy);
}
