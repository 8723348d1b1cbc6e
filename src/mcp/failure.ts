import { errorText } from "../actions/text.js";
import { LspError } from "../base/errors.js";
import { isRecord } from "../base/objects.js";

/** A failed call as a model is told of it: as text, or as JSON if its input asked for that. */
export function failureText(thrown: unknown, input: unknown): string {
  const error = LspError.from(thrown);
  return isRecord(input) && input.output === "json" ? JSON.stringify(error) : errorText(error);
}
