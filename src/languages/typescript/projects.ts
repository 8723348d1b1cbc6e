import { existsSync } from "node:fs";
import path from "node:path";
import type { Gap } from "../../workspace/gaps.js";
import type { Config } from "./config.js";
import type { Layout } from "./layout.js";

/**
 * The files that `tsc` would check, and their configs: not those that every config above them leaves out. When all the
 * files asked about are left out, the caller means just those.
 */
export async function checkedAmong(
  files: readonly string[],
  layout: Layout,
  configOf: (file: string) => Promise<string | undefined>,
): Promise<{ sources: string[]; configs: string[] }> {
  const sources: string[] = [];
  const configs = new Set<string>();
  for (const file of files) {
    const config = await configOf(file);
    if (config !== undefined && layout.files.includes(config)) configs.add(config);
    if (config !== undefined || layout.configsAbove(file).length === 0) sources.push(file);
  }
  return { sources: sources.length > 0 ? sources : [...files], configs: [...configs] };
}

/** What keeps a server from resolving imports under a root. A broken config further down may be a test's fixture. */
export function projectGaps(layout: Layout, root: string): Gap[] {
  const own = layout.configsAbove(path.join(root, "file")).slice(0, 1);
  const gaps = layout.withReferences(own.map(({ file }) => file)).flatMap(faultsOf);
  if (existsSync(path.join(root, ".pnp.cjs")) && !existsSync(path.join(root, "node_modules"))) {
    const cause = "The server cannot follow imports of packages under Yarn's Plug'n'Play.";
    const remedy = "Set `nodeLinker: node-modules` in .yarnrc.yml, and install again.";
    gaps.push({ kind: "project", places: [root], cause, remedy });
  }
  return gaps;
}

export function faultsOf({ file, faults }: Config): Gap[] {
  return faults.map((fault) => ({
    kind: "project",
    places: [file],
    cause: (name) => `${name} cannot be read in full, so imports may not resolve: ${fault}.`,
    remedy: "Correct it, or install the project's dependencies.",
  }));
}
