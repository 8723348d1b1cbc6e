import path from "node:path";
import { gapAt, type Gap } from "../../workspace/gaps.js";
import { Source } from "../../workspace/source.js";
import { parse } from "../../workspace/syntax.js";
import type { View } from "../../workspace/view.js";
import type { Move } from "../types.js";
import { syntax } from "./syntax.js";

/**
 * The server takes `source "$DIR/lib.sh"` to start from the script's directory, but gives up on
 * `source "$(dirname "$0")/lib.sh"`. So it is shown a variable of the same length in place of that command.
 */
export function disguise(text: string): string {
  const script = parse(Source.fromText("", text), syntax);
  const commands = script
    .all("import.path")
    .flatMap(({ start }) => script.all("own.directory", start, start + 2)[0] ?? []);
  return commands.reduce(
    (result, { start, end }) => result.slice(0, start) + "$".padEnd(end - start, "_") + result.slice(end),
    text,
  );
}

/** What a script sources depends on where it is run from, so its paths are never rewritten. */
export function sourcingGaps(view: View, moves: readonly Move[]): Gap[] {
  const sourced = (file: string) => {
    const script = parse(view.read(file), syntax);
    const isScript = /\.(ba)?sh$/.test(file) || /^#!.*sh\b/.test(script.source.text);
    return isScript ? script.all("import.path").map((each) => script.textOf(script.unquoted(each))) : [];
  };
  const scripts = moves.filter(({ from }) => /\.(ba)?sh$/.test(from) || path.extname(from) === "");
  const affected = scripts.flatMap(({ from, to }) => {
    const name = path.basename(from);
    const users = view.filesWith(name).filter((file) => sourced(file).some((argument) => argument.includes(name)));
    const isUprooted =
      path.dirname(from) !== path.dirname(to) && sourced(from).some((each) => !"/~".includes(each[0]!));
    return isUprooted ? [from, ...users] : users;
  });
  const cause = (files: string) => `The \`source\` lines in ${files} may be affected.`;
  return gapAt(affected, "importer", cause, "Repeat with force, then update them yourself.");
}
