import { remember } from "../base/collections.js";
import { LspError } from "../base/errors.js";
import type { Run } from "../workspace/syntax.js";
import type { View } from "../workspace/view.js";

/** Replacements in the files of one view, by offset. Of two that overlap, the first stays. */
export class Splices {
  readonly #byFile = new Map<string, (Run & { text: string })[]>();

  constructor(readonly view: View) {}

  replace(file: string, { start, end }: Run, text: string): void {
    const all = remember(this.#byFile, file, () => []);
    if (!all.some((each) => each.start < end && start < each.end)) all.push({ start, end, text });
  }

  insert(file: string, offset: number, text: string): void {
    this.replace(file, { start: offset, end: offset }, text);
  }

  /** The view with all of them made. New text takes the line ends that its file has. */
  applied(): View {
    const changes = [...this.#byFile].map(([file, splices]) => {
      const source = this.view.read(file);
      const edits = splices
        .toSorted((a, b) => a.start - b.start || a.end - b.end)
        .map(({ start, end, text }) => ({
          range: source.place(start, end),
          newText: text.replace(/\r?\n/g, source.eol),
        }));
      return [file, source.withEdits(edits)] as const;
    });
    return this.view.with(changes);
  }
}

/** A move whose imports cannot be updated is refused, never made silently. */
export function cannotMove(
  why: string,
  remedy = "Move it yourself and correct its users, then run diagnostics.",
): LspError {
  return new LspError("unsupported_action", { message: `Nothing was moved: ${why}.`, remedy });
}
