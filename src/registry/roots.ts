import { readdirSync, readFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import picomatch from "picomatch";
import { remember } from "../base/collections.js";
import { ancestors, isInside, realPath } from "../base/paths.js";
import type { Language, Marker } from "../languages/types.js";
import { statIfPresent } from "../workspace/stamp.js";
import type { Workspace } from "../workspace/workspace.js";

const shared = new Set([os.homedir(), path.dirname(os.homedir()), os.tmpdir()].map(realPath));

/** A directory such as `/` or the user's home holds everything and is no project, whatever markers lie in it. */
export function isUnindexable(directory: string): boolean {
  return shared.has(directory) || path.dirname(directory) === directory;
}

/** The repository or worktree that a directory is in. */
export function repositoryOf(directory: string): string | undefined {
  for (const candidate of ancestors(directory)) {
    if (isUnindexable(candidate)) return undefined;
    if (statIfPresent(path.join(candidate, ".git"))) return candidate;
  }
  return undefined;
}

const known = new WeakMap<Workspace, { generation: number; roots: WeakMap<Language, Map<string, string>> }>();

/** The root of a language's project for a directory of the workspace. */
export function rootOf(workspace: Workspace, language: Language, directory: string): string {
  const { generation } = workspace;
  if (known.get(workspace)?.generation !== generation) known.set(workspace, { generation, roots: new WeakMap() });
  const roots = remember(known.get(workspace)!.roots, language, () => new Map());
  const find = () => markedRoot(language, directory, workspace.root) ?? repositoryOf(directory) ?? workspace.root;
  return remember(roots, directory, find);
}

/** Whether a file has the name of one of a language's markers. */
export function isMarker({ rootMarkers }: Language, file: string): boolean {
  return rootMarkers.flat().some((marker) => fits(path.basename(file), nameOf(marker)));
}

/** The root that a language's markers give a directory. The search ends at a repository's top, and at `ceiling`. */
export function markedRoot(language: Language, directory: string, ceiling?: string): string | undefined {
  const chain: string[] = [];
  for (const candidate of ancestors(directory)) {
    if (isUnindexable(candidate) || (ceiling !== undefined && !isInside(ceiling, candidate))) break;
    chain.push(candidate);
    if (statIfPresent(path.join(candidate, ".git"))) break;
  }
  for (const group of language.rootMarkers) {
    const outermost = group.filter((marker) => typeof marker === "object" && marker.outermost);
    const root =
      chain.findLast((candidate) => outermost.some((marker) => isMarked(candidate, marker, directory))) ??
      chain.find((candidate) => group.some((marker) => isMarked(candidate, marker, directory)));
    if (root) return root;
  }
  return undefined;
}

/** The repository around a directory, or else the widest project that any language sees there. */
export function projectAround(languages: readonly Language[], directory: string): string | undefined {
  const repository = repositoryOf(directory);
  if (repository) return repository;
  const roots = languages.flatMap((language) => markedRoot(language, directory) ?? []);
  return roots.sort((a, b) => a.length - b.length)[0];
}

function isMarked(candidate: string, marker: Marker, directory: string): boolean {
  const [name, claims] = [nameOf(marker), typeof marker === "string" ? undefined : marker.claims];
  const isGlob = name.includes("*") && statIfPresent(candidate)?.isDirectory();
  return (isGlob ? readdirSync(candidate).filter((each) => fits(each, name)) : [name]).some((each) => {
    const file = path.join(candidate, each);
    const stats = statIfPresent(file);
    if (!stats || !claims) return stats !== undefined;
    return stats.isFile() && claims(new TextDecoder().decode(readFileSync(file)), file, directory);
  });
}

function nameOf(marker: Marker): string {
  return typeof marker === "string" ? marker : marker.name;
}

function fits(name: string, pattern: string): boolean {
  return pattern.includes("*") ? picomatch.isMatch(name, pattern, { dot: true }) : name === pattern;
}
