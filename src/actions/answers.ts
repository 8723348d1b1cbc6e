import type { Finding, Severity } from "../analysis/diagnostics.js";
import type { Declaration } from "../analysis/outline.js";
import type { Place, Point, Span } from "../workspace/source.js";
import type { View } from "../workspace/view.js";

/** `line` counts from 1. `character` counts from 0, in UTF-16 units. */
export interface Position {
  line: number;
  character: number;
}

export interface Range {
  start: Position;
  end: Position;
}

export interface Location extends Range {
  /** An absolute path. */
  file: string;
}

export interface Hit extends Location {
  /** The text of the line. */
  context: string;
}

export interface Diagnostic extends Hit {
  severity: Severity;
  code: string | number | null;
  message: string;
}

/** A declaration. Its location is that of its name. */
export interface Named extends Location {
  name: string;
  /** Its name after those of its containers, such as `Cart.total`. It can be passed back as `symbol`. */
  path: string;
  kind: string;
}

/** What every answer has. */
export interface Envelope<Name extends string = string> {
  action: Name;
  /** False if something may be missing. A warning then says what, and what to do. */
  complete: boolean;
  warnings: string[];
  elapsed_ms: number;
  /** The file that was given, as an absolute path. */
  file?: string;
}

/** A minified file is one line, which no answer should repeat for each hit. */
const CONTEXT_LENGTH = 1000;

export function positionOf({ line, character }: Point): Position {
  return { line: line + 1, character };
}

export function rangeOf({ start, end }: Span): Range {
  return { start: positionOf(start), end: positionOf(end) };
}

export function locationOf(place: Place): Location {
  return { file: place.file, ...rangeOf(place) };
}

export function hitOf(view: View, place: Place): Hit {
  const line = view.find(place.file)?.line(place.start.line) ?? "";
  const from = line.length > CONTEXT_LENGTH ? Math.max(0, place.start.character - 40) : 0;
  return { ...locationOf(place), context: line.slice(from, from + CONTEXT_LENGTH) };
}

export function diagnosticOf(view: View, finding: Finding): Diagnostic {
  const { severity, code, message } = finding;
  return { ...hitOf(view, finding), severity, code, message };
}

export function namedOf(place: Place & { name: string }, declaration: Declaration | undefined): Named {
  const { name } = place;
  return {
    ...locationOf(place),
    name,
    path: declaration?.path.join(".") ?? name,
    kind: declaration?.kind ?? "unknown",
  };
}
