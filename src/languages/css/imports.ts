import path from "node:path";
import type { Edit } from "../../workspace/source.js";
import { scan, type Syntax } from "../../workspace/syntax.js";
import type { View } from "../../workspace/view.js";
import type { Move, Workbench } from "../types.js";

const SHEET = /\.s?css$/i;
const SPECIFIERS = /(?:@(?:use|forward)\s+|@import\s+(?:["'][^"'\n]*["']\s*,\s*)*?|\bload-css\(\s*|\burl\(\s*)$/;
const CANDIDATES = /(?<=["']|\burl\(\s*)[^\s"'()?#,;]+(?=[?#"')\s])/g;

/** Repoints the relative paths in style sheets. One that goes through an alias or a load path can only be reported. */
export function updateImports(syntax: Syntax, { root, view, incomplete }: Workbench, moves: readonly Move[]): View {
  const destinations = new Map(moves.map(({ from, to }) => [from, to]));
  const stems = new Set(moves.flatMap(({ from }) => (SHEET.test(from) ? moduleOf(from) : from)).map(nameOf));
  const sheets = view.textFiles().filter((file) => SHEET.test(file));
  return view.with(
    sheets.flatMap((file) => {
      const source = view.read(file);
      const text = scan(source, syntax);
      const edits: Edit[] = [];
      for (const { 0: specifier, index } of source.text.matchAll(CANDIDATES)) {
        const before = source.text.slice(Math.max(0, index - 300), index).replace(/["']$/, "");
        if (!SPECIFIERS.test(before) || text.regionAt(index) === "comment" || /^(\w+:|\/\/)/.test(specifier)) continue;
        const target = resolve(view, file, specifier);
        if (target === undefined) {
          if (!stems.has(nameOf(specifier)) && !stems.has(nameOf(moduleOf(specifier)))) continue;
          const where = `${path.relative(root, file)}:${source.pointAt(index).line + 1}`;
          incomplete(
            `"${specifier}" at ${where} may lead to a moved file. Repeat with force, then update it yourself.`,
          );
        } else if (destinations.has(file) || destinations.has(target)) {
          const [from, to] = [destinations.get(file) ?? file, destinations.get(target) ?? target];
          const newText = respelled(specifier, target, from, to);
          const { start, end } = source.place(index, index + specifier.length);
          if (newText !== specifier) edits.push({ range: { start, end }, newText });
        }
      }
      return edits.length > 0 ? [[file, source.withEdits(edits)] as const] : [];
    }),
  );
}

/** Sass finds `theme` at `theme.scss`, `_theme.scss` or `theme/_index.scss`. */
function resolve(view: View, file: string, specifier: string): string | undefined {
  if (specifier.startsWith("/")) return undefined;
  const plain = path.resolve(path.dirname(file), specifier);
  const spellings = [plain, `${plain}.scss`, `${plain}.css`, path.join(plain, "index.scss")];
  return spellings
    .flatMap((each) => [each, path.join(path.dirname(each), `_${path.basename(each)}`)])
    .find((each) => (view.overlay.has(each) ? view.overlay.get(each) : view.workspace.tree.files.has(each)));
}

function respelled(specifier: string, target: string, from: string, to: string): string {
  const isShort = SHEET.test(target) && !SHEET.test(specifier);
  const relative = path.relative(path.dirname(from), isShort ? moduleOf(to) : to) || "index";
  const slashed = relative.replaceAll(path.sep, "/").replaceAll(" ", "%20");
  return specifier.startsWith("./") && !slashed.startsWith("../") ? `./${slashed}` : slashed;
}

/** The shortest path that Sass takes for a sheet. */
function moduleOf(file: string): string {
  const name = path.basename(file).replace(SHEET, "").replace(/^_/, "");
  return name === "index" ? path.dirname(file) : path.join(path.dirname(file), name);
}

function nameOf(file: string): string {
  return path.basename(file);
}
