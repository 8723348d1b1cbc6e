/** The longest start of `text` that fits in `bytes` of UTF-8, never ending inside a character. */
export function clip(text: string, bytes: number): string {
  const room = new Uint8Array(Math.max(0, Math.min(bytes, text.length * 3)));
  return text.slice(0, new TextEncoder().encodeInto(text, room).read);
}

/** Reads a result from its JSON. Of one that is too large it keeps an array's first entries, or else the start of the text. */
export function fitResult(json: string, maxBytes: number): { result: unknown; warning?: string } {
  const size = Buffer.byteLength(json);
  const result: unknown = JSON.parse(json);
  if (size <= maxBytes) return { result };
  const warn = (kept: string) =>
    `The result takes ${size} bytes, over the limit of ${maxBytes}, and was truncated to ${kept}. Return less, such as counts or a slice.`;
  if (Array.isArray(result)) {
    let used = 1;
    const count = result.findIndex((item) => (used += Buffer.byteLength(JSON.stringify(item)) + 1) > maxBytes);
    if (count > 0) return { result: result.slice(0, count), warning: warn(`${count} of its ${result.length} entries`) };
  }
  if (typeof result === "string") return { result: clip(result, maxBytes), warning: warn("its start") };
  return { result: clip(json, maxBytes), warning: warn("the start of its JSON text") };
}
