import fs from "node:fs";
import path from "node:path";
import { displayPath, isInside } from "../../base/paths.js";
import type { Source } from "../../workspace/source.js";
import { parse } from "../../workspace/syntax.js";
import type { View } from "../../workspace/view.js";
import { syntax } from "./syntax.js";

export function packageOf(source: Source): string[] {
  const text = parse(source, syntax);
  const [name] = text.all("own.package");
  return name ? text.words(name.start, name.end).map((word) => word.name) : [];
}

/** The directory from which a file's package is its path. */
export function sourceRootOf(source: Source): string {
  const directory = path.dirname(source.file);
  const tail = ["", ...packageOf(source)].join(path.sep);
  return directory.endsWith(tail) ? directory.slice(0, directory.length - tail.length) : directory;
}

/**
 * Describes the sources under `root` as one Eclipse project in `directory`, and returns their roots. Left to itself,
 * jdtls guesses one root from one file, and misses the references in the others.
 */
export function describeSources(view: View, root: string, directory: string): Set<string> {
  const files = view.files().filter((file) => isInside(root, file));
  const sources = files.flatMap((file) => (file.endsWith(".java") && view.workspace.read(file)) || []);
  const roots = [...new Set(sources.map(sourceRootOf))].filter((each) => isInside(root, each));
  const entry = (kind: string, place: string, more = "") =>
    `<classpathentry kind="${kind}" path="${escaped(place)}"${more}/>`;
  const entries = roots.map((each) => {
    const nested = roots.filter((other) => other !== each && isInside(each, other));
    const excluded = [...nested.map((other) => `${displayPath(each, other)}/`), "module-info.java"].join("|");
    return entry("src", each === root ? "" : displayPath(root, each), ` excluding="${escaped(excluded)}"`);
  });
  const jars = [...view.workspace.tree.files.keys()].filter(
    (file) => isInside(root, file) && /[\\/]libs?[\\/].*\.jar$/.test(file.slice(root.length)),
  );
  entries.push(
    ...jars.map((jar) => entry("lib", jar)),
    entry("con", "org.eclipse.jdt.launching.JRE_CONTAINER"),
    entry("output", ".classes"),
  );
  const builder = "<buildSpec><buildCommand><name>org.eclipse.jdt.core.javabuilder</name></buildCommand></buildSpec>";
  const nature = "<natures><nature>org.eclipse.jdt.core.javanature</nature></natures>";
  const write = (name: string, xml: string) => {
    fs.rmSync(path.join(directory, name), { force: true });
    fs.writeFileSync(path.join(directory, name), `<?xml version="1.0" encoding="UTF-8"?>\n${xml}\n`);
  };
  write(".project", `<projectDescription><name>sources</name>${builder}${nature}</projectDescription>`);
  write(".classpath", `<classpath>${entries.join("\n")}</classpath>`);
  return new Set(roots);
}

function escaped(text: string): string {
  return text.replace(/[<>&"]/g, (char) => `&#${char.charCodeAt(0)};`);
}
