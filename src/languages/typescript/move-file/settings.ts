import path from "node:path";
import { visit, type JSONPath } from "jsonc-parser";
import { statIfPresent } from "../../../workspace/stamp.js";
import type { Edit, Source } from "../../../workspace/source.js";
import type { View } from "../../../workspace/view.js";
import { PATH_OPTIONS } from "../config.js";
import { ENTRY_FIELDS, layoutOf } from "../layout.js";
import { isRelative } from "../paths.js";
import { rebased, type Relocate } from "./relocation.js";

const MANIFEST_FIELDS = [...ENTRY_FIELDS, "imports", "files", "sideEffects", "workspaces", "typesVersions"];
const DEPENDENCY = /^(?:file|link|portal):(?=\.)/;

/** Corrects the paths in every package.json and tsconfig.json. Each file stays at its old path. */
export function updateSettings(view: View, relocate: Relocate, relocateSpelled: Relocate): View {
  const layout = layoutOf(view);
  const referred = layout.projects.flatMap(({ file, bases }) => [file, ...bases]);
  const own = referred.filter((file) => view.workspace.tree.files.has(file) || view.overlay.has(file));
  const changes = [...new Set([...layout.files, ...own])].flatMap((file) => {
    const source = view.read(file);
    const isManifest = path.basename(file) === "package.json";
    const home = { from: path.dirname(file), to: path.dirname(relocate(file)) };
    const baseUrl = isManifest ? undefined : layout.config(file).options.baseUrl;
    // `"./src/a"` may be a file without its extension, but not when a directory of that name stays behind.
    const follow: Relocate = (each) =>
      statIfPresent(each) && !layout.isOutput(each) ? relocate(each) : relocateSpelled(each);
    const edits = rewritten(source, (value, keys) => {
      const prefix = isManifest ? manifestPrefix(value, keys) : configPrefix(value, keys);
      if (prefix === undefined) return value;
      const [, fixed = "", wild = ""] =
        /^([^*?{]*?)((?:(?:^|\/)[^/]*[*?{].*)?)$/.exec(value.slice(prefix.length)) ?? [];
      const base = keys[1] === "paths" && baseUrl !== undefined ? { from: baseUrl, to: relocate(baseUrl) } : home;
      if (path.isAbsolute(fixed) || fixed.includes("${")) return value;
      const way = rebased(fixed, base, follow);
      return prefix + way + (fixed === "" && way !== "" && wild !== "" ? "/" : "") + wild;
    });
    return edits.length > 0 ? [[file, source.withEdits(edits)] as const] : [];
  });
  return view.with(changes);
}

/** What stands before the path in a value of package.json. Nothing, if the value is no path. */
function manifestPrefix(value: string, [field]: JSONPath): string | undefined {
  if (/^(dev|optional|peer)?dependencies$/i.test(String(field))) return DEPENDENCY.exec(value)?.[0];
  if (!MANIFEST_FIELDS.includes(String(field)) || (field === "imports" && !isRelative(value))) return undefined;
  return value.startsWith("!") ? "!" : "";
}

function configPrefix(value: string, [field, option, key]: JSONPath): string | undefined {
  const isPath =
    ["files", "include", "exclude"].includes(String(field)) ||
    (field === "extends" && isRelative(value)) ||
    (field === "references" && key === "path") ||
    (field === "compilerOptions" && [...PATH_OPTIONS, "paths"].includes(String(option))) ||
    (field === "compilerOptions" && option === "types" && isRelative(value));
  return isPath ? "" : undefined;
}

function rewritten(source: Source, rewrite: (value: string, keys: JSONPath) => string): Edit[] {
  const edits: Edit[] = [];
  visit(source.text, {
    onLiteralValue(value: unknown, offset, length, _line, _character, keys) {
      const fresh = typeof value === "string" ? rewrite(value, keys()) : value;
      if (fresh !== value) edits.push({ range: source.place(offset, offset + length), newText: JSON.stringify(fresh) });
    },
  });
  return edits;
}
