import path from "node:path";
import { ancestors, isInside } from "../../base/paths.js";
import { scan } from "../../workspace/syntax.js";
import type { Place } from "../../workspace/source.js";
import type { View } from "../../workspace/view.js";
import type { ModuleRules } from "../types.js";
import { syntax } from "./syntax.js";

const SOURCE = /\.[cm]?[jt]sx?$/;
const OUTPUT = /(^|[\\/])(dist|build|out|lib|_?esm|_?cjs|_?types|node_modules)[\\/]/;

export const modules: ModuleRules = { aliasSites, isBuiltFrom };

/** A default export is imported under any name, so its importers are found by the module's name instead. */
function aliasSites(view: View, references: readonly Place[]): Place[] {
  const exporters = references.filter(({ file, start, end }) => {
    const line = view.find(file)?.line(start.line) ?? "";
    const before = /(?:export\s+default\s+(?:[a-z*]+\s+)*|(?:export|module\.exports)\s*=\s*(?:[a-z*]+\s+)*)$/;
    return before.test(line.slice(0, start.character)) || /^\s+as\s+default\b/.test(line.slice(end.character));
  });
  const names = new Set(exporters.flatMap(({ file }) => specifierWords(view, file)));
  const importers = new Set([...names].flatMap((name) => view.filesWith(name)).filter((file) => SOURCE.test(file)));
  return [...importers].flatMap((file) => {
    const source = view.read(file);
    const text = scan(source, syntax);
    return text.linkage.flatMap(({ start, end }) => {
      const statement = source.text.slice(start, end);
      const specifier = /["'](.*)["']/.exec(statement)?.[1] ?? "";
      if (!/^[./]+$/.test(specifier) && ![...names].some((name) => specifier.includes(name))) return [];
      const bindings =
        /^(?:import|const|let|var)\s+(?:type\s+)?([\w$]+)\s*(?:,|from\b|=)|\b(default)\b(?:\s*(?:as\b|:)\s*([\w$]+))?/dg;
      return Array.from(statement.matchAll(bindings), ({ indices }) => {
        const [from, to] = indices?.[1] ?? indices?.[3] ?? indices?.[2] ?? [0, 0];
        return source.place(start + from, start + to);
      });
    });
  });
}

/** Words of which a specifier that leads to `file` holds one. */
function specifierWords(view: View, file: string): string[] {
  const stem = path.basename(file).replace(/(\.d)?\.[^.]+$/, "");
  const own = stem === "index" ? [stem, path.basename(path.dirname(file))] : [stem];
  const name = packageOf(view, file)?.name;
  return name ? [...own, name] : own;
}

function isBuiltFrom(view: View, file: string, source: string): boolean {
  const [built, original] = [packageOf(view, file), packageOf(view, source)];
  if (!built || !original || !/\.(d\.[cm]?ts|[cm]?js)$/.test(file) || file === source) return false;
  if (built.directory !== original.directory) return built.name !== undefined && built.name === original.name;
  const outputOf = (each: string) => OUTPUT.exec(path.relative(built.directory, each))?.[2];
  return (
    view.workspace.tree.files.get(file)?.ignored === true || (outputOf(file) ?? outputOf(source)) !== outputOf(source)
  );
}

function packageOf(view: View, file: string): { directory: string; name: string | undefined } | undefined {
  for (const directory of ancestors(path.dirname(file))) {
    if (!isInside(view.workspace.root, directory)) return undefined;
    const name = /"name"\s*:\s*"([^"]+)"/.exec(view.find(path.join(directory, "package.json"))?.text ?? "")?.[1];
    if (name) return { directory, name };
  }
  return undefined;
}
