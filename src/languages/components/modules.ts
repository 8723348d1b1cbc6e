import path from "node:path";
import type { ParsedFile } from "../../workspace/syntax.js";
import { words } from "../common.js";
import type { Import, ModuleRules } from "../types.js";
import { importsOf, namesIn, quotedIn } from "../typescript/imports/specifiers.js";
import { modules } from "../typescript/modules.js";
import { isRelative } from "../typescript/paths.js";

export const componentModules: ModuleRules = {
  namesOf: modules.namesOf,
  importsOf: pathsIn,
  importsByPattern: true,
  foreignImporters: words(".ts .tsx .mts .cts .js .jsx .mjs .cjs .astro"),
  reads: /\.([cm]?[jt]sx?|json)$/,
};

/** A bundler follows paths in attributes and styles too, and through aliases that only its own configuration knows. */
function pathsIn(file: ParsedFile): Import[] {
  const inScripts = file.all("string").filter(({ start }) => file.around("code", start));
  const inStyles = file.all("own.style").flatMap((style) => quotedIn(file, style));
  const paths = [...inScripts, ...file.all("own.attribute"), ...inStyles].flatMap((run) => {
    const text = file.textOf(file.unquoted(run));
    return /^\S*[./]\S*$/.test(text)
      ? namesIn(file, text).map((name) => ({ start: run.start, end: run.end, name }))
      : [];
  });
  return [...importsOf(file), ...paths].flatMap((each) => {
    if (path.isAbsolute(each.name) || isRelative(each.name)) return each;
    // An alias, as in `@/tax` or `$lib`, is judged by its last part.
    return [each, { ...each, name: path.posix.basename(each.name).replace(/^[$@#~]/, "") }];
  });
}
