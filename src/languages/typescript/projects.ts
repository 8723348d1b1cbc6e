import { existsSync } from "node:fs";
import path from "node:path";
import { displayPath } from "../../base/paths.js";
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
export function projectCaveats(layout: Layout, root: string): string[] {
  const own = layout.configsAbove(path.join(root, "file")).slice(0, 1);
  const caveats = layout.withReferences(own.map(({ file }) => file)).flatMap((config) => faultsOf(layout, config));
  if (existsSync(path.join(root, ".pnp.cjs")) && !existsSync(path.join(root, "node_modules"))) {
    caveats.push(
      "The server cannot follow imports of packages under Yarn's Plug'n'Play. Set `nodeLinker: node-modules` in .yarnrc.yml, and install again.",
    );
  }
  return caveats;
}

export function faultsOf({ root }: Layout, { file, faults }: Config): string[] {
  return faults.map(
    (fault) =>
      `${displayPath(root, file)} cannot be read in full, so imports may not resolve: ${fault}. Correct it, or install the project's dependencies.`,
  );
}
