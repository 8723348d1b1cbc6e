import path from "node:path";
import { listed } from "../../base/words.js";
import type { View } from "../../workspace/view.js";
import type { Move, Workbench } from "../types.js";

const SOURCING = /(?<=(?:^|[;&|{]|\b(?:then|do|else))[ \t]*(?:source|\.)[ \t]+)\S.*/gm;

/**
 * The server takes `source "$DIR/lib.sh"` to start from the script's directory, but gives up on
 * `source "$(dirname "$0")/lib.sh"`. So it is shown a variable of the same length in place of that command.
 */
export function disguise(text: string): string {
  return text.replace(SOURCING, (argument) =>
    argument.replace(/(?<=^"?)\$\(.*\bdirname\b.*\)(?="?\/)/, (command) => "$".padEnd(command.length, "_")),
  );
}

/** What a script sources depends on where it is run from, so its paths are never rewritten. */
export function noteSourcing({ root, view, incomplete }: Workbench, moves: readonly Move[]): View {
  const sourced = (file: string) => {
    const text = view.find(file)?.text ?? "";
    return /\.(ba)?sh$/.test(file) || /^#!.*sh\b/.test(text) ? (text.match(SOURCING) ?? []) : [];
  };
  const scripts = moves.filter(({ from }) => /\.(ba)?sh$/.test(from) || path.extname(from) === "");
  const affected = scripts.flatMap(({ from, to }) => {
    const name = path.basename(from);
    const users = view.filesWith(name).filter((file) => sourced(file).some((argument) => argument.includes(name)));
    const isUprooted = path.dirname(from) !== path.dirname(to) && sourced(from).some((each) => !/^"?[/~]/.test(each));
    return isUprooted ? [from, ...users] : users;
  });
  if (affected.length > 0) {
    const files = listed([...new Set(affected)].map((file) => path.relative(root, file)));
    incomplete(`The \`source\` lines in ${files} may be affected. Repeat with force, then update them yourself.`);
  }
  return view;
}
