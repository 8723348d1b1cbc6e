import path from "node:path";
import { mapLimited } from "../../base/async.js";
import { listed } from "../../base/words.js";
import { diagnose } from "../../client/diagnostics.js";
import { displayPlace, gapAt } from "../../workspace/gaps.js";
import { placeKey } from "../../workspace/source.js";
import { partner, type ParsedFile } from "../../workspace/syntax.js";
import { evaluatedStrings } from "../evaluated-strings.js";
import { listedMembers } from "../listed-members.js";
import { revealedNames } from "../revealed-names.js";
import { parsedWith } from "../search.js";
import { standsFor } from "../stand-in.js";
import type { Convention } from "../types.js";
import { namesIn } from "./imports/specifiers.js";
import { modules } from "./modules.js";
import { JAVASCRIPT, MODULE, SOURCE, stemOf } from "./paths.js";

function inFolder(folder: string, file: string): string {
  return path.join(path.dirname(file), folder, path.basename(file));
}

/** Jest and Vitest take a module's stand-in from `__mocks__` beside it or from a factory, and keep snapshots by its name. */
const mocks: Convention = {
  name: "mocks and snapshots",
  movesWith: ({ from, to }) => [
    ...[...new Set([path.extname(from), ".ts", ".js"])].map((extension) => ({
      from: inFolder("__mocks__", stemOf(from)) + extension,
      to: inFolder("__mocks__", stemOf(to)) + (extension === path.extname(from) ? path.extname(to) : extension),
    })),
    { from: `${inFolder("__snapshots__", from)}.snap`, to: `${inFolder("__snapshots__", to)}.snap` },
  ],
  tiesOf(bench, { name, place, text: home, start, references }) {
    const texts = parsedWith(bench, name, SOURCE);
    const manual = texts.filter(({ source }) => stemOf(source.file) === stemOf(inFolder("__mocks__", place.file)));
    const mocking = texts.filter(({ source }) => /[mM]ock(Module)?\s*[(<]/.test(source.text));
    if (manual.length + mocking.length === 0 || !home.isTopLevel(start)) return undefined;
    const linked = manual.flatMap((text) =>
      text
        .occurrences(name)
        .flatMap((word) =>
          text.at("declaration.name", word.start) && text.isTopLevel(word.start) ? text.placeOf(word) : [],
        ),
    );
    const uses = mocking.flatMap((text) =>
      text.all("own.factory").flatMap((factory) => {
        const keys = text
          .occurrences(name)
          .filter(
            ({ start: at }) =>
              factory.start <= at && at < factory.end && text.keyForm(at) && isOutermost(text, factory.start, at),
          );
        if (keys.length === 0) return [];
        const mocked = namesIn(text, text.textOf(text.unquoted(partner(factory, "own.mocked")!)));
        const exporters = new Set(references.map(({ file }) => file));
        const isOurs = [...exporters].some((file) => modules.namesOf(bench.view, file).includes(mocked[0]!));
        return isOurs ? keys.map((word) => text.placeOf(word)) : [];
      }),
    );
    return { linked, uses };
  },
};

/** Whether a key lies in no object but one, counting from an offset. */
function isOutermost(text: ParsedFile, from: number, key: number): boolean {
  return text.all("key.holder", from, key).filter(({ end }) => key < end).length === 1;
}

/**
 * An object may lack an optional member and may have more than it is asked for, so the two can part with no error. In
 * a draft the old name stays beside the new, with a type that nothing fits. The compiler then faults each meeting.
 */
const optionalMembers: Convention = {
  name: "objects that supply an optional member",
  async objectToRename(bench, { name, place, text: home, start }, { newName, renamed }) {
    const isKey = home.at("key", start) !== undefined;
    const isDeclared = (home.at("declaration.member", start) ?? home.at("own.optional", start)) !== undefined;
    if (!isKey && !isDeclared) return undefined;
    const files = renamed.filesWith(name).filter((file) => MODULE.test(file));
    const keeps = (text: ParsedFile) =>
      text
        .occurrences(name)
        .some(({ start: at }) =>
          home.at("own.optional", start)
            ? (text.keyForm(at) ?? text.at("key", at) ?? text.at("declaration.name", at))
            : text.at("own.optional", at),
        );
    const holders = files.filter((file) => keeps(bench.parse(file, renamed)));
    const text = bench.parse(place.file, renamed);
    const word = text
      .wordsOnLine(place.start.line)
      .find((each) => each.name === newName && (text.at("key", each.start) ?? text.at("declaration.name", each.start)));
    if (holders.length === 0 || !word || JAVASCRIPT.test(place.file)) return undefined;

    const at = text.around("declaration", word.start)?.start ?? word.start;
    const probe = isKey
      ? { at: word.start, text: `${name}: { ${MARK}: true }, ` }
      : { at, text: `${name}?: { ${MARK}: true }; ` };
    const draft = renamed.with([
      [place.file, text.source.withEdits([{ range: text.source.place(probe.at, probe.at), newText: probe.text }])],
    ]);
    const near = [...new Set([place.file, ...holders, ...bench.importersOf(holders, draft)])].filter((file) =>
      MODULE.test(file),
    );
    const { found } = await diagnose(await bench.server(place.file, draft), near);
    const meetings = [...found].flatMap(([file, all]) =>
      all.flatMap(({ message, range }) =>
        JSON.stringify(message).includes(MARK) && JSON.stringify(message).includes(`'${name}'`)
          ? displayPlace(bench.root, { file, ...range })
          : [],
      ),
    );
    if (meetings.length === 0) return undefined;
    return `At ${listed(meetings)}, \`${name}\` meets a member of that name which one side has as optional, and they would part with no error. Give the object a type, so that both are renamed.`;
  },
};

const COMPARES =
  /\b(?:deep(?:Strict)?Equal|to(?:Strict)?Equal|toMatchObject|partialDeepStrictEqual)\b|\.deep\.|\.eql\(/;

/** A test may compare a whole object with a literal that has no type, and so lists the names of its members. */
const comparedObjects: Convention = {
  name: "literals that tests compare objects with",
  async tiesOf(bench, { name, text: home, start, place, references }) {
    const tests = parsedWith(bench, name, SOURCE).filter(({ source }) => COMPARES.test(source.text));
    if (tests.length === 0 || home.isTopLevel(start)) return undefined;
    const isData = (home.at("own.field", start) ?? home.at("key", start) ?? home.at("member", start)) !== undefined;
    const importers = isData ? bench.importersOf([place.file]) : [];
    const near = new Set([...importers, ...bench.importersOf(importers.slice(0, 100))]);
    const known = new Set(references.map(placeKey));
    const keys = tests
      .filter(({ source }) => near.has(source.file))
      .flatMap((text) =>
        text.occurrences(name).flatMap((word) => (text.at("key", word.start) ? text.placeOf(word) : [])),
      );
    const untyped = await mapLimited(
      keys.filter((key) => !known.has(placeKey(key))),
      async (key) => ((await bench.definitionsAt(key)).every((each) => placeKey(each) === placeKey(key)) ? [key] : []),
    );
    const cause = (at: string) => `The keys at ${at} have no type, and a test there may compare them with this member.`;
    return { gaps: gapAt(untyped.flat(), "unresolved", cause, "Read them.") };
  },
};

const MEMBERS = ["declaration.member", "own.method", "own.field", "member", "key"] as const;

/** A test's spy takes an object, and then the name of its member. Only types would tie that string to the member. */
const spies: Convention = {
  name: "members that a spy is put on",
  async tiesOf(bench, subject) {
    const { name, references, text: home, start } = subject;
    const known = new Set(references.map(placeKey));
    const spied = parsedWith(bench, name, SOURCE)
      .filter(({ source }) => source.text.includes(`"${name}"`) || source.text.includes(`'${name}'`))
      .flatMap((text) =>
        text.all("own.spied").map((string) => ({ text, string, place: text.placeOf(text.unquoted(string)) })),
      )
      .filter(({ text, place }) => text.source.slice(place) === name && !known.has(placeKey(place)));
    const judge = ({ text, string }: (typeof spied)[0]) => {
      const lead = `(${text.textOf(partner(string, "own.spied.object")!)}).`;
      return standsFor(bench, subject, text, { start: string.start, end: string.end, lead });
    };
    const verdicts = await mapLimited(spied, judge, 1);
    const where = (verdict: boolean | undefined) =>
      spied.flatMap(({ place }, index) => (verdicts[index] === verdict ? place : []));
    const isMember = MEMBERS.some((capture) => home.at(capture, start));
    const cause = (at: string) => `The spies at ${at} are on an object of unknown type, and may name this member.`;
    return { uses: where(true), gaps: gapAt(isMember ? where(undefined) : [], "unresolved", cause, "Read them.") };
  },
};

/** The methods that the runtime looks for on any object, and what it then does. */
const HOOKS = new Map([
  ["toJSON", "JSON.stringify"],
  ["toString", "A conversion to a string"],
  ["valueOf", "A conversion to a number"],
  ["then", "await"],
]);

const hooks: Convention = {
  name: "methods that the runtime calls",
  objectToRename(_bench, { name, text, start }) {
    const caller = HOOKS.get(name);
    return caller && text.at("own.method", start) && `${caller} calls \`${name}\` by this name.`;
  },
};

const ownNames = revealedNames(SOURCE, ["constructor"], ({ text, start }) => text.isTopLevel(start));

const evaluated = evaluatedStrings(SOURCE, {
  functions: ["eval", "Function"],
  members: ["compileFunction", "runInContext", "runInNewContext", "runInThisContext"],
});

const listedFields = listedMembers(
  SOURCE,
  ({ text, start }) =>
    text.isMember(start) || (text.at("own.field", start) ?? text.at("own.method", start)) !== undefined,
);

const MARK = "__polylsp_parted__";

export const conventions: readonly Convention[] = [
  mocks,
  spies,
  ownNames,
  evaluated,
  listedFields,
  comparedObjects,
  optionalMembers,
  hooks,
];
