import type { ParsedFile } from "../workspace/syntax.js";
import type { Workbench } from "./types.js";

/** The files that hold a name, parsed, of those whose path matches `sources`. */
export function parsedWith(bench: Workbench, name: string, sources: RegExp): ParsedFile[] {
  return bench.view.filesWith(name).flatMap((file) => (sources.test(file) ? bench.parse(file) : []));
}
