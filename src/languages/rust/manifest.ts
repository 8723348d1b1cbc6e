import path from "node:path";
import { isRecord } from "../../base/objects.js";
import { isInside } from "../../base/paths.js";
import type { View } from "../../workspace/view.js";
import { strings, tomlOf, valueAt } from "../common.js";

/** Whether a Cargo.toml is that of a workspace which does not exclude a directory. A member by name always belongs. */
export function isInWorkspace(text: string, file: string, directory: string): boolean {
  const { workspace } = tomlOf(text);
  const lists = (key: string) =>
    strings(valueAt(workspace, key)).some((each) => isInside(path.resolve(file, "..", each), directory));
  return workspace !== undefined && (!lists("exclude") || lists("members"));
}

/** The directories that the manifests under a root name by `path`, in any of the tables for dependencies and patches. */
export function dependenciesOf(view: View, root: string): string[] {
  const pathsIn = (table: unknown): string[] =>
    isRecord(table) ? [...strings(table.path), ...Object.values(table).flatMap(pathsIn)] : [];
  const manifests = view
    .filesWith("path")
    .filter((file) => isInside(root, file) && path.basename(file) === "Cargo.toml");
  return manifests.flatMap((file) =>
    pathsIn(tomlOf(view.read(file).text)).map((each) => path.resolve(file, "..", each)),
  );
}
