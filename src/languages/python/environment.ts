import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { ancestors, isInside } from "../../base/paths.js";
import type { Project } from "../types.js";

/** The project's virtual environment: the nearest one in it or above it, else the one that the caller has active. */
export function findEnvironment({ root, view, env }: Project): string | undefined {
  const { workspace } = view;
  const installed = [...workspace.tree.packages.keys()].filter((directory) => sitePackages(directory).length > 0);
  for (const directory of ancestors(root)) {
    if (!isInside(workspace.root, directory)) break;
    const here = installed.filter((candidate) => path.dirname(candidate) === directory);
    const found = here.find((candidate) => path.basename(candidate) === ".venv") ?? here[0];
    if (found) return found;
  }
  return env.VIRTUAL_ENV || env.CONDA_PREFIX || undefined;
}

export function interpreterOf(environment: string): string | undefined {
  const names = ["bin/python", "bin/python3", "Scripts/python.exe", "python.exe"];
  return names.map((name) => path.join(environment, name)).find((file) => existsSync(file));
}

export function sitePackages(environment: string): string[] {
  const lib = path.join(environment, "lib");
  const versions = existsSync(lib) ? readdirSync(lib).filter((name) => /^py(thon|py)/.test(name)) : [];
  const parents = [path.join(environment, "Lib"), ...versions.map((name) => path.join(lib, name))];
  return parents.map((parent) => path.join(parent, "site-packages")).filter((directory) => existsSync(directory));
}
