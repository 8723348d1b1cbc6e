import { overriddenOutside } from "../analysis/kin.js";
import { spelling } from "../analysis/navigate.js";
import { findReferences } from "../analysis/references.js";
import { LspError } from "../base/errors.js";
import type { Call, Server } from "../registry/call.js";
import type { Place } from "../workspace/source.js";
import { isIdentifier, sameName } from "../workspace/syntax.js";
import { noteEmbeddedName } from "./embedders.js";
import type { Plan } from "./plan.js";
import { checkRename, filesToCheck } from "./rename-check.js";
import { covers, gather } from "./rename-edits.js";
import { applyEdits, applySteps } from "./workspace-edit.js";

export interface RenamePlan extends Plan {
  /** The strings that still spell the old name. */
  quoted: Place[];
}

export async function planRename(call: Call, target: Place, newName: string, verify: boolean): Promise<RenamePlan> {
  const server = (await call.server(target.file)).require("rename");
  const { syntax, id } = server.language;
  const oldName = spelling(call, target);
  checkName(call, server, target, oldName, newName);
  const found = await findReferences(call, target);
  const origin =
    found.declarations.find(
      (each) => sameName(spelling(call, each), oldName, syntax) && call.regionAt(each) === "code",
    ) ?? target;
  if (!call.owns(origin.file)) {
    throw new LspError("outside_root", {
      message: `\`${oldName}\` is declared in ${origin.file}, which is not part of the project.`,
      remedy: "Only the project's own declarations can be renamed.",
    });
  }
  if (call.slotFor(origin.file).placement.language.id !== id) return planRename(call, origin, newName, verify);

  const { edits, moves, problems } = await gather(call, origin, found, oldName, newName);
  const edited = applyEdits(call.view, edits);
  const moved = applySteps(
    edited,
    moves.map((move) => ({ kind: "move", ...move })),
  );
  if (moved.view.overlay.size === 0 || (edits.size === 0 && moves.length === 0)) {
    throw new LspError("not_found", {
      message: `${server.name} found nothing to rename at ${call.show(target)}, so \`${oldName}\` is unchanged.`,
      remedy: "Point at the name of a declaration of the project, or at a use of one.",
    });
  }
  await noteEmbeddedName(call, origin, found.references);
  for (const base of await overriddenOutside(call, server.language, found.declarations)) {
    const message = `\`${oldName}\` overrides ${base.path.join(".")} of ${base.file}, and under another name would not.`;
    problems.push({ ...origin, message });
  }
  const quoted = found.quoted.filter((place) => !covers(edits, place));
  const plan: RenamePlan = { ...moved, edits, problems, quoted, renames: [[oldName, newName]] };
  if (!verify || problems.length > 0) return plan;
  const renamed = { origin, oldName, newName, found, edits, ...moved };
  return { ...plan, problems: await checkRename(call, renamed), check: await filesToCheck(call, renamed) };
}

function checkName(call: Call, { language }: Server, target: Place, oldName: string, newName: string): void {
  const { syntax, title } = language;
  const remedy = `Choose a \`new_name\` that is a legal ${title} identifier, and differs from the present one.`;
  const refuse = (why: string) => new LspError("invalid_input", { message: `"${newName}" ${why}.`, remedy });
  if (newName === oldName) throw refuse(`is already the name at ${call.show(target)}`);
  if (!isIdentifier(newName, syntax)) throw refuse("is not a legal name");
  if (syntax.keywords?.some((keyword) => sameName(keyword, newName, syntax))) throw refuse("is a reserved word");
}
