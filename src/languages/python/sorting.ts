import type { Imported } from "./imports.js";
import type { Modules } from "./modules.js";
import { standardModules } from "./standard.js";

export interface Entry {
  from: string | undefined;
  names: Pick<Imported, "name" | "alias">[];
}

/** `__future__`, the standard library, other packages, the project's own, and relative imports. */
export function sectionOf(modules: Modules, file: string, name: string): number {
  if (name === "__future__") return 0;
  if (name.startsWith(".")) return 4;
  const [head = ""] = name.split(".");
  return standardModules.has(head) ? 1 : modules.resolve(file, head) ? 3 : 2;
}

/** Within a section, plain imports come first, and `..a` comes before `.a`. */
export function sortKey({ from, names }: Entry): string {
  const name = from ?? names[0]?.name ?? "";
  const dots = /^\.*/.exec(name)![0].length;
  return `${Number(from !== undefined)}${99 - dots}${name.slice(dots).toLowerCase()}`;
}

/** Constants, then classes, then the rest. */
export function memberKey(name: string): string {
  return `${/^[A-Z][A-Z\d_]+$/.test(name) ? 0 : /^[A-Z]/.test(name) ? 1 : 2}${name.toLowerCase()}`;
}
