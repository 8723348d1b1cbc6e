import { mainFiles } from "../../analysis/lookup.js";
import { outlineOf } from "../../analysis/outline.js";
import { groupBy } from "../../base/collections.js";
import { LspError } from "../../base/errors.js";
import { limits } from "../../base/limits.js";
import { counted } from "../../base/words.js";
import type { Servers } from "../../registry/servers.js";
import type { Slot } from "../../registry/slot.js";
import { failureGap, gapAt, type Gap } from "../../workspace/gaps.js";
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
  async run(context, input) {
    const { file = context.snapshot.root } = input;
    const { snapshot, servers } = context;
    const isDirectory = statIfPresent(file)?.isDirectory();
    const own = isDirectory ? undefined : servers.slotFor(sourceAt(servers, file).file);
    const servedBy = (slot: Slot) =>
      snapshot.view.textFiles().filter((each) => snapshot.languageOf(each) && servers.slotFor(each) === slot);
    const wanted = own ? [[own, [...new Set([file, ...servedBy(own)])]] as const] : [...projectsUnder(servers, file)];
    if (wanted.length === 0) {
      const remedy = "Give the project's directory as `root`. The status action lists the languages.";
      throw new LspError("not_found", { message: `${file} holds no source file of a known language.`, remedy });
    }
    const skipped = wanted.splice(limits.warmServers).map(([slot]) => slot.placement.root);
    const gaps = gapAt(skipped, "limit", (roots) => `Not started: ${roots}.`, "Warm one up by naming a file in it.");

    const started = [];
    const failures: LspError[] = [];
    let files_indexed = 0;
    for (const [slot, files] of wanted) {
      try {
        gaps.push(...(await warm(servers, slot, files[0]!)));
        files_indexed += files.length;
        started.push(await statusOf(context.caller, slot));
      } catch (error) {
        if (!(error instanceof LspError) || servers.signal.aborted || failures.push(error) === wanted.length)
          throw error;
        gaps.push(failureGap([slot.placement.root], `${slot.placement.language.title} was not warmed up`, error));
      }
    }
    return { status: "ready" as const, files_indexed, servers: started, gaps };
  },
  render({ files_indexed, servers }, text) {
    text.headline(`ready: ${counted(files_indexed, "file")} indexed`);
    text.list(servers, (each) => `${each.language}: ${serverText(each)} in ${text.path(each.root)}`);
  },
});

/** The source files under a directory by their server, the largest project first. */
export function projectsUnder(servers: Servers, directory: string): Map<Slot, string[]> {
  const groups = groupBy(mainFiles(servers.snapshot, directory), (file) => servers.slotFor(file));
  // A file from the middle goes first: those at either end tend to be configuration or tests, which are loaded apart.
  const middleFirst = (files: string[]) => [...files.slice(files.length >> 1), ...files.slice(0, files.length >> 1)];
  return new Map(
    [...groups].sort(([, a], [, b]) => b.length - a.length).map(([slot, files]) => [slot, middleFirst(files)]),
  );
}

/** Starts a server and has it load the project around a file. */
export async function warm(servers: Servers, slot: Slot, file: string): Promise<Gap[]> {
  const server = await servers.connect(slot);
  await server.prepare(file);
  if (slot.supports("documentSymbol")) await outlineOf(servers, file);
  return server.gaps;
}
