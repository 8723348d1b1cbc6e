import { overriddenOutside } from "../analysis/linked.js";
import { declarationAt } from "../analysis/outline.js";
import { findReferences } from "../analysis/references.js";
import { LspError } from "../base/errors.js";
import type { Server } from "../registry/server.js";
import type { Servers } from "../registry/servers.js";
import type { Snapshot } from "../registry/snapshot.js";
import { gapAt } from "../workspace/gaps.js";
import type { Place } from "../workspace/source.js";
import { isIdentifier, sameName } from "../workspace/syntax.js";
import type { Plan } from "./plan.js";
import { checkRename } from "./rename-check.js";
import { covers, gather } from "./rename-edits.js";
import { applyEdits, applySteps } from "./workspace-edit.js";

export interface RenamePlan extends Plan {
  /** The strings that still spell the old name. */
  quoted: Place[];
}

export async function planRename(
  servers: Servers,
  target: Place,
  newName: string,
  verify: boolean,
): Promise<RenamePlan> {
  const { snapshot } = servers;
  const server = await servers.for(target.file, "rename");
  const { syntax, id } = server.language;
  const oldName = snapshot.textAt(target);
  checkName(snapshot, server, target, oldName, newName);
  const found = await findReferences(servers, target);
  const origin =
    found.declarations.find(
      (each) => sameName(snapshot.textAt(each), oldName, syntax) && snapshot.regionAt(each) === "code",
    ) ?? target;
  if (!snapshot.owns(origin.file)) {
    throw new LspError("outside_root", {
      message: `\`${oldName}\` is declared in ${origin.file}, which is not part of the project.`,
      remedy: "Only the project's own declarations can be renamed.",
    });
  }
  if (servers.slotFor(origin.file).placement.language.id !== id) return planRename(servers, origin, newName, verify);

  const { edits, moves, problems } = await gather(servers, origin, found, oldName, newName);
  const edited = applyEdits(snapshot.view, edits);
  const moved = applySteps(
    edited,
    moves.map((move) => ({ kind: "move", ...move })),
  );
  if (moved.view.overlay.size === 0 || (edits.size === 0 && moves.length === 0)) {
    throw new LspError("not_found", {
      message: `${server.name} found nothing to rename at ${snapshot.show(target)}, so \`${oldName}\` is unchanged.`,
      remedy: "Point at the name of a declaration of the project, or at a use of one.",
    });
  }
  for (const base of await overriddenOutside(servers, server.language, found.declarations)) {
    const message = `\`${oldName}\` overrides ${base.path.join(".")} of ${base.file}, and under another name would not.`;
    problems.push({ ...origin, message });
  }
  const quoted = found.quoted.filter((place) => !covers(edits, place));
  const declaration = server.slot.supports("documentSymbol") ? await declarationAt(servers, origin) : undefined;
  const names = { gone: [oldName], added: [newName], topLevel: moves.length === 0 && declaration?.path.length === 1 };
  // An importer that has its own name for the symbol is not touched by a rename.
  const spellsName = (place: string | Place) => typeof place === "string" || snapshot.textAt(place) === oldName;
  const gaps = found.gaps.flatMap((gap) =>
    gap.kind === "importer" ? gapAt(gap.places.filter(spellsName), gap.kind, gap.cause, gap.remedy) : gap,
  );
  const plan: RenamePlan = { ...moved, edits, problems, quoted, renames: [[oldName, newName]], names, gaps };
  if (!verify || problems.length > 0) return plan;
  const renamed = { origin, oldName, newName, found, edits, ...moved };
  return { ...plan, problems: await checkRename(servers, renamed) };
}

function checkName(snapshot: Snapshot, { language }: Server, target: Place, oldName: string, newName: string): void {
  const { syntax, title } = language;
  const remedy = `Choose a \`new_name\` that is a legal ${title} identifier, and differs from the present one.`;
  const refuse = (why: string) => new LspError("invalid_input", { message: `"${newName}" ${why}.`, remedy });
  if (newName === oldName) throw refuse(`is already the name at ${snapshot.show(target)}`);
  if (!isIdentifier(newName, syntax)) throw refuse("is not a legal name");
  if (syntax.keywords?.some((keyword) => sameName(keyword, newName, syntax))) throw refuse("is a reserved word");
}
