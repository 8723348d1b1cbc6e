import { mapLimited } from "../../../base/async.js";
import { gapAt } from "../../../workspace/gaps.js";
import { placeKey, type Place } from "../../../workspace/source.js";
import type { ParsedFile, Run } from "../../../workspace/syntax.js";
import { standsFor } from "../../stand-in.js";
import type { Convention, Subject, TopLevel, Workbench } from "../../types.js";
import * as python from "./structure.js";

const CONSTRUCTOR = /^__(init|new)__$/;

/** A caller of a method may reach any override, so all must call a parameter the same. */
export const overrideParameters: Convention = {
  name: "the parameters of overrides and overloads",
  async tiesOf(bench, { text, start, name }) {
    const owner = python.ownerOfParameter(text, start);
    if (!owner || name === "self") return undefined;
    const namesakes = python
      .everywhere(bench, owner.name.name)
      .filter((each) => each.text.at("own.name", each.word.start));
    if (namesakes.length < 2) return undefined;
    const members = CONSTRUCTOR.test(owner.name.name)
      ? constructorsLike(bench, text, start, namesakes)
      : (await bench.references(text.placeOf(owner.name))).found;
    const family = new Set(members.map(placeKey));
    const linked = namesakes.flatMap(({ text: other, word }) => {
      if (!family.has(placeKey(other.placeOf(word)))) return [];
      const parameters = python.parametersOf(other, python.definitionOf({ text: other, start: word.start })!);
      return parameters.filter((each) => other.textOf(each) === name).map((each) => other.placeOf(each));
    });
    return { linked };
  },
};

/** A subclass's constructor owes nothing to its base's. Its overloads are one with it, as are its class's variants'. */
function constructorsLike(
  bench: Workbench,
  text: ParsedFile,
  inside: number,
  namesakes: readonly { text: ParsedFile; word: Run }[],
): Place[] {
  const own = python.definitionsAround(text, inside)[1];
  const counterparts = own ? bench.counterpartsOf({ file: text.source.file, name: own.name.name }) : [];
  return namesakes.flatMap(({ text: other, word }) => {
    const isCounterpart = ({ file, name }: TopLevel) =>
      file === other.source.file && name === python.definitionsAround(other, word.start)[1]?.name.name;
    const isOverload = other === text && python.definitionsAround(text, word.start)[1]?.start === own?.start;
    return isOverload || counterparts.some(isCounterpart) ? other.placeOf(word) : [];
  });
}

/** These copy their first argument, or their receiver, with the fields that the keywords name. */
const COPIES = /^(replace|evolve)$/;

/** A keyword that lands in `**kwargs` resolves to nothing, and may be handed on to a parameter or a field. */
export const forwardedKeywords: Convention = {
  name: "keywords that pass through **kwargs",
  async tiesOf(bench, subject) {
    const callable = callableOf(subject);
    if (!callable) return undefined;
    const known = new Set(subject.references.map(placeKey));
    const others = python
      .everywhere(bench, subject.name)
      .filter(({ text, word }) => !known.has(placeKey(text.placeOf(word))));
    const keywords = others.filter(({ text, word }) => text.at("own.keyword", word.start));
    const strings = others.filter(({ text, word }) => text.isWholeString(word) && text.at("own.key", word.start - 1));
    if (keywords.length + strings.length === 0) return undefined;

    const callers = (await bench.references(subject.text.placeOf(callable.name))).found;
    const isSpread = await takesSpread(bench, subject, callable, callers);
    // A dictionary becomes keywords only by a `**`.
    const takesKeys = isSpread && callers.some(({ file }) => bench.parse(file).all("own.splat").length > 0);
    const judge = async ({ text, word }: (typeof keywords)[0]) => {
      if ((await bench.definitionsAt(text.placeOf(word))).length > 0) return false;
      const call = python.callAround(text, word.start);
      const [callee = "", first] = [call?.callee?.name, call?.args[0]];
      if (!call || !first) return false;
      const isCallee = (place: Place) => place.file === text.source.file && text.runOf(place).end === call.callee?.end;
      // A decorator may have hidden the parameters from the server.
      if (callers.some(isCallee)) return true;
      const isFirst = (place: Place) => place.file === text.source.file && text.runOf(place).end === first.end;
      if (callee === "partial" && callers.some(isFirst)) return true;
      const receiver = callee === "_replace" && text.source.text.slice(call.start, call.callee!.start - 1);
      const copied = callable.isClass && (COPIES.test(callee) ? text.textOf(first) : receiver);
      if (copied && !text.at("own.keyword", receiver ? -1 : first.start))
        return standsFor(bench, subject, text, { ...call, lead: `(${copied}).` });
      return (callee === "dict" ? takesKeys : isSpread) ? undefined : false;
    };
    const verdicts = await mapLimited(keywords, judge, 1);
    const where = (verdict: boolean | undefined) =>
      keywords.flatMap(({ text, word }, index) => (verdicts[index] === verdict ? text.placeOf(word) : []));
    const keys = takesKeys ? strings.map(({ text, word }) => text.placeOf(word)) : [];
    const cause = (at: string) => `The keywords or keys at ${at} may reach \`${subject.name}\` through \`**kwargs\`.`;
    return { uses: where(true), gaps: gapAt([...where(undefined), ...keys], "unresolved", cause, "Read them.") };
  },
};

/** What is called to set a parameter or a field: its function or, for a constructor's, the class. */
function callableOf({ text, start }: Subject): python.Definition | undefined {
  const [inner, outer] = python.definitionsAround(text, start);
  if (!text.at("own.parameter", start)) return inner?.isClass && !text.at("own.name", start) ? inner : undefined;
  return CONSTRUCTOR.test(inner?.name.name ?? "") ? outer : inner;
}

/** Whether something calls it with `**`, or hands it on as a value, to be called from where no server can tell. */
async function takesSpread(
  bench: Workbench,
  subject: Subject,
  callable: python.Definition,
  callers: Place[],
): Promise<boolean> {
  const [inner] = python.definitionsAround(subject.text, subject.start);
  const constructors =
    callable.isClass && inner !== undefined && !inner.isClass
      ? (await bench.references(subject.text.placeOf(inner.name))).found
      : [];
  const isSpreadAt = (text: ParsedFile, end: number) => {
    const list = text.at("own.arguments", end);
    return list !== undefined && text.all("own.splat", list.start, list.end).length > 0;
  };
  const byOwnClass =
    callable.isClass &&
    subject.text
      .occurrences("cls")
      .some(({ end }) => callable.start < end && end < callable.end && isSpreadAt(subject.text, end));
  const isValueAt = (text: ParsedFile, run: Run) =>
    text.regionAt(run.start) === "code" &&
    !text.isCall(run) &&
    !text.inImportOrExport(run.start) &&
    text.source.text[run.end] !== "." &&
    !(
      text.at("own.name", run.start) ??
      text.around("own.annotation", run.start) ??
      text.around("supertype", run.start)
    ) &&
    !/^is(instance|subclass)$/.test(python.callAround(text, run.start)?.callee?.name ?? "");
  return (
    byOwnClass ||
    [...callers, ...constructors].some((place) => {
      const text = bench.parse(place.file);
      return isSpreadAt(text, text.runOf(place).end) || isValueAt(text, text.runOf(place));
    })
  );
}
