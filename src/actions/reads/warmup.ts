import { projectFiles } from "../../analysis/dependents.js";
import { mainFiles } from "../../analysis/lookup.js";
import { outlineOf } from "../../analysis/outline.js";
import { groupBy } from "../../base/collections.js";
import { LspError } from "../../base/errors.js";
import { limits } from "../../base/limits.js";
import { counted, listed } from "../../base/words.js";
import type { Call } from "../../registry/call.js";
import type { Slot } from "../../registry/slot.js";
import { statIfPresent } from "../../workspace/stamp.js";
import { defineAction } from "../action.js";
import { optional } from "../parameters.js";
import { sourceAt } from "../target.js";
import { serverText, statusOf } from "./status.js";

export const warmup = defineAction({
  name: "warmup",
  summary: "install, start and index ahead of time",
  details: "The server of `file`, or those of every programming language under the root. No other action needs it.",
  example: {},
  input: optional("file"),
  async run(call, { file = call.root }) {
    const isDirectory = statIfPresent(file)?.isDirectory();
    const own = isDirectory ? undefined : call.slotFor(sourceAt(call, file).file);
    const servedBy = (slot: Slot) =>
      projectFiles(call, slot.placement.language, [file]).filter((each) => call.slotFor(each) === slot);
    const wanted = own ? [[own, [...new Set([file, ...servedBy(own)])]] as const] : [...projectsUnder(call, file)];
    if (wanted.length === 0) {
      const remedy = "Give the project's directory as `root`. The status action lists the languages.";
      throw new LspError("not_found", { message: `${file} holds no source file of a known language.`, remedy });
    }
    const skipped = wanted.splice(limits.warmServers).map(([slot]) => call.show(slot.placement.root));
    if (skipped.length > 0)
      call.notes.incomplete(`Not started: ${listed(skipped)}. Warm one up by naming a file in it.`);

    const servers = [];
    const failures: LspError[] = [];
    let files_indexed = 0;
    for (const [slot, files] of wanted) {
      try {
        await warm(call, slot, files[0]!);
        files_indexed += files.length;
        servers.push(await statusOf(call, slot));
      } catch (error) {
        if (!(error instanceof LspError) || call.signal.aborted || failures.push(error) === wanted.length) throw error;
        call.notes.incomplete(`${error.message} ${error.remedy}`);
      }
    }
    return { status: "ready" as const, files_indexed, servers };
  },
  render({ files_indexed, servers }, text) {
    text.headline(`ready: ${counted(files_indexed, "file")} indexed`);
    text.list(servers, (each) => `${each.language}: ${serverText(each)} in ${text.path(each.root)}`);
  },
});

/** The source files under a directory by their server, the largest project first. */
export function projectsUnder(call: Call, directory: string): Map<Slot, string[]> {
  const groups = groupBy(mainFiles(call, directory), (file) => call.slotFor(file));
  // A file from the middle goes first: those at either end tend to be configuration or tests, which are loaded apart.
  const middleFirst = (files: string[]) => [...files.slice(files.length >> 1), ...files.slice(0, files.length >> 1)];
  return new Map(
    [...groups].sort(([, a], [, b]) => b.length - a.length).map(([slot, files]) => [slot, middleFirst(files)]),
  );
}

/** Starts a server and has it load the project around a file. */
export async function warm(call: Call, slot: Slot, file: string): Promise<void> {
  const server = await call.connect(slot);
  await server.prepare(file);
  if (slot.supports("documentSymbol")) await outlineOf(call, file);
  for (const caveat of server.caveats) call.notes.incomplete(caveat);
}
