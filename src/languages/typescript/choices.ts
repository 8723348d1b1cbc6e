// Code that loads one module or another, as in `isWindows ? require("./win") : require("./unix")`.
import path from "node:path";
import { groupBy } from "../../base/collections.js";
import { listed } from "../../base/words.js";
import { displayPlace } from "../../workspace/gaps.js";
import type { Place } from "../../workspace/source.js";
import { partner, type ParsedFile, type Run } from "../../workspace/syntax.js";
import type { Convention, Reader } from "../types.js";
import { MODULE, stemOf } from "./paths.js";

/** One of the modules that code chooses from. One from outside the project has no targets. */
interface Option {
  place: Place;
  targets: string[];
}

/** A quick way to skip files: a module is loaded after a `?`, or into something that is not being declared. */
const MAY_CHOOSE = /(\?|(?:^|[{;)]|else)[ \t]*[\w$.]+\s*=)\s*(await\s+)?(require|import)\s*\(/m;

export const fallbacks: Convention = {
  name: "a module that stands in for one from outside the project",
  objectToRename(bench, { name, place, references }) {
    const isOurs = ({ targets }: Option) => targets.includes(place.file);
    const isShared = references.some(({ file }) => file !== place.file);
    const options = isShared ? choicesNear(bench, place.file).filter((choice) => choice.some(isOurs)) : [];
    const foreign = options.flat().filter(({ targets }) => targets.length === 0);
    if (foreign.length === 0) return undefined;
    const places = listed(foreign.map((each) => displayPlace(bench.root, each.place)));
    return `Code from outside the project is imported in its place at ${places}, and would keep the name \`${name}\`.`;
  },
};

/** The choices in the files that spell a module's name, or that of its directory if an index there hands it on. */
export function choicesNear({ view, parse, importsIn }: Reader, module: string): Option[][] {
  const [directory, stem] = [path.dirname(module), path.basename(stemOf(module))];
  const index = view.find(path.join(directory, `index${path.extname(module)}`));
  const words = [stem, ...(stem === "index" || index?.text.includes(stem) ? [path.basename(directory)] : [])];
  const mayChoose = (file: string) => MODULE.test(file) && MAY_CHOOSE.test(view.find(file)?.text ?? "");
  const spellers = new Set(words.flatMap((word) => view.filesWith(word, mayChoose)));
  return [...spellers].flatMap((file) => {
    const text = parse(file);
    const optionAt = (run: Run) => ({
      place: text.placeOf(run),
      targets: importsIn(file).flatMap(({ start, targets }) => (start === run.start ? targets : [])),
    });
    return choicesIn(text).map((choice) => choice.map(optionAt));
  });
}

/** The specifiers of each conditional expression, and those that are assigned to one thing in turn. */
function choicesIn(text: ParsedFile): Run[][] {
  const loads = (name: "own.option" | "own.loaded") =>
    text.all(name).filter(({ start }) => text.at("import.path", start));
  const outermost = ({ start }: Run) => text.all("own.conditional", 0, start).find(({ end }) => start < end)?.start;
  const assigned = groupBy(loads("own.loaded"), (each) => text.textOf(partner(each, "own.loaded.into")!));
  const isReassigned = (group: Run[]) => group.some(({ start }) => text.around("own.assignment", start));
  return [...groupBy(loads("own.option"), outermost).values(), ...[...assigned.values()].filter(isReassigned)].filter(
    ({ length }) => length > 1,
  );
}
