import type { Run, Scan } from "../../workspace/syntax.js";
import type { Splices } from "../splices.js";

/** Makes each path through a module, whose name stands at `uses`, lead to `target` instead. */
export function repath(splices: Splices, text: Scan, uses: readonly Run[], target: readonly string[]): void {
  const { file, text: code } = text.source;
  const full = target.join("::");
  const isImported = uses.some(
    ({ start, end }) => text.inLinkage(start) && /^\s*(?:[,;}]|::\s*\{[^}]*\bself\b)/.test(code.slice(end, end + 500)),
  );
  const extracted = new Map<Run, { item: Run; line: string }[]>();
  for (const { start, end } of uses) {
    const prefix = /(?:\$?\w+\s*::\s*)*$/.exec(code.slice(Math.max(0, start - 300), start))![0];
    const statement = text.linkage.find((run) => run.start <= start && start < run.end);
    const from = start - prefix.length;
    if (statement && code.slice(statement.start, from).includes("{")) {
      const item = { start: from, end: itemEnd(code, end) };
      extracted.set(statement, [...(extracted.get(statement) ?? []), { item, line: full + code.slice(end, item.end) }]);
    } else if (prefix === "" && isImported && !statement) splices.replace(file, { start, end }, target.at(-1)!);
    else splices.replace(file, { start: from, end }, (prefix.startsWith("$crate") ? "$" : "") + full);
  }

  // An item of `use a::{b::C, d}` cannot leave `a`, so it gets a statement of its own.
  for (const [statement, items] of extracted) {
    const whole = code.slice(statement.start, statement.end);
    const keyword = /^[^]*?\buse\s+/.exec(whole)![0];
    const attribute = /(?:^[ \t]*#\[.*\]\r?\n)*(?![^])/m.exec(
      code.slice(Math.max(0, statement.start - 500), statement.start),
    )![0];
    let rest = whole;
    for (const { item } of items.toSorted((a, b) => b.item.start - a.item.start)) {
      rest =
        rest.slice(0, item.start - statement.start) + rest.slice(item.end - statement.start).replace(/^\s*,\s*/, "");
    }
    while (/\{\s*\}/.test(rest)) rest = rest.replace(/(?:\w+::)*\{\s*\}(?:\s*,\s*)?/, "");
    rest = rest.replace(/, *\}/g, "}").replace(/\{([\w:]+)\}/g, (all, only: string) => (only === "self" ? all : only));
    const lines = [...(rest === `${keyword};` ? [] : [rest]), ...items.map(({ line }) => `${keyword}${line};`)];
    splices.replace(file, statement, lines.join(`\n${attribute}`));
  }
}

/** Where an item of a `use` list ends. */
function itemEnd(code: string, from: number): number {
  let [end, depth] = [from, 0];
  for (; end < code.length && (depth > 0 || !",};".includes(code[end]!)); end++) {
    depth += Number(code[end] === "{") - Number(code[end] === "}");
  }
  return from + code.slice(from, end).trimEnd().length;
}

/** Spells from the crate's root each `super` that leads out of a moved module. The file lies `depth` modules inside it. */
export function anchorSupers(splices: Splices, text: Scan, depth: number, oldPath: readonly string[]): void {
  const blocks: boolean[] = [];
  for (const { index, 0: token } of text.source.text.matchAll(/\bmod\s+\w+\s*\{|[{}]|\bsuper(?:::super\b)*(?=::)/g)) {
    if (text.regionAt(index) !== "code") continue;
    if (token === "}") blocks.pop();
    else if (token.endsWith("{")) blocks.push(token !== "{");
    else {
      const beyond = token.split("::").length - depth - blocks.filter(Boolean).length;
      if (beyond <= 0) continue;
      const anchored = ["crate", ...oldPath.slice(0, -beyond)].join("::");
      splices.replace(text.source.file, { start: index, end: index + token.length }, anchored);
    }
  }
}
