import { invalid } from "../base/errors.js";
import type { Pointer } from "./parameters.js";

/** Takes `path:line:column` apart, whether it came as `symbol` or as `file`. */
export function withPosition<Input extends Pointer>(input: Input): Input {
  if (input.character !== undefined && input.column !== undefined) {
    throw invalid("Both character and column were given.", "Give one: character counts from 0, and column from 1.");
  }
  for (const key of input.line === undefined ? (["symbol", "file"] as const) : []) {
    const [, file, line, column] = /^(.+?):(\d+)(?::(\d+))?$/s.exec(input[key] ?? "") ?? [];
    if (file === undefined) continue;
    if (Number(line) < 1 || Number(column) < 1) {
      throw invalid(`${input[key]} is not a position.`, "In path:line:column, both numbers count from 1.");
    }
    const position = column === undefined ? {} : { column: Number(column), character: undefined };
    return { ...input, [key]: undefined, file, line: Number(line), ...position };
  }
  return input;
}
