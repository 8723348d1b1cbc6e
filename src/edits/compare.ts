import path from "node:path";
import { check, type Finding } from "../analysis/diagnostics.js";
import type { Edge } from "../analysis/graph.js";
import { builtGap, impactOf, type NameChange } from "../analysis/impact.js";
import { resolveName } from "../analysis/navigate.js";
import { mapLimited } from "../base/async.js";
import { groupBy, uniqueBy } from "../base/collections.js";
import { limits } from "../base/limits.js";
import { dependsOn } from "../registry/catalog.js";
import type { Servers } from "../registry/servers.js";
import { gapAt, type Gap } from "../workspace/gaps.js";
import { holds, type Place } from "../workspace/source.js";
import { carriedOver, type Change } from "./carry.js";

export interface Comparison {
  /** The errors and warnings that only the second view has, in its files and positions. */
  findings: Finding[];
  files: string[];
  /** Whatever the change reaches and is neither among `files` nor proven unaffected. */
  gaps: Gap[];
}

/** Compares the diagnostics of two views that differ in some files, in every file that the difference can reach. */
export async function compare(
  before: Servers,
  after: Servers,
  changed: readonly string[],
  change: Change & { names?: NameChange },
): Promise<Comparison> {
  const impact = impactOf(after.snapshot, changed, change.names);
  const { files, gaps } = checkable(after, impact.files, changed);
  const checked = await check(after, files, { needed: changed });
  const findings = checked.findings.filter(({ severity }) => severity !== "information");
  const old = findings.length > 0 ? await oldAmong(before, after, findings, changed, change) : new Set<Finding>();
  const oldErrors = [...old].filter(({ severity }) => severity === "error");
  const languages = new Set(changed.map((file) => after.snapshot.languageOf(file)));
  return {
    findings: findings.filter((each) => !old.has(each)),
    files: checked.files,
    gaps: [
      ...impact.gaps,
      ...gaps,
      ...checked.gaps,
      ...after.snapshot.view.workspace.searchGaps((file) => languages.has(after.snapshot.languageOf(file))),
      ...gapAt(
        oldErrors.filter(({ stopsChecking }) => stopsChecking),
        "gave_up",
        (places) => `The checker stops at the errors that were at ${places} already, and may miss others.`,
        "Fix those first.",
      ),
      ...(await unseenAcross(after, impact.edges, oldErrors)),
    ],
  };
}

/** Those of the reached files that a server will check. None is started for a data file or a helper script alone. */
function checkable(after: Servers, reached: string[], changed: readonly string[]): { files: string[]; gaps: Gap[] } {
  const { snapshot } = after;
  const isServed = (file: string) => {
    const language = snapshot.languageOf(file);
    return language && (!(language.data ?? language.auxiliary) || after.slotFor(file).state !== "stopped");
  };
  const served = reached.filter(isServed);
  const readers = [...new Set(served.map((file) => snapshot.catalog.require(file)))];
  const unread = changed.filter((file) => !isServed(file) && !readers.some((each) => dependsOn(each, file)));
  const gaps = gapAt(unread, "unchecked", (files) => `no server checks ${files}.`, "Run the project's build.");
  const files = [...groupBy(served, (file) => after.slotFor(file))].flatMap(([slot, group]) => {
    if (slot.supports("diagnostics")) return group;
    const cause = (names: string) =>
      `${slot.placement.choice.spec.name} gives no diagnostics, so ${names} went unchecked.`;
    gaps.push(...gapAt(group, "unchecked", cause, "Run the project's build."));
    return [];
  });
  const cause = `only ${limits.verifiedFiles} of ${files.length} dependent files were checked.`;
  gaps.push(...gapAt(files.splice(limits.verifiedFiles), "limit", cause, "Run diagnostics afterwards."));
  return { files, gaps };
}

async function oldAmong(
  before: Servers,
  after: Servers,
  findings: Finding[],
  changed: readonly string[],
  change: Change,
): Promise<Set<Finding>> {
  const { snapshot } = before;
  const origins = new Map(change.moves?.map(({ from, to }) => [to, from]));
  const faulted = findings.map(({ file }) => origins.get(file) ?? file);
  const languages = new Set(faulted.map((file) => snapshot.languageOf(file)));
  const files = [...new Set([...faulted, ...changed])].filter((file) => {
    const language = snapshot.languageOf(file);
    return language && languages.has(language) && snapshot.view.find(file);
  });
  const old = await check(before, files);
  return carriedOver({ view: snapshot.view, findings: old.findings }, { view: after.snapshot.view, findings }, change);
}

/** A clean check of an importer proves nothing if its import leads nowhere, or to what was built before the change. */
async function unseenAcross(after: Servers, edges: readonly Edge[], oldErrors: readonly Finding[]): Promise<Gap[]> {
  const { snapshot } = after;
  const imports = edges.flatMap(({ importer, target, via }) =>
    via && via.end > via.start
      ? { place: snapshot.view.read(importer).place(via.start, via.end), target, name: via.name }
      : [],
  );
  const errorsIn = groupBy(oldErrors, ({ file }) => file);
  const isFaulted = (place: Place) => errorsIn.get(place.file)?.some(({ start }) => holds(place, start));
  const byName = imports.filter(
    ({ name, target }) => !path.isAbsolute(name) && snapshot.languageOf(target)?.modules?.isBuiltFrom,
  );
  const samples = uniqueBy(byName, ({ name, place }) => `${name}\n${path.dirname(place.file)}`);
  const built = await mapLimited(samples, async ({ place, target }) => {
    const server = await after.for(place.file);
    const inside = { ...place, start: { ...place.start, character: place.start.character + 1 } };
    const [definition] = await resolveName(snapshot, server, inside);
    return definition && server.language.modules?.isBuiltFrom?.(snapshot.view, definition.file, target) ? [place] : [];
  });
  return [
    ...gapAt(
      imports.map(({ place }) => place).filter(isFaulted),
      "unresolved",
      (places) => `The imports at ${places} did not resolve before either, so the change cannot show there.`,
      "Fix them, or build or install the package that they name.",
    ),
    ...builtGap(built.flat()),
  ];
}
