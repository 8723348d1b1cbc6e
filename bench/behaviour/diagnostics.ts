// Compares the errors of a whole project with those of its own checker, as published and with one error put in.
import fs from "node:fs";
import path from "node:path";
import type { Toolkit } from "polylsp";
import { shuffled } from "../sample.js";
import type { Copy, Language, Project } from "./published.js";
import { finding, secondsSince, type Report } from "./report.js";
import { runScript } from "./suites.js";

const LIMIT_MS = 600_000;
/** The files that are tried for an error that the checker sees. It may leave some out, such as tests. */
const TRIES = 8;

/** Each adds one wrong type, and moves no other error. */
const SPOIL: Partial<Record<Language, (text: string) => string>> = {
  typescript: (text) => `${text}\nexport const seededError: number = "text";\n`,
  python: (text) => `${text}\nseeded_error: int = "text"\n`,
  go: (text) => `${text}\nvar seededError int = "text"\n`,
  rust: (text) => `${text}\npub const SEEDED_ERROR: u8 = "text";\n`,
  java: (text) => text.replace(/\}\s*$/, `    int seededError = "text";\n}\n`),
};

/** Messages, by `file:line`. */
type Errors = Map<string, string>;

export async function compareDiagnostics(project: Project, copy: Copy, kit: Toolkit, seed: string): Promise<Report> {
  const report: Report = { rows: [], findings: [], failed: false };
  const place = (file: string, line: number) => `${path.relative(copy.root, path.resolve(copy.root, file))}:${line}`;

  const check = async (): Promise<Errors> => {
    const { script, error } = project.checker!;
    const { ok, timedOut, output } = await runScript(script(), copy, LIMIT_MS);
    const found = Array.from(
      output.matchAll(error),
      ([, file, line, text]) => [place(file!, Number(line)), text!] as const,
    );
    if (timedOut || (!ok && found.length === 0)) throw new Error(`Its checker failed.\n${output.slice(-3000)}`);
    return new Map(found);
  };

  const compare = async (state: string, expected: Errors) => {
    const started = performance.now();
    const { diagnostics, complete, warnings } = await kit.lsp({ action: "diagnostics", limit: 0 });
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    const actual: Errors = new Map(errors.map(({ file, start, message }) => [place(file, start.line), message]));
    const [missed, extra] = [without(expected, actual), without(actual, expected)];
    const equal = missed.length + extra.length === 0;
    const result = complete ? (equal ? "equal" : "DIFFERENT") : `${equal ? "equal" : "different"}, marked incomplete`;
    report.rows.push({
      Project: project.name,
      State: state,
      "The checker's errors": expected.size,
      "polylsp's": actual.size,
      Missed: missed.length,
      Extra: extra.length,
      Result: result,
    });
    report.failed ||= complete && !equal;
    console.log(`${project.name}, ${state}: ${result}, ${secondsSince(started)} s`);
    const lists = { Missed: missed, Extra: extra, Incomplete: complete ? [] : warnings };
    for (const [label, lines] of Object.entries(lists))
      if (lines.length > 0) report.findings.push(finding(`**${label}**, ${state}`, lines.join("\n")));
  };

  const clean = await check();
  await compare("as published", clean);
  const sources = copy.files.filter((file) => project.sources.test(file));
  for (const file of shuffled(sources, `${seed}:${project.name}`).slice(0, TRIES)) {
    const target = path.join(copy.root, file);
    fs.writeFileSync(target, SPOIL[project.language]!(fs.readFileSync(target, "latin1")), "latin1");
    const spoilt = await check();
    if (without(spoilt, clean).some((error) => error.startsWith(`${file}:`))) {
      await compare(`with an error in ${file}`, spoilt);
      return report;
    }
    copy.restore();
  }
  return { ...report, findings: [...report.findings, "- **Its checker saw no seeded error.**"], failed: true };
}

function without(errors: Errors, others: Errors): string[] {
  return [...errors].filter(([at]) => !others.has(at)).map(([at, message]) => `${at} ${message.split("\n")[0]}`);
}
