// Tries each write on the project as published, has the build and the suite judge it, and undoes it.
import fs from "node:fs";
import path from "node:path";
import type { LspError, Toolkit, Written } from "polylsp";
import type { Copy, Project } from "./published.js";
import { finding, secondsSince, type Report, type Row } from "./report.js";
import { harmIn, runSuite, type Outcome } from "./suites.js";
import { drawWrites, KINDS, type Kind, type Write } from "./targets.js";

/** `unforceable` is a refusal that `force` does not lift, so that nothing can tell whether it was needed. */
type Verdict = "applied" | "broke" | "unchanged" | "harmful refused" | "harmless refused" | "unforceable";

/** The first run also fills the compilers' caches. */
const FIRST_LIMIT_MS = 600_000;
/** A later one may take ten times as long as it did before any write, or this long. */
const LEAST_LIMIT_MS = 60_000;

export async function judgeWrites(
  project: Project,
  copy: Copy,
  kit: Toolkit,
  { seed, scale, only }: { seed: string; scale: number; only: readonly string[] },
): Promise<Report> {
  const suite = project.suite!;
  const before = await baseline(project, copy);
  const [built, tested] = [before.build?.seconds ?? 0, before.test!.seconds];
  const limitMs = Math.max(LEAST_LIMIT_MS, (built + tested) * 10_000);
  const summary = `Before any write ${before.passed} tests passed and ${before.failed.length} failed, which are left out. The build took ${built.toFixed(1)} s and the suite ${tested.toFixed(1)} s.`;
  const findings = [finding(summary, before.failed.join("\n"), Infinity)];
  console.log(`${project.name}: ${findings[0]}`);
  let failed = false;

  const harmNow = async () => harmIn(await runSuite(suite, copy, limitMs), before);
  /** A failure counts only if it repeats, so that a flaky test neither blames a write nor excuses a refusal. */
  const judge = async () => (await harmNow()) && (await harmNow());

  const tryOut = async ({ input, subject }: Write): Promise<[Verdict, ...items: string[]]> => {
    const call = { ...input, apply_edits: true };
    const title = (label: string) => `**${label}** (${subject}): \`${JSON.stringify(call)}\``;
    const first = await attempt(kit, call);
    const refusal = typeof first === "string" ? first : undefined;
    const faults: string[] = [];
    const fault = (label: string, cause: string) => {
      faults.push(finding(title(label), cause));
      failed = true;
    };
    if (refusal && copy.changed().length > 0) fault("Refused, yet written", copy.changed().join("\n"));
    const answer = refusal ? await attempt(kit, { ...call, force: true }) : first;
    if (typeof answer === "string" || !answer.applied) {
      if (!refusal) return ["unchanged"];
      const cause = typeof answer === "string" ? answer : `Forced, it changed nothing. ${refusal}`;
      return ["unforceable", finding(title("Refused even with force"), cause, 4), ...faults];
    }

    const harm = await judge();
    const created = answer.touched_files
      .map((file) => path.relative(copy.root, path.resolve(copy.root, file)))
      .filter((file) => !copy.files.includes(file));
    const error = await kit
      .lsp({ action: "undo", undo_id: answer.undo_id, apply_edits: true })
      .then(() => "", describe);
    const left = [...copy.changed(), ...created.filter((file) => isFile(path.join(copy.root, file)))];
    if (error || left.length > 0) fault("Not undone", [error, ...left].join("\n"));

    if (refusal)
      return harm
        ? ["harmful refused", ...faults]
        : ["harmless refused", finding(title("Harmless, and refused"), refusal), ...faults];
    if (!harm) return ["applied", ...faults];
    failed = true;
    return ["broke", finding(title("BROKE"), `${noticesOf(answer)}\n${harm}`, 14), ...faults];
  };

  const writes = (await drawWrites(project, copy, seed, scale)).filter(({ kind }) => only.includes(kind));
  const results: { kind: Kind; verdict: Verdict }[] = [];
  for (const [index, write] of writes.entries()) {
    const started = performance.now();
    const [verdict, ...items] = await tryOut(write);
    copy.restore();
    results.push({ kind: write.kind, verdict });
    findings.push(...items);
    const progress = `${project.name} ${index + 1}/${writes.length} ${write.kind} ${write.subject}`;
    console.log([`${progress}: ${verdict}, ${secondsSince(started)} s`, ...items].join("\n"));
  }

  const rows = [...KINDS, "all"].flatMap((label) => {
    const verdicts = results.filter(({ kind }) => label === "all" || kind === label).map(({ verdict }) => verdict);
    return verdicts.length > 0 ? [{ Project: project.name, Write: label, ...tally(verdicts) }] : [];
  });
  return { rows, findings, failed };
}

/** The suite runs twice: the second run has the time that later ones will, and must agree with the first. */
async function baseline(project: Project, copy: Copy): Promise<Outcome> {
  const first = await runSuite(project.suite!, copy, FIRST_LIMIT_MS);
  if (!first.test || first.test.timedOut || first.passed === 0)
    throw new Error(`It does not build and test as published.\n${(first.test ?? first.build)?.output.slice(-3000)}`);
  const second = await runSuite(project.suite!, copy, FIRST_LIMIT_MS);
  const difference = harmIn(second, first) ?? harmIn(first, second);
  if (difference) throw new Error(`Two runs of its suite disagree. ${difference.slice(0, 3000)}`);
  copy.restore();
  return second;
}

function tally(verdicts: Verdict[]): Row {
  const count = (verdict: Verdict) => verdicts.filter((each) => each === verdict).length;
  const refused = count("harmless refused");
  const harmless = count("applied") + refused;
  return {
    Tried: verdicts.length,
    Applied: count("applied") + count("broke"),
    "Applied, and broke the suite": count("broke"),
    "Harmful ones refused": count("harmful refused"),
    "Harmless ones refused": `${refused} of ${harmless} (${((100 * refused) / (harmless || 1)).toFixed(1)}%)`,
    "Refused even with force": count("unforceable"),
    "Nothing to change": count("unchanged"),
  };
}

type Answered = Written & { warnings: string[]; mentions?: unknown; in_strings?: unknown };

/** The answer, or why the write was refused. */
function attempt(kit: Toolkit, input: Write["input"]): Promise<Answered | string> {
  return kit.lsp(input).then((answer) => answer, describe);
}

function describe(error: LspError): string {
  return `${error.code}: ${error.message}`;
}

/** What the caller was told, which shows whether a break came with a warning. */
function noticesOf({ verification, warnings, mentions, in_strings, root }: Answered): string {
  const notices = { verification: verification.status, in_strings, mentions, warnings };
  return `The answer had ${JSON.stringify(notices).replaceAll(`${root}/`, "")}`;
}

function isFile(file: string): boolean {
  return fs.statSync(file, { throwIfNoEntry: false })?.isFile() === true;
}
