/**
 * The journal's stored format, version 1. Later releases must keep reading it.
 *
 *     HOME/journal/pending/ID.OWNER.lock      OWNER is writing; the file holds the root, ended by a line feed
 *     HOME/journal/pending/ID.OWNER.part      an entry that is still being stored; the project is untouched
 *     HOME/journal/pending/ID.OWNER.entry     a commit under way, to be rolled back if OWNER is dead
 *     HOME/journal/entries/SEQUENCE.ID.CLIENT.BYTES.UNDOES.entry      a finished commit
 *
 * ID is twelve hexadecimal digits, OWNER names a process (owner.ts), SEQUENCE orders the entries, CLIENT is a digest of
 * the caller's id, BYTES is the entry's size and UNDOES is the ID that it reverts, or `none`. With these facts in the
 * names, one directory listing is enough to prune the journal and to tell what has been undone, and the one rename from
 * `pending` to `entries` both finishes a commit and marks what it undoes.
 *
 * An entry is a line of JSON (`header`, below), a line feed, and then file contents, which the header addresses as
 * `[offset, length]` counted from after that line feed. Paths are relative to `root`. `changes` is what the caller asked
 * for, and `steps` is what that meant on the disk, in order.
 *
 * Every later version keeps the names above and the header's `version` and `root`, so that an older release can tell
 * which entries to leave alone.
 */
import path from "node:path";
import { z } from "zod";
import type { State, Step } from "./disk.js";

/** One file's part in a commit. A move is a deletion plus a creation with `movedFrom`. */
export interface FileChange {
  /** An absolute path. */
  file: string;
  /** The bytes that the change was planned against; null for an absent file. */
  before: Buffer | null;
  after: Buffer | null;
  movedFrom?: string;
}

export interface DirectoryMove {
  from: string;
  to: string;
}

export interface Entry {
  root: string;
  action: string;
  changes: FileChange[];
  directories: DirectoryMove[];
  steps: Step[];
}

/** An entry that this release cannot use. `problem` completes the sentence "The entry …". */
export interface Unreadable {
  problem: string;
  newer: boolean;
  root?: string;
}

const VERSION = 1;

export function encodeEntry({ root, action, changes, directories, steps }: Entry): Buffer {
  const spans = new Map<Buffer, Span>();
  let size = 0;
  const span = (bytes: Buffer): Span => {
    const known = spans.get(bytes);
    if (known) return known;
    const added: Span = [size, bytes.length];
    spans.set(bytes, added);
    size += bytes.length;
    return added;
  };
  const relative = (file: string) => path.relative(root, file);
  const stored = (state: State) => (state?.kind === "file" ? { ...state, bytes: span(state.bytes) } : state);
  const head: z.infer<typeof header> = {
    version: VERSION,
    root,
    action,
    changes: changes.map(({ file, before, after, movedFrom }) => ({
      file: relative(file),
      before: before && span(before),
      after: after && span(after),
      movedFrom: movedFrom && relative(movedFrom),
    })),
    directories: directories.map(({ from, to }) => ({ from: relative(from), to: relative(to) })),
    steps: steps.map((step) => ({ ...step, path: relative(step.path), from: stored(step.from), to: stored(step.to) })),
  };
  return Buffer.concat([Buffer.from(`${JSON.stringify(head)}\n`), ...spans.keys()]);
}

export function decodeEntry(data: Buffer): Entry | Unreadable {
  let root: string | undefined;
  try {
    const end = data.indexOf("\n");
    const json: unknown = JSON.parse(data.toString("utf8", 0, end));
    const lasting = z.object({ version: z.number(), root: z.string().optional() }).parse(json);
    root = lasting.root;
    if (lasting.version <= VERSION) return inflate(header.parse(json), data.subarray(end + 1));
    return { problem: `was written by a newer polylsp (journal format ${lasting.version})`, newer: true, root };
  } catch {
    return { problem: "is damaged", newer: false, root };
  }
}

function inflate({ root, action, changes, directories, steps }: z.infer<typeof header>, contents: Buffer): Entry {
  const bytes = ([offset, length]: Span) => {
    if (offset + length > contents.length) throw new RangeError("The entry is cut short.");
    return contents.subarray(offset, offset + length);
  };
  const absolute = (file: string) => path.resolve(root, file);
  const loaded = (state: z.infer<typeof storedState>): State =>
    state?.kind === "file" ? { ...state, bytes: bytes(state.bytes) } : state;
  return {
    root,
    action,
    changes: changes.map(({ file, before, after, movedFrom }) => ({
      file: absolute(file),
      before: before && bytes(before),
      after: after && bytes(after),
      movedFrom: movedFrom && absolute(movedFrom),
    })),
    directories: directories.map(({ from, to }) => ({ from: absolute(from), to: absolute(to) })),
    steps: steps.map((step) => ({ ...step, path: absolute(step.path), from: loaded(step.from), to: loaded(step.to) })),
  };
}

const storedSpan = z.tuple([z.int().nonnegative(), z.int().nonnegative()]);
type Span = z.infer<typeof storedSpan>;

const access = z.object({ mode: z.int(), uid: z.int(), gid: z.int() }).optional();
const storedState = z
  .discriminatedUnion("kind", [
    z.object({ kind: z.literal("file"), bytes: storedSpan, access }),
    z.object({ kind: z.literal("link"), target: z.string() }),
    z.object({ kind: z.literal("directory"), access }),
  ])
  .nullable();

const header = z.object({
  version: z.literal(VERSION),
  root: z.string(),
  action: z.string(),
  changes: z.array(
    z.object({
      file: z.string(),
      before: storedSpan.nullable(),
      after: storedSpan.nullable(),
      movedFrom: z.string().optional(),
    }),
  ),
  directories: z.array(z.object({ from: z.string(), to: z.string() })),
  steps: z.array(z.object({ path: z.string(), from: storedState, to: storedState, inPlace: z.boolean().optional() })),
});
