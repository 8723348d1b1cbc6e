import path from "node:path";
import { gapAt } from "../../workspace/gaps.js";
import { partner, type ParsedFile, type Run } from "../../workspace/syntax.js";
import { words } from "../common.js";
import { revealedNames } from "../revealed-names.js";
import { parsedWith } from "../search.js";
import type { Convention, Workbench } from "../types.js";
import { replacedClasses } from "./variants.js";

/** The annotations of JUnit and TestNG whose strings name a member, as `name` or as `package.Class#name`. */
const NAMING = /^@(?:\w+\.)*(MethodSource|FieldSource|EnabledIf|DisabledIf)\b|\bdependsOnMethods\b/;

function stringsWith(bench: Workbench, name: string): { text: ParsedFile; word: Run }[] {
  return parsedWith(bench, name, /\.java$/).flatMap((text) =>
    text.occurrences(name).flatMap((word) => (text.regionAt(word.start) === "string" ? { text, word } : [])),
  );
}

const testSources: Convention = {
  name: "methods that test annotations name",
  tiesOf(bench, { text: home, start, name, place }) {
    const type = path.parse(place.file).name;
    const isType = home.at("own.type", start) !== undefined;
    if (!isType && !home.at("own.method", start) && !home.at("declaration.name", start)) return undefined;
    const uses = stringsWith(bench, name).filter(({ text, word }) => {
      const annotation = text.around("decorator", word.start);
      if (!annotation || !NAMING.test(text.textOf(annotation))) return false;
      const before = text.source.text.slice(text.literalAt(word.start)!.start + 1, word.start);
      if (isType) return "#$".includes(text.source.text[word.end]!);
      // A bare name is sought in the test's own class, and in those that it extends.
      return before === "" ? text === home || text.occurrences(type).length > 0 : before.split(/[.$#]/).includes(type);
    });
    // Without a name, `@MethodSource` takes the method that is named like the test.
    const namesakes = home
      .all("own.method")
      .filter((each) => home.at("own.method", start) && home.textOf(each) === name);
    const takesNamesake = (method: (typeof namesakes)[0]) =>
      home
        .all("decorator", partner(method, "own.whole")!.start, method.start)
        .some((each) => /MethodSource(\(\s*\))?$/.test(home.textOf(each)));
    const linked = namesakes.some(takesNamesake) ? namesakes.map((each) => home.placeOf(each)) : [];
    return { uses: uses.map(({ text, word }) => text.placeOf(word)), linked };
  },
};

export const SERIALIZATION = words("readObject writeObject readResolve writeReplace readObjectNoData serialVersionUID");

const reflection: Convention = {
  name: "reflection and serialization",
  tiesOf(bench, { text: home, start, name }) {
    if (!home.at("own.method", start) && !home.at("declaration.name", start)) return undefined;
    const reflected = stringsWith(bench, name).filter(({ text, word }) => {
      const callee = partner(text.around("own.arguments", word.start), "own.callee");
      return (
        callee &&
        /^(get(Declared)?(Method|Field)|forName|loadClass|newUpdater|find(Virtual|Static|VarHandle))$/.test(
          text.textOf(callee),
        )
      );
    });
    const cause = (at: string) => `Reflection at ${at} looks for this name.`;
    return {
      gaps: gapAt(
        reflected.map(({ text, word }) => text.placeOf(word)),
        "unresolved",
        cause,
        "Read them.",
      ),
    };
  },
  objectToRename(_bench, { text, start, name }) {
    const isSought = name === "main" ? text.at("own.method", start) : SERIALIZATION.includes(name);
    return isSought ? `The Java runtime finds \`${name}\` by its name.` : undefined;
  },
};

const ownNames = revealedNames(/\.java$/, words("getName getSimpleName getCanonicalName"), ({ text, start }) => {
  const keyword = text.wordAround(text.skipTriviaBack(start));
  return words("class interface enum record").includes(keyword?.name ?? "");
});

export const conventions: readonly Convention[] = [testSources, reflection, ownNames, replacedClasses];
