import type { Convention } from "../../types.js";
import { definitionOf, definitionsAround, everywhere, ownerOfParameter } from "./structure.js";

/** What finds a definition by its name. A new name that fits the same pattern is found too, unless it is `exact`. */
const FOUND_BY: { name: RegExp; by: string; exact?: boolean; inTests?: boolean }[] = [
  {
    name: /^__\w+__$|^_(repr|ipython)_\w+_$|^_(missing|generate_next_value|ignore)_$/,
    by: "Python or a library",
    exact: true,
  },
  { name: /^pytest_|^pytestmark$|^collect_ignore/, by: "pytest", exact: true },
  {
    name: /^(setup|teardown)(_(module|function|class|method))?$|^(setUp|tearDown)Module$|^load_tests$/,
    by: "The test runner",
    exact: true,
    inTests: true,
  },
  { name: /^test/, by: "The test runner", inTests: true },
  { name: /^Test/, by: "The test runner", inTests: true },
];

/** The prefixes by which classes of the standard library pick a method. */
const DISPATCH = ["visit_", "do_", "help_", "complete_", "http_", "https_"];

export const discovery: Convention = {
  name: "definitions that are found by their names",
  objectToRename(bench, subject, { newName }) {
    const { text, start, name } = subject;
    const owner = ownerOfParameter(text, start);
    if (owner)
      return owner.name.name.startsWith("pytest_") ? "pytest passes a hook's arguments by their names." : undefined;
    const [container] = definitionsAround(text, start).filter((each) => each.name.start !== start);
    if (container && !container.isClass) return undefined;
    const isTest = /(^|[\\/_])(conf)?tests?(?![a-z])/.test(text.source.file) && definitionOf(subject) !== undefined;
    const rule = FOUND_BY.find((each) => each.name.test(name) && (isTest || !each.inTests));
    if (rule && (rule.exact || !rule.name.test(newName)))
      return `${rule.by} finds \`${name}\` by its name, and would not find \`${newName}\`.`;
    if (!definitionOf(subject)) return undefined;

    const prefixes = Array.from(name.matchAll(/(?<=[^_])_/g), ({ index }) => name.slice(0, index + 1));
    const isBuilt = (prefix: string) =>
      everywhere(bench, prefix).some(({ text: other, word }) => {
        const startsString =
          other.regionAt(word.start) === "string" && `"'`.includes(other.source.text[word.start - 1]!);
        return startsString && /\b(getattr|globals|locals|vars|dir)\b/.test(other.source.text);
      });
    const isSubclass = container !== undefined && text.at("supertype.of", container.name.start) !== undefined;
    const prefix = prefixes.find((each) => (isSubclass && DISPATCH.includes(each)) || isBuilt(each));
    return (
      prefix &&
      `Names that start with \`${prefix}\` are put together at run time, so \`${name}\` may be found by its name.`
    );
  },
};
