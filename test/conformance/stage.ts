import fs from "node:fs";
import path from "node:path";
import type { Answer, Location } from "polylsp";
import { Project } from "../support/project.js";
import type { Changes, Fixture, Marked } from "./fixture.js";

const MARK = /«(?:([a-z ]+)\|)?([^»]*)»/g;
const SUBJECT = ["def", "use", "ref"];

interface Mark {
  tags: string[];
  file: string;
  line: number;
  character: number;
  text: string;
}

/** A fixture on disk. Cases change it freely and it is put back after each, so that one server serves them all. */
export class Stage extends Project {
  /** The marked texts that are on disk now, unless an action has changed them. */
  texts: Marked = {};
  readonly #dirty = new Set<string>();

  constructor(
    readonly fixture: Pick<Fixture, "files" | "rename">,
    options?: ConstructorParameters<typeof Project>[1],
  ) {
    super({}, options);
    this.lay(fixture.files);
    this.#dirty.clear();
  }

  get newName(): string {
    return this.fixture.rename ?? "salute";
  }

  /** Where the subject is used and declared, and its name. */
  get subject(): { use: ReturnType<Stage["at"]>; def: ReturnType<Stage["at"]>; name: string } {
    return { use: this.at("use"), def: this.at("def"), name: this.#first("use").text };
  }

  lay(files: Marked = {}): void {
    this.texts = { ...this.texts, ...files };
    this.write(Object.fromEntries(Object.entries(files).map(([file, text]) => [file, unmarked(text)])));
    for (const file of Object.keys(files)) this.#dirty.add(file);
  }

  /** Puts back what cases and writes changed. What a server left stays, to be found. */
  restore(): void {
    for (const file of this.#dirty) {
      const original = this.fixture.files[file];
      fs.rmSync(this.path(file), { force: true });
      if (original !== undefined) this.write({ [file]: unmarked(original) });
      for (let above = path.dirname(this.path(file)); above !== this.root; above = path.dirname(above)) {
        if (fs.existsSync(above) && fs.readdirSync(above).length === 0) fs.rmdirSync(above);
      }
    }
    this.#dirty.clear();
    this.texts = this.fixture.files;
  }

  /** The first mark with a tag, to spread into a call. */
  at(tag: string, side: "start" | "end" = "start"): { file: string; line: number; character: number } {
    const { file, line, character, text } = this.#first(tag);
    return { file, line, character: character + (side === "end" ? text.length : 0) };
  }

  /** The marks with any of some tags, by default the subject's, in the form that `places` gives. */
  tagged(...tags: string[]): string[] {
    return this.#marks(tags.length > 0 ? tags : SUBJECT)
      .map(({ file, line, character, text }) => `${file}:${line}:${character}-${character + text.length}`)
      .sort();
  }

  /** A list of locations, with what its answer says about being whole. */
  found(locations: readonly Location[], { complete }: { complete: boolean }) {
    return { places: this.places(locations), complete };
  }

  /** Runs a write, and tells what it did to the disk: each file's new text, or null if it is gone. */
  async observe(write: () => Promise<Pick<Answer<"undo">, "touched_files" | "verification" | "complete">>) {
    const before = this.snapshot();
    const { touched_files, verification, complete } = await write();
    for (const file of touched_files) this.#dirty.add(path.relative(this.root, file).replaceAll(path.sep, "/"));
    const after = this.snapshot();
    const changed = Object.keys({ ...before, ...after }).filter((file) => before[file] !== after[file]);
    const files = Object.fromEntries(changed.map((file) => [file, file in after ? this.read(file) : null]));
    return { files, verification: verification.status as string, complete };
  }

  /** The texts that some changes lead to. */
  changed(changes: Changes): Record<string, string | null> {
    const entries = Object.entries(changes).map(([file, change]) => {
      if (!Array.isArray(change)) return [file, change && unmarked(change)] as const;
      const text = unmarked(this.texts[file] ?? "");
      if (!text.includes(change[0])) throw new Error(`The fixture's ${file} does not hold ${change[0]}`);
      return [file, text.replace(change[0], () => change[1])] as const;
    });
    return Object.fromEntries(entries);
  }

  /** The texts that renaming the subject leads to. */
  renamed(): Record<string, string> {
    const files = new Set(this.#marks(SUBJECT).map(({ file }) => file));
    const rename = (_mark: string, tags = "ref", text = "") =>
      tags.split(" ").some((tag) => SUBJECT.includes(tag)) ? this.newName : text;
    return Object.fromEntries([...files].map((file) => [file, this.texts[file]!.replace(MARK, rename)]));
  }

  #first(tag: string): Mark {
    const [mark] = this.#marks([tag]);
    if (!mark) throw new Error(`The fixture has no «${tag}|…» mark.`);
    return mark;
  }

  #marks(wanted: string[]): Mark[] {
    const all = Object.entries(this.texts).flatMap(([file, text]) =>
      text
        .replace(/^\uFEFF/, "")
        .split("\n")
        .flatMap((line, index) =>
          Array.from(line.matchAll(MARK), (match) => ({
            tags: (match[1] ?? "ref").split(" "),
            file,
            line: index + 1,
            character: unmarked(line.slice(0, match.index)).length,
            text: match[2]!,
          })),
        ),
    );
    return all.filter(({ tags }) => tags.some((tag) => wanted.includes(tag)));
  }
}

export function unmarked(text: string): string {
  return text.replace(MARK, "$2");
}
