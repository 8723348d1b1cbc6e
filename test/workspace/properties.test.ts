import { applyPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { editsBetween, unifiedDiff } from "../../src/edits/diff.js";
import { narrowed } from "../../src/edits/rename-edits.js";
import { Source } from "../../src/workspace/source.js";
import { buildFilter, filterTest } from "../../src/workspace/word-filter.js";

const settings = { seed: 20_261_225, numRuns: 400 };
const textOf = (...pieces: string[]) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 30 }).map((parts) => parts.join(""));
const awkward = ["a", "name", " ", "é", "世", "🎉", "\u2028", "\t", "\n", "\r\n"];
const text = textOf(...awkward);
const sourceOf = (content: string) => Source.fromText("/project/a.txt", content);

test("a source gives back the bytes that it was made from", () => {
  const bytes = fc.oneof(
    fc.uint8Array().map((each) => Buffer.from(each)),
    textOf("\uFEFF", ...awkward).map((each) => Buffer.from(each)),
  );
  fc.assert(
    fc.property(bytes, (given) => Source.fromBytes("/a", given).bytes.equals(given)),
    settings,
  );
});

test("a position counts line ends and UTF-16 units, and no byte order mark", () => {
  const property = fc.property(text, text, fc.boolean(), (before, after, bom) => {
    const source = sourceOf(`${bom ? "\uFEFF" : ""}${before}${after}`);
    const lines = before.split(/\r?\n/);
    const point = { line: lines.length - 1, character: lines.at(-1)!.length };
    expect(source.pointAt(before.length)).toEqual(point);
    expect(source.offsetAt(point)).toBe(before.length);
  });
  fc.assert(property, settings);
});

test("edits in any order change their own spans and nothing else", () => {
  const property = fc.property(fc.array(fc.tuple(text, text), { maxLength: 6 }), (parts) => {
    const source = sourceOf(`\uFEFF${parts.map(([kept]) => `${kept}OLD`).join("")}`);
    const edits = Array.from(source.text.matchAll(/OLD/g), ({ index }, at) => ({
      range: source.place(index, index + 3),
      newText: parts[at]![1],
    }));
    expect(source.withEdits(edits.reverse()).bytes.toString()).toBe(`\uFEFF${parts.flat().join("")}`);
  });
  fc.assert(property, settings);
});

test("the edits and the patch between two texts both lead from one to the other", () => {
  const property = fc.property(text, text, (old, fresh) => {
    const [before, after] = [sourceOf(old), sourceOf(fresh)];
    expect(before.withEdits(editsBetween(before, fresh)).text).toBe(fresh);
    if (old === fresh) return;
    expect(applyPatch(old, unifiedDiff("/project", [{ before, after }]), { autoConvertLineEndings: false })).toBe(
      fresh,
    );
  });
  fc.assert(property, settings);
});

test("one edit that spans many names is cut down to them, whatever it did to the line ends", () => {
  const property = fc.property(fc.array(text, { minLength: 2, maxLength: 5 }), (between) => {
    const source = sourceOf(between.join(" old "));
    const whole = { range: source.place(0, source.text.length), newText: between.join(" fresh ").replaceAll("\r", "") };
    expect(source.withEdits(narrowed(source, whole, "old", "fresh")).text).toBe(between.join(" fresh "));
  });
  fc.assert(property, settings);
});

test("the word index never rules out a file that holds the word", () => {
  const word = textOf("a", "Z", "_", "9", "$", "é", "世", "-").filter((each) => each !== "");
  fc.assert(
    fc.property(text, word, text, (before, name, after) =>
      filterTest(name)(buildFilter(Buffer.from(`${before}(${name})${after}`))),
    ),
    settings,
  );
});
