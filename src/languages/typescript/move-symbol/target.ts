import * as ts from "typescript/ast";
import { WHOLE, type Entry } from "./clauses.js";
import { immediateUses, isHoisted } from "./cycles.js";
import { textOf } from "./declarations.js";
import { isDirective } from "./editor.js";
import { isSame } from "./graph.js";
import { plainName, renaming, type Job } from "./job.js";
import { statementOf } from "./module.js";
import { bindsFor, isCaptured } from "./needs.js";
import { pragmasOf, runOf, withComments } from "./text.js";
import { hasModifier, unshadowed, type Use } from "./uses.js";

/** Takes away the target's imports of what is about to be its own, and notes the names that clash. */
export async function makeRoom(job: Job): Promise<void> {
  const { graph, source, target, names } = job;
  const editor = job.editor(target);
  const there = job.show(target.file);
  const free = await unshadowed(graph.api, target.uses);
  for (const { name, role } of free) if (role !== "link" && !target.binds(name)) job.targetGlobals.add(name);

  for (const entry of target.clauses.flatMap(({ specifier, entries }) => (specifier ? entries : []))) {
    const origin = await graph.originOf(entry);
    if (!job.isMoved(origin)) continue;
    const { name } = origin;
    editor.drop(entry.node);
    if (entry.clause.verb === "export") {
      if (entry.given !== name) editor.append(reexport(job, entry, name));
      continue;
    }
    const uses = free.filter((each) => each.name === entry.given);
    const exports = [...target.exports].filter(([, { local }]) => local === entry.given);
    for (const [exported, { node }] of exports) if (node && exported === job.newName(name)) editor.drop(node);
    await adopt(job, uses, name);
  }

  for (const name of names) {
    const entry = target.imports.get(name);
    const isTaken = entry ? !editor.isDropped(entry.node) : target.binds(name);
    const exported = job.exposed.has(name) ? await graph.exported(target.file, job.newName(name)) : undefined;
    const uses = free.filter((each) => each.name === name);
    if (isTaken) job.problems.push(`${there} already has a \`${plainName(name)}\`. Rename one of them first.`);
    else if (exported && !isSame(exported, { file: source.file, name })) {
      job.problems.push(`${there} already exports another \`${plainName(name)}\`. Rename one of them first.`);
    } else if (!entry && source.format && bindsFor(source, name, uses)) {
      job.problems.push(`${there} uses the global \`${name}\`, which the moved one would capture.`);
    }
  }
}

/** Makes some of the target's expressions, which led to a moved name, say that name. */
export async function adopt(job: Job, uses: readonly Use[], name: string): Promise<void> {
  const editor = job.editor(job.target);
  const others = uses.filter((use) => use.name !== name && !editor.isDropped(use.node));
  if (await isCaptured(job, others, name)) {
    job.problems.push(
      `${job.show(job.target.file)} has an inner \`${name}\`, which would capture a use of the moved one.`,
    );
  }
  for (const { text, ...run } of others.map((use) => renaming(use, name))) editor.replace(run, text);
  job.adopted.push(...uses);
}

/** Writes the moved code into the target: at the end, unless the target runs it while it loads. */
export function deliver(job: Job, needs: readonly Use[]): void {
  const { source, target, pieces, format, defaulted } = job;
  const editor = job.editor(target);
  const { eol, semicolon } = editor.style;
  const isInline = pieces.some(({ node }) => hasModifier(node, ts.SyntaxKind.DefaultKeyword));
  const exportOf = (name: string) => {
    if (format === "commonjs" || !job.exposed.has(name)) return "";
    if (name !== defaulted) return "export ";
    return isInline ? "export default " : "";
  };
  if (target.assigned) {
    // Once `module.exports` is replaced, `exports` is no longer what the module exports.
    const own = needs.filter(({ name }) => name.includes(".") && job.names.includes(name));
    job.splices.push(...own.map(({ node, name }) => ({ ...runOf(node), text: `module.${name}` })));
  }
  const text = textOf(source, pieces, job.splices, exportOf).replace(/\r?\n/g, eol);

  const adopted = new Set(job.adopted.map(({ node }) => node));
  const user = target.statements.find(
    (each) =>
      !ts.isExportDeclaration(each) &&
      immediateUses(target, each).some(({ node }) => adopted.has(node) && !editor.isDropped(node)),
  );
  const isAssigned = job.names.some((name) => name.includes("."));
  const closing = target.assigned && !isAssigned ? statementOf(target.assigned) : undefined;
  const isClosing = closing !== undefined && closing === target.statements.at(-1);
  const next = job.names.every((name) => isHoisted(source, name)) && !isClosing ? undefined : (user ?? closing);
  const isListed = target.assigned && ts.isObjectLiteralExpression(target.assigned.right);
  const before = next ?? (isListed ? closing : undefined);
  if (before) {
    const { start } = withComments(before);
    editor.replace({ start, end: start }, text + eol + eol);
    checkOrder(job, before);
  } else editor.append(text);

  if (defaulted !== undefined && !isInline) editor.append(`export default ${defaulted}${semicolon}`);
  const exposed = job.names.filter((name) => job.exposed.has(name) && !name.includes("."));
  if (format === "commonjs" && exposed.length > 0) {
    const isFresh = target.exports.size === 0 && !target.assigned && !isAssigned && source.assigned;
    if (isFresh) editor.append(`module.exports = { ${exposed.join(", ")} }${semicolon}`);
    else for (const name of exposed) job.exportFrom(target, name);
  }
  if (format === "es" && target.exports.has(WHOLE))
    job.problems.push(`${job.show(target.file)} has \`export =\`, so it can export nothing else.`);
}

/** What a new file starts with: the source's pragmas and directives, such as "use client". */
export function headingOf({ source }: Job): string {
  const end = source.statements.findIndex((each) => !isDirective(each));
  const lines = [...pragmasOf(source.source.text), ...source.statements.slice(0, end).map((each) => each.getText())];
  const { eol } = source.source;
  return lines.length > 0 ? lines.join(eol) + eol + eol : "";
}

/** The moved code goes above `next`, so what it needs at once of the target's must stand above that too. */
function checkOrder(job: Job, next: ts.Node): void {
  const { source, target } = job;
  for (const { name } of job.pieces.flatMap(({ node }) => immediateUses(source, node))) {
    const taken = source.imports.get(name)?.taken;
    const local = taken === undefined ? undefined : target.exports.get(taken)?.local;
    const [declaration] = target.declarations.get(local ?? "") ?? [];
    if (!declaration || declaration.pos < next.pos || isHoisted(target, local!)) continue;
    job.problems.push(`${job.show(next)} runs the moved code before \`${local}\`, which that needs, is declared.`);
  }
}

function reexport(job: Job, { given, typeOnly }: Entry, name: string): string {
  return `export ${typeOnly ? "type " : ""}{ ${name} as ${given} }${job.editor(job.target).style.semicolon}`;
}
