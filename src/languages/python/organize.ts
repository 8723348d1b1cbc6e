import path from "node:path";
import { LspError } from "../../base/errors.js";
import { isInside } from "../../base/paths.js";
import { feed } from "../../base/process.js";
import { gapAt } from "../../workspace/gaps.js";
import type { ParsedFile, Run } from "../../workspace/syntax.js";
import { loadedBy, loadsCode, runsCode } from "../loading.js";
import { Splices } from "../splices.js";
import type { Refactored, Workbench } from "../types.js";
import { boundBy, statementsIn, type Statement } from "./imports.js";
import { SOURCE } from "./modules.js";

/** Lines that ruff is shown and that are taken out again: one ends a block that may be sorted, and one uses names. The
 * spaces tell the first from a line of the user's. */
const SPLIT = "# isort: split \t \n";
const KEEP = "__polylsp_keeps__ = ";

/**
 * ruff removes the unused imports and sorts the rest, under the project's settings. It knows nothing of other modules,
 * so it is told which imports are needed all the same, and which must keep their place.
 */
export async function organizeImports(bench: Workbench, file: string): Promise<Refactored> {
  const text = bench.parse(file);
  const { source } = text;
  const marks = new Splices(bench.view);
  const kept: string[] = [];
  for (const statement of statementsIn(text).filter(({ indent }) => indent === "")) {
    const needed = statement.names.filter((item) => item.name !== "*" && keepsImport(bench, text, item));
    kept.push(...needed.map((item) => item.alias ?? item.name));
    if (!keepsItsPlace(bench, file, statement)) continue;
    const [first, last] = [source.pointAt(statement.start), source.pointAt(statement.end)];
    for (const line of [first.line, last.line + 1]) marks.insert(file, source.offsetAt({ line, character: 0 }), SPLIT);
  }
  const marked = marks.applied().read(file).text;
  const fixed = await ruffFixes(bench, file, `${marked}\n${KEEP}[${kept.join(", ")}]\n`);
  // ruff spaces the imports from the lines that it was shown, so each block ends as it did before.
  const split = SPLIT.replace("\n", source.eol);
  const blocks = marked.split(split);
  const result = fixed
    .slice(0, fixed.lastIndexOf(KEEP))
    .split(split)
    .map((block, index) => {
      const old = blocks[index] ?? "";
      const isEmptied = block.trim() === "" && old.trim() !== "";
      return isEmptied ? "" : block.trimEnd() + old.slice(old.trimEnd().length);
    })
    .join("");
  // ruff fixes nothing in a file that it cannot parse, and does not say so.
  const errors = result === source.text ? text.all("error").map((each) => text.placeOf(each)) : [];
  const cause = (at: string) => `There is a syntax error at ${at}, so the imports were left as they are.`;
  return {
    view: bench.view.with([[file, source.withText(result)]]),
    gaps: gapAt(errors, "gave_up", cause, "Fix that first."),
  };
}

/** An import is needed without a use if it is the package's interface, is remarked on, runs code, or serves others. */
export function keepsImport(bench: Workbench, text: ParsedFile, { start }: Run): boolean {
  const { file } = text.source;
  const statement = statementsIn(text).find((each) => each.start <= start && start < each.end)!;
  const item = statement.names.find((each) => each.start === start)!;
  if (path.parse(file).name === "__init__" || statement.annotated || item.alias === item.name) return true;
  const modules = loadedBeside(bench, file, statement);
  const whole = modules.filter((each) => each.split(/[\\/.]/).includes(item.name.split(".").at(-1)!));
  const isFirst = item === statement.names[0];
  if (
    loadsCode(bench, whole) ||
    (isFirst && isAllUnused(text, statement) && modules.some((each) => runsCode(bench, each)))
  )
    return true;
  return isTakenByOthers(bench, file, boundBy(item));
}

function isAllUnused(text: ParsedFile, { names }: Statement): boolean {
  const isUse = ({ start }: Run) => text.regionAt(start) === "code" && !text.inImportOrExport(start);
  return names.every((item) => !text.occurrences(boundBy(item)).some(isUse));
}

/** Whether another module imports a name from this one, reaches it as a member, or spells its dotted path. */
function isTakenByOthers(bench: Workbench, file: string, name: string): boolean {
  const module = path.parse(file).name;
  const importers = new Set(bench.importersOf([file]));
  return bench.view.filesWith(name).some((other) => {
    if (other === file || !SOURCE.test(other) || !importers.has(other)) return false;
    const text = bench.parse(other);
    const isFromHere = ({ from }: Statement) => from?.name.split(".").at(-1) === module;
    const statements = statementsIn(text);
    const taken = statements.filter(isFromHere).flatMap(({ names }) => names.map((item) => item.name));
    const bound = statements.flatMap(({ names }) => names.filter((item) => item.name.split(".").at(-1) === module));
    const qualifiers = new Set([module, ...bound.flatMap(({ alias }) => alias ?? [])]);
    const isReached = ({ start }: Run) =>
      qualifiers.has(text.qualifierOf(start)?.name ?? "") || (text.regionAt(start) === "string" && bound.length > 0);
    const hasItself = statements.some(({ names }) => names.some((item) => boundBy(item) === name));
    return taken.includes(name) || (taken.includes("*") && !hasItself) || text.occurrences(name).some(isReached);
  });
}

function keepsItsPlace(bench: Workbench, file: string, statement: Statement): boolean {
  if (statement.annotated || statement.names[0]?.name === "*") return true;
  return loadsCode(bench, loadedBeside(bench, file, statement), file);
}

/** The packages around a file are loaded before it is, whatever it imports. */
function loadedBeside(bench: Workbench, file: string, statement: Run): string[] {
  const isAround = (each: string) => path.parse(each).name === "__init__" && isInside(path.dirname(each), file);
  return loadedBy(bench, file, statement).filter((each) => !isAround(each));
}

/** Its server has no action for these two rules alone, so the same program is run as a command. */
async function ruffFixes(bench: Workbench, file: string, text: string): Promise<string> {
  const { executable, env, root } = (await bench.server(file, bench.view.disk, "formatting")).client.launch;
  const args = [
    "check",
    "--select=F401,I001",
    "--fix-only",
    "--no-force-exclude",
    "--quiet",
    `--stdin-filename=${file}`,
    "-",
  ];
  const { signal } = bench;
  const { status, stdout, stderr } = await feed(executable.command, [...executable.args, ...args], text, {
    cwd: root,
    env,
    signal,
  });
  if (status === 0 && stdout.includes(KEEP)) return stdout;
  throw new LspError("server_failed", {
    message: `ruff could not organize the imports of ${file}: ${stderr.trim()}`,
    remedy: "Make `ruff check` run on that file.",
  });
}
