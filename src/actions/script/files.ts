import vm from "node:vm";
import picomatch from "picomatch";
import { invalid, LspError, systemCode } from "../../base/errors.js";
import { limits } from "../../base/limits.js";
import { isInside } from "../../base/paths.js";
import { escapeRegExp } from "../../base/words.js";
import type { Call } from "../../registry/call.js";
import type { Place } from "../../workspace/source.js";
import { hitOf } from "../answers.js";
import type { Entry, TextMatch } from "./api.js";

export function entryOf(call: Call, { file, start }: Place): Entry {
  return { file: call.show(file), line: start.line + 1, column: start.character + 1 };
}

export function lineEntryOf(call: Call, place: Place): Entry & { context: string } {
  return { ...entryOf(call, place), context: hitOf(call.view, place).context };
}

/** A file's text. One that would not survive being written back is refused. */
export function readText(call: Call, file: string): string {
  const source = call.view.read(file);
  if (source.validUtf8) return source.text;
  throw invalid(`${call.show(file)} is not text in UTF-8.`, "Convert it to UTF-8, or leave it out of the script.");
}

export function filesMatching(call: Call, files: readonly string[], glob: string | undefined): string[] {
  const own = files.filter((file) => isInside(call.root, file));
  if (glob === undefined) return own;
  const pattern = glob.replace(/^\.\//, "");
  const matches = picomatch(pattern, { dot: true, basename: !pattern.includes("/") });
  const directory = `${pattern.replace(/\/$/, "")}/`;
  return bounded(() => own.filter((file) => matches(call.show(file)) || `${call.show(file)}/`.startsWith(directory)));
}

export function searchText(call: Call, pattern: string | RegExp, glob: string | undefined): TextMatch[] {
  const flags = typeof pattern === "string" ? "" : pattern.flags.replace(/[gmy]/g, "");
  const expression = new RegExp(typeof pattern === "string" ? escapeRegExp(pattern) : pattern.source, `${flags}gm`);
  const isWanted = (file: string) => filesMatching(call, [file], glob).length > 0;
  for (const gap of call.view.workspace.blindSpots(isWanted)) call.notes.incomplete(gap);
  const sources = filesMatching(call, call.view.textFiles(), glob).flatMap((file) => call.view.find(file) ?? []);
  const found: [Place, string][] = [];
  bounded(() => {
    for (const source of sources) {
      for (const { 0: match, index } of source.text.matchAll(expression)) {
        if (found.push([source.place(index, index + match.length), match]) > limits.textMatches) return;
      }
    }
  });
  if (found.length <= limits.textMatches)
    return found.map(([place, match]) => ({ ...lineEntryOf(call, place), match }));
  const remedy = "Narrow the pattern, or give a glob.";
  throw new LspError("limit_exceeded", { message: `There are more than ${limits.textMatches} matches.`, remedy });
}

/** A script's pattern runs in this thread, where nothing but `vm`'s timeout can stop it from backtracking for ever. */
function bounded<T>(work: () => T): T {
  try {
    return vm.runInNewContext("work()", { work }, { timeout: limits.patternMs }) as T;
  } catch (cause) {
    if (systemCode(cause) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw cause;
    const message = `The pattern was stopped after ${limits.patternMs / 1000} s.`;
    throw new LspError("timeout", { message, remedy: "Avoid nested repetition such as (a+)+, or give a glob." });
  }
}
