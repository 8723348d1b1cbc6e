import path from "node:path";
import { partner, type ParsedFile, type Run } from "../../../workspace/syntax.js";
import type { Import } from "../../types.js";
import { isRelative, JAVASCRIPT } from "../paths.js";

/** What a source imports in code, in `/// <reference>` lines and, if it is JavaScript, in the types of its comments. */
export function importsOf(file: ParsedFile): Import[] {
  const isTyped = (comment: Run) => JAVASCRIPT.test(file.source.file) && file.textOf(comment).includes("import");
  const comments = [...file.all("comment.directive"), ...file.all("comment").filter(isTyped)];
  return [...file.all("import.path"), ...comments.flatMap((comment) => quotedIn(file, comment))].flatMap((run) => {
    const { start, end } = run;
    const literal = file.at("string", start) ?? run;
    const text = file.textOf(file.unquoted(literal)) + (literal.end < end ? "*" : "");
    const specifier = file.around("comment.directive", start) && !isRelative(text) ? `./${text}` : text;
    return namesIn(file, specifier).map((name) => ({ start, end, name, passes: passedOn(file, run) }));
  });
}

/** The names that a specifier may stand for. A computed one stands for all below its fixed part. */
export function namesIn({ source }: ParsedFile, specifier: string): string[] {
  const [fixed = "", computed] = specifier.split("?")[0]!.split(/\*|\$\{/);
  const name = computed === undefined ? fixed : `${fixed.slice(0, fixed.lastIndexOf("/") + 1)}*`;
  if (isRelative(name)) return [path.resolve(source.file, "..", name)];
  // A package may be built in ways that no config tells of, so any file of it may stand behind its name.
  return [...new Set([name, name.split("/", name.startsWith("@") ? 2 : 1).join("/")])];
}

/** The quoted or bracketed words in text that is not code, such as a comment. */
export function quotedIn(file: ParsedFile, run: Run): Run[] {
  return Array.from(file.textOf(run).matchAll(/(?<=["'(])[^\s"'()]+(?=["')])/g), ({ index, 0: word }) => ({
    start: run.start + index,
    end: run.start + index + word.length,
  }));
}

function passedOn(file: ParsedFile, specifier: Run): Import["passes"] {
  const inner = file.around("import", specifier.start);
  if (!inner) return undefined;
  const statement = file.all("import", 0, inner.start).findLast(({ end }) => end >= inner.end) ?? inner;
  const within = (name: "import.all" | "import.namespace" | "linked.module") =>
    file.all(name, statement.start, statement.end)[0];
  const [all, namespace] = [within("import.all"), within("import.namespace")];
  if (!all || within("linked.module")) return undefined;
  if (!namespace) return file.textOf(all) === "*" ? "names" : "module";
  const qualifiers = new Set(file.all("member").map((member) => partner(member, "member.object")?.end));
  const isValue = ({ start, end }: Run) =>
    start !== namespace.start && file.regionAt(start) === "code" && !file.isMember(start) && !qualifiers.has(end);
  return file.occurrences(file.textOf(namespace)).some(isValue) ? "module" : undefined;
}
