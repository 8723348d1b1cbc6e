import path from "node:path";
import { projectFiles, withDependents } from "../analysis/dependents.js";
import { check, type Finding } from "../analysis/diagnostics.js";
import { groupBy, uniqueBy } from "../base/collections.js";
import { limits } from "../base/limits.js";
import { listed } from "../base/words.js";
import type { Language, Problem } from "../languages/types.js";
import { dependsOn } from "../registry/catalog.js";
import type { Call } from "../registry/call.js";
import { placeKey } from "../workspace/source.js";
import { wholeWord } from "../workspace/view.js";
import { workbenchOf, type Plan } from "./plan.js";

export interface Verdict {
  status: "passed" | "failed" | "partial" | "skipped";
  /** In the draft's files and positions. */
  errors: Finding[];
  files: string[];
}

/** Shows the draft to the servers, and compares their errors with those that the disk has. */
export async function verify(call: Call, plan: Plan): Promise<Verdict> {
  const after = call.on(plan.view);
  const changed = [...plan.view.overlay.keys()];
  const errors = (plan.problems ?? []).map(asError);
  if (errors.length > 0 && plan.edits) return { status: "failed", errors, files: [] };

  // Where a language can resolve its imports without a server's help, that alone judges a plain move.
  const files: string[] = [];
  const settled = new Set<Language | undefined>();
  const displaced = [...plan.view.removed, ...plan.view.created];
  const languages = displaced.length > 0 ? languagesAround(call, changed) : [];
  for (const language of languages) {
    const { brokenImports } = language.refactorings ?? {};
    if (!brokenImports || (plan.view.removed.length === 0 && !plan.onlyMoves)) continue;
    errors.push(...(await brokenImports(workbenchOf(call), call.view, plan.view, plan.moves ?? [])).map(asError));
    if (plan.onlyMoves) settled.add(language).add(undefined);
  }
  const isSettled = (file: string) => settled.has(programLanguage(call, file));
  files.push(...changed.filter((file) => isSettled(file) && plan.view.find(file)));

  const open = changed.filter((file) => !isSettled(file));
  const { wanted, gaps } = filesToCheck(after, open, plan);
  const checked = await check(after, wanted);
  files.push(...checked.files);
  gaps.push(...checked.gaps);
  errors.push(
    ...(await onlyNew(
      call,
      plan,
      checked.findings.filter(({ severity }) => severity === "error"),
    )),
  );
  for (const gap of gaps) call.notes.warn(`Not verified in full: ${gap}`);
  const status = errors.length > 0 ? "failed" : gaps.length > 0 ? "partial" : "passed";
  return { status, errors: uniqueBy(errors, (each) => `${placeKey(each)}${each.message}`), files };
}

function filesToCheck(after: Call, changed: string[], plan: Plan): { wanted: string[]; gaps: string[] } {
  const gaps: string[] = [];
  const isRunning = (file: string) => after.catalog.languageOf(file) && after.slotFor(file).state !== "stopped";
  const code = changed.filter((file) => programLanguage(after, file) ?? isRunning(file));
  const wanted = new Set(plan.check ?? withDependents(after, code));
  const unread: string[] = [];
  for (const file of changed.filter((each) => !code.includes(each))) {
    const readers = after.catalog.languages.filter((language) => !language.data && dependsOn(language, file));
    const files = readers.flatMap((language) => projectFiles(after, language, [file]));
    for (const each of files) wanted.add(each);
    if (files.length === 0) unread.push(after.show(file));
  }
  if (unread.length > 0) gaps.push(`no server checks ${listed(unread)}.`);

  const checkable: string[] = [];
  for (const [slot, files] of groupBy(wanted, (file) => after.slotFor(file))) {
    if (slot.supports("diagnostics")) checkable.push(...files);
    else
      gaps.push(
        `${slot.placement.choice.spec.name} gives no diagnostics, so ${listed(files.map((file) => after.show(file)))} went unchecked.`,
      );
  }
  if (checkable.length > limits.verifiedFiles)
    gaps.push(`only ${limits.verifiedFiles} of ${checkable.length} dependent files were checked.`);
  return { wanted: checkable.slice(0, limits.verifiedFiles), gaps };
}

/** Takes away the errors that the disk has too, though they may have moved, or quote a new name or path. */
async function onlyNew(call: Call, plan: Plan, errors: Finding[]): Promise<Finding[]> {
  if (errors.length === 0) return [];
  const origins = new Map(plan.moves?.map(({ from, to }) => [to, from]));
  const originOf = (file: string) => origins.get(file) ?? file;
  const edited = [...plan.view.overlay.keys()].filter((file) => programLanguage(call, file));
  const asked = new Set(
    [...errors.map(({ file }) => originOf(file)), ...edited].filter(
      (file) => call.view.find(file) && call.catalog.languageOf(file),
    ),
  );
  const old = new Set((await check(call, [...asked])).findings.filter(({ severity }) => severity === "error"));

  const stems = [...origins].map(([to, from]) => [path.parse(from).name, path.parse(to).name] as const);
  const names = [...(plan.renames ?? []), ...stems].toReversed();
  const neutral = (text: string) =>
    names.reduce((result, [from, to]) => result.replace(wholeWord(to), () => from), text);
  const message = (each: Finding) => neutral(each.message).replace(/\d+|(?:\.{1,2}|[\w@~-]*)(?:[\\/][\w.@-]+)+/g, "#");
  const line = (each: Finding) =>
    neutral((old.has(each) ? call.view : plan.view).find(each.file)?.line(each.start.line).trim() ?? "");
  const home = (each: Finding) => (old.has(each) ? each.file : originOf(each.file));
  const likenesses = [
    (each: Finding) => [home(each), message(each), line(each)],
    (each: Finding) => [home(each), message(each)],
    // Types are printed with their members sorted or cut short, so a new name can reword the whole message.
    (each: Finding) => [home(each), line(each), plan.renames?.length ? "" : message(each)],
    // A declaration takes its errors along when it moves to another file.
    (each: Finding) => [plan.view.overlay.has(each.file) ? "" : each.file, message(each), line(each)],
  ];
  let fresh = errors;
  for (const likeness of likenesses) {
    const keyOf = (each: Finding) => JSON.stringify([each.code, ...likeness(each)]);
    const unmatched = groupBy(old, keyOf);
    fresh = fresh.filter((each) => {
      const match = unmatched.get(keyOf(each))?.pop();
      return !match || !old.delete(match);
    });
  }
  return fresh;
}

/** The languages of some files, and those that may import such files as assets. */
function languagesAround(call: Call, files: string[]): Language[] {
  const own = files.map((file) => programLanguage(call, file));
  const present = own.includes(undefined) ? call.view.files().map((file) => programLanguage(call, file)) : [];
  return [...new Set([...own, ...present])].flatMap((language) => language ?? []);
}

function programLanguage(call: Call, file: string): Language | undefined {
  const language = call.catalog.languageOf(file);
  return language?.data || language?.auxiliary ? undefined : language;
}

function asError({ file, start, end, message }: Problem): Finding {
  return { file, start, end, message, severity: "error", code: "polylsp" };
}
