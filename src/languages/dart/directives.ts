import path from "node:path";
import { unescape } from "node:querystring";
import { remember } from "../../base/collections.js";
import { isInside } from "../../base/paths.js";
import { parse, partner, type Run } from "../../workspace/syntax.js";
import type { View } from "../../workspace/view.js";
import { Splices } from "../splices.js";
import type { Move, Refactored } from "../types.js";
import { yaml } from "../yaml.js";
import { syntax } from "./syntax.js";

/** The URI in an `import`, `export` or `part` directive, without its quotes. */
interface Uri extends Run {
  text: string;
  target: string;
}

/** One of the project's own packages. */
interface Package {
  name: string;
  manifest: string;
}

const packages = new WeakMap<View, Package[]>();

export function sourcesOf(view: View): string[] {
  return view.textFiles().filter((file) => file.endsWith(".dart"));
}

/** The URIs in a file that may lead to another of the project. */
export function urisIn(view: View, file: string): Uri[] {
  const parsed = parse(view.read(file), syntax);
  return parsed.all("own.uri").flatMap((literal) => {
    const run = unquoted(literal, parsed.textOf(literal));
    const text = parsed.textOf(run);
    const target = resolve(view, file, text);
    return target === undefined ? [] : { ...run, text, target };
  });
}

/** Repoints every directive. The server would leave the branches of a conditional one as they are. */
export function updateImports(view: View, moves: readonly Move[]): Refactored {
  const destinations = new Map(moves.map(({ from, to }) => [from, to]));
  const moved = (file: string) => destinations.get(file) ?? file;
  const before = packagesOf(view);
  const after = before.map(({ name, manifest }) => ({ name, manifest: moved(manifest) }));
  const packageOf = (file: string, all: Package[]) => all.find((each) => isInside(libOf(each), file));
  const splices = new Splices(view);
  for (const file of sourcesOf(view)) {
    for (const uri of urisIn(view, file)) {
      const [from, to] = [moved(file), moved(uri.target)];
      if (from === file && to === uri.target) continue;
      const home = packageOf(to, after);
      // A library that is reached both by a path into `lib` and by its package is loaded twice.
      const entersLib = packageOf(from, after) !== home && packageOf(file, before) === packageOf(uri.target, before);
      const text =
        home && (entersLib || uri.text.startsWith("package:"))
          ? `package:${home.name}/${encoded(path.relative(libOf(home), to))}`
          : encoded(path.relative(path.dirname(from), to));
      if (unescape(text) !== path.posix.normalize(unescape(uri.text))) splices.replace(file, uri, text);
    }
  }
  return { view: splices.applied() };
}

function resolve(view: View, file: string, uri: string): string | undefined {
  const named = packagesOf(view).find(({ name }) => uri.startsWith(`package:${name}/`));
  if (named) return path.join(libOf(named), unescape(uri.slice(uri.indexOf("/"))));
  return URL.canParse(uri) ? undefined : path.resolve(path.dirname(file), unescape(uri));
}

function packagesOf(view: View): Package[] {
  return remember(packages, view, () =>
    view
      .textFiles()
      .filter((file) => path.basename(file) === "pubspec.yaml")
      .flatMap((file) => {
        const parsed = parse(view.read(file), yaml.syntax);
        const value = partner(
          parsed.all("own.key").find((key) => parsed.textOf(key) === "name"),
          "own.value",
        );
        if (!value) return [];
        return { name: parsed.textOf(unquoted(value, parsed.textOf(value))), manifest: file };
      }),
  );
}

/** The directory that a package's `package:` URIs lead into. */
function libOf({ manifest }: Package): string {
  return path.join(manifest, "..", "lib");
}

function unquoted({ start, end }: Run, literal: string): Run {
  const [opening = "", quotes = ""] = /^r?('''|"""|'|")/.exec(literal) ?? [];
  return { start: start + opening.length, end: end - quotes.length };
}

function encoded(relative: string): string {
  return relative.split(path.sep).map(encodeURIComponent).join("/").replaceAll("'", "%27");
}
