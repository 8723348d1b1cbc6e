import { isRecord } from "../base/objects.js";
import type { Source } from "../workspace/source.js";

type Convert = (line: string, character: number) => number;

export const toBytes: Convert = (line, character) => Buffer.byteLength(line.slice(0, character));
export const fromBytes: Convert = (line, character) => Buffer.from(line).subarray(0, character).toString().length;

/** Copies a message with each position recounted, in the document that the nearest URI around it names. */
export function recount<T>(
  message: T,
  convert: Convert,
  sourceOf: (uri: string) => Source | null,
  source: Source | null,
): T {
  if (Array.isArray(message)) return message.map((item: unknown) => recount(item, convert, sourceOf, source)) as T;
  if (!isRecord(message)) return message;
  if (typeof message.line === "number" && typeof message.character === "number") {
    return source ? { ...message, character: convert(source.line(message.line), message.character) } : message;
  }
  const uri = uriOf(message);
  const here = uri === undefined ? source : sourceOf(uri);
  const entries = Object.entries(message).map(([key, value]) => {
    // `data` is the server's own and comes back to it untouched.
    if (key === "data") return [key, value];
    const within = key.startsWith("file:") ? sourceOf(key) : key === "originSelectionRange" ? source : here;
    return [key, recount(value, convert, sourceOf, within)];
  });
  return Object.fromEntries(entries) as T;
}

/** Every document that a message points into. */
export function urisIn(message: unknown, found = new Set<string>()): Set<string> {
  if (Array.isArray(message)) for (const item of message) urisIn(item, found);
  else if (isRecord(message)) {
    const uri = uriOf(message);
    if (uri !== undefined) return found.add(uri);
    for (const [key, value] of Object.entries(message)) {
      if (key.startsWith("file:")) found.add(key);
      else if (key !== "data") urisIn(value, found);
    }
  }
  return found;
}

function uriOf(message: Record<string, unknown>): string | undefined {
  const uri = message.uri ?? message.targetUri ?? (isRecord(message.textDocument) && message.textDocument.uri);
  return typeof uri === "string" ? uri : undefined;
}
