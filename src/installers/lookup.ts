import { accessSync, constants, statSync } from "node:fs";
import path from "node:path";
import type { Environment } from "../base/environment.js";

/**
 * Every executable of that name, in PATH order. Relative entries, and the working directory that Windows would try
 * first, are passed over: they lead into the project being read, which must not choose what we run.
 */
export function findOnPath(name: string, env: Environment): string[] {
  return pathCandidates(name, env, process.platform).filter(isExecutable);
}

/** The files that `findOnPath` looks at, on any platform. */
export function pathCandidates(name: string, env: Environment, platform: NodeJS.Platform): string[] {
  const windows = platform === "win32";
  const paths = windows ? path.win32 : path.posix;
  const read = (variable: string) => env[variableName(variable, env, platform)];

  let names = [name];
  if (windows) {
    // npm puts a shell script with no extension beside each .cmd shim, and Windows cannot start it.
    const extensions = (read("PATHEXT") || ".COM;.EXE;.BAT;.CMD").toLowerCase().split(";").filter(Boolean);
    if (!extensions.includes(paths.extname(name).toLowerCase())) names = extensions.map((ending) => name + ending);
  }
  if (paths.isAbsolute(name)) return names;

  const directories = (read("PATH") ?? "")
    .split(paths.delimiter)
    .map((entry) => (windows ? entry.replace(/^"(.*)"$/, "$1") : entry))
    .filter((entry) => paths.isAbsolute(entry));
  return [...new Set(directories.flatMap((directory) => names.map((file) => paths.join(directory, file))))];
}

/** How `env` spells a variable. Windows ignores case and usually says `Path`, but a copied environment does not. */
export function variableName(name: string, env: Environment, platform: NodeJS.Platform = process.platform): string {
  if (platform !== "win32" || name in env) return name;
  return Object.keys(env).find((key) => key.toUpperCase() === name.toUpperCase()) ?? name;
}

/** The file name of a native program on this platform. */
export function nativeName(name: string): string {
  return process.platform === "win32" ? `${name}.exe` : name;
}

export function isExecutable(file: string): boolean {
  try {
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    // A file that we may not look at or run is not one that we can use.
    return false;
  }
}
