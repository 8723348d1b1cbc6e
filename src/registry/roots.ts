import { readFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { ancestors, isInside, realPath } from "../base/paths.js";
import type { Language, Marker } from "../languages/types.js";
import { statIfPresent } from "../workspace/stamp.js";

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
      chain.findLast((candidate) => outermost.some((marker) => isMarked(candidate, marker))) ??
      chain.find((candidate) => group.some((marker) => isMarked(candidate, marker)));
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

function isMarked(directory: string, marker: Marker): boolean {
  const { name, containing } = typeof marker === "string" ? { name: marker, containing: undefined } : marker;
  const file = path.join(directory, name);
  const stats = statIfPresent(file);
  if (!stats || !containing) return stats !== undefined;
  return stats.isFile() && containing.test(new TextDecoder().decode(readFileSync(file)));
}
