import { existsSync, readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { ancestors } from "../../base/paths.js";
import { probe } from "../../installers/index.js";
import type { Executable } from "../../installers/types.js";
import type { Project } from "../types.js";

export interface Installed {
  directory: string;
  version: string;
  major: number;
}

/** The project's own TypeScript 7 or later, else one on PATH, and in any case the bundled one. */
export async function locateCompiler(
  project: Project,
  onPath: (command: string) => Executable[],
): Promise<Executable[]> {
  const names = project.untrusted ? [] : ["typescript", "@typescript/native-preview"];
  const found = names.flatMap((name) => nativeBinary(project.root, name, "the project") ?? []);
  for (const executable of found.length > 0 ? [] : [...onPath("tsgo"), ...onPath("tsc")]) {
    if ((await majorVersion(executable, project)) >= 7) found.push(executable);
  }
  return [...found, bundledCompiler() ?? []].flat();
}

/** Nothing, if npm was told to leave optional dependencies out or has no build for this platform. */
export function bundledCompiler(): Executable | undefined {
  return nativeBinary(path.dirname(fileURLToPath(import.meta.url)), "typescript", "bundled");
}

/** The package that code in a directory would get under a name. */
export function installedPackage(from: string, name: string): Installed | undefined {
  const directory = [...ancestors(from)]
    .map((each) => path.join(each, "node_modules", name))
    .find((each) => existsSync(path.join(each, "package.json")));
  return directory === undefined ? undefined : packageAt(directory);
}

export async function majorVersion(executable: Executable, { env }: Project): Promise<number> {
  const directory = path.join(realpathSync(executable.command), "../..");
  const isPackage = path.basename(directory) === "typescript" && existsSync(path.join(directory, "package.json"));
  if (isPackage) return packageAt(directory).major;
  const result = await probe(executable, ["--version"], { env });
  return result.ok ? Number.parseInt(result.version ?? "", 10) : Number.NaN;
}

/** The platform's binary behind a package of TypeScript 7 or later. Its Node wrapper would only add a process. */
function nativeBinary(from: string, name: string, origin: string): Executable | undefined {
  const installed = installedPackage(from, name);
  if (!installed || installed.major < 7) return undefined;
  const platformPackage = `@typescript/${path.basename(name)}-${process.platform}-${process.arch}`;
  const binary = `${name === "typescript" ? "tsc" : "tsgo"}${process.platform === "win32" ? ".exe" : ""}`;
  const manifest = realpathSync(path.join(installed.directory, "package.json"));
  const directories = createRequire(manifest).resolve.paths(platformPackage) ?? [];
  const command = directories.map((each) => path.join(each, platformPackage, "lib", binary)).find(existsSync);
  return command === undefined ? undefined : { command, args: [], origin };
}

function packageAt(directory: string): Installed {
  const version = /"version"\s*:\s*"([^"]+)"/.exec(readFileSync(path.join(directory, "package.json"), "utf8"))?.[1];
  return { directory, version: version ?? "0", major: Number.parseInt(version ?? "0", 10) };
}
