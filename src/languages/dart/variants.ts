// `import 'io.dart' if (dart.library.html) 'web.dart'` makes two libraries stand for one another. The server reads only
// the first, and takes what the other declares for strangers.
import { remember } from "../../base/collections.js";
import { parse, partner, type ParsedFile } from "../../workspace/syntax.js";
import type { Capture } from "../../workspace/captures.js";
import type { View } from "../../workspace/view.js";
import type { Convention } from "../types.js";
import { sourcesOf, urisIn } from "./directives.js";
import { syntax } from "./syntax.js";

/** For each branch of a conditional directive, the files whose declarations it brings in. */
type Branches = Set<string>[];

/** A quick way to skip files: a condition follows a string, directly or after a comment. */
const MAY_BRANCH = /['"]\s*(if\b|\/[/*])/;

const conditionals = new WeakMap<View, Branches[]>();

export function declareAlike(view: View, one: string, other: string, name: string): boolean {
  return !name.startsWith("_") && variantsOf(view, one).includes(other);
}

export const namedParameters: Convention = {
  name: "a named parameter in each branch of a conditional import",
  tiesOf(bench, { text, start, place }) {
    const parameter = text.at("own.parameter", start);
    const own = parameter && pathOf(text, parameter);
    if (!own || own.some((name) => name.startsWith("_"))) return undefined;
    const linked = variantsOf(bench.view, place.file).flatMap((file) => {
      const other = bench.parse(file);
      const alike = other.all("own.parameter").filter((each) => pathOf(other, each).join() === own.join());
      return alike.map((each) => other.placeOf(each));
    });
    return { linked };
  },
};

/** The names of a parameter's type, if it has one, of its function and of itself. */
function pathOf(text: ParsedFile, parameter: Capture): string[] {
  const type = partner(text.around("own.type", parameter.start), "own.type.name");
  return [type, partner(parameter, "own.function"), parameter].flatMap((each) => (each ? text.textOf(each) : []));
}

/** The files that some conditional directive takes in place of this one. */
function variantsOf(view: View, file: string): string[] {
  const others = conditionalsOf(view)
    .filter((branches) => branches.some((files) => files.has(file)))
    .flatMap((branches) => branches.filter((files) => !files.has(file)));
  return [...new Set(others.flatMap((files) => [...files]))];
}

function conditionalsOf(view: View): Branches[] {
  return remember(conditionals, view, () =>
    sourcesOf(view)
      .filter((file) => MAY_BRANCH.test(view.read(file).text))
      .flatMap((file) => {
        const uris = urisIn(view, file);
        return parse(view.read(file), syntax)
          .all("own.conditional")
          .map(({ start, end }) => uris.filter((uri) => start <= uri.start && uri.end <= end))
          .map((branches) => branches.map(({ target }) => exposedBy(view, target)));
      }),
  );
}

/** A library, its parts and what it exports, at any depth. */
function exposedBy(view: View, library: string): Set<string> {
  const files = new Set(view.find(library) ? [library] : []);
  for (const file of files) {
    const text = parse(view.read(file), syntax);
    for (const { start, target } of urisIn(view, file)) {
      if (text.around("own.exposes", start) && view.find(target)) files.add(target);
    }
  }
  return files;
}
