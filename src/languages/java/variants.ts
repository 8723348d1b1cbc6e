// A multi-release JAR, or a flavour of an app, has a source root of its own whose classes replace those of another.
import path from "node:path";
import { ancestors, isInside } from "../../base/paths.js";
import type { View } from "../../workspace/view.js";
import type { Convention } from "../types.js";
import { packageOf, sourceRootOf } from "./sources.js";

export const replacedClasses: Convention = {
  name: "a class that several source roots of one module declare",
  movesWith({ from, to }, view) {
    const root = sourceRootOf(view.read(from));
    // The server renames a class only in the roots that it builds.
    if (!isInside(root, to) || path.basename(from) !== path.basename(to)) return [];
    const moved = (file: string) => path.join(sourceRootOf(view.read(file)), path.relative(root, to));
    return variantsOf(view, from).map((file) => ({ from: file, to: moved(file) }));
  },
  variantsOf,
};

function variantsOf(view: View, file: string): string[] {
  const name = path.basename(file);
  if (name === "package-info.java" || name === "module-info.java") return [];
  const packageIn = (each: string) => packageOf(view.read(each)).join(".");
  const sourcesOf = (each: string) =>
    [...ancestors(path.dirname(sourceRootOf(view.read(each))))].find((above) => path.basename(above) === "src");
  const sources = sourcesOf(file);
  return view
    .files()
    .filter((each) => each !== file && path.basename(each) === name && sources !== undefined)
    .filter((each) => sourcesOf(each) === sources && packageIn(each) === packageIn(file));
}
