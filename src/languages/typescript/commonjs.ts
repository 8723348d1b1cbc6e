import { escapeRegExp } from "../../base/words.js";
import type { Run, Scan } from "../../workspace/syntax.js";

/**
 * CommonJS passes a name on by assignment, as does a pattern that takes a module's object apart. The server takes each
 * side for a symbol of its own, lists the references of one side only, and renames one side only.
 */
export function handovers(text: Scan, name: string): Run[][] {
  const { text: code } = text.source;
  if (!/\b(?:(?:exports|require|import \* as)\b|import\s*\()/.test(code)) return [];
  const word = String.raw`(${escapeRegExp(name)})(?![\w$])`;
  const value = String.raw`(?:(?:async\s+)?function[\s*]+|class\s+|(?=[\w$]+\s*(?:[;,}]|$)))${word}`;
  const matching = (pattern: string) =>
    Array.from(code.matchAll(new RegExp(pattern, "dgm")), ({ indices }) =>
      indices!.slice(1).flatMap((span) => (span ? [{ start: span[0], end: span[1] }] : [])),
    ).filter(([first]) => text.regionAt(first!.start) === "code");

  const properties = matching(String.raw`(?<![\w$.])${word}(?:\s*:\s*${value}|(?=\s*(?:[,}]|/[/*])))`);
  return [
    ...matching(String.raw`\bexports\.${word}\s*=\s*${value}`),
    ...matching(String.raw`\b(?:const|let|var)\s+${word}\s*=\s*require\([^()]*\)\.${word}(?!\s*[.([])`),
    ...properties.filter(([key]) => /[{,]\s*$/.test(text.codeBefore(key!.start, 200)) && isPassedOn(text, key!)),
  ];
}

/** Whether a key stands directly in the object of `module.exports = {…}` or in a pattern that takes a module apart. */
function isPassedOn(text: Scan, { start }: Run): boolean {
  const { text: code } = text.source;
  const before = text.codeBefore(start, 1000);
  if (/\bimport\s*\([^()]*\)\s*\.then\(\s*(?:async\s*)?(?:function\s*)?\(\s*\{[^{}]*$/.test(before)) return true;
  const amongImports = /^[^{}]*\}[^=;]*\]\s*=\s*await\s+Promise\.all\(\s*\[[^\]]*\bimport\s*\(/;
  if (amongImports.test(code.slice(start, start + 2000))) return true;
  const source = /^[^{}]*\}\s*=\s*(?:(require)\s*\(|([\w$]+)\s*(?:;|$))/m.exec(code.slice(start, start + 2000));
  if (source?.index === 0) {
    const variable = escapeRegExp(source[2] ?? "");
    const bound = new RegExp(
      String.raw`\s${variable}\s*=\s*(?:require|await\s+import)\s*\(|\*\s*as\s+${variable}\s+from\b`,
    );
    return source[1] !== undefined || bound.test(code);
  }
  const from = code.lastIndexOf("module.exports", start);
  for (let [at, depth] = [start - 1, 0]; from >= 0 && at > from; at--) {
    const step = "([{".includes(code[at]!) ? -1 : ")]}".includes(code[at]!) ? 1 : 0;
    if (step === 0 || text.regionAt(at) !== "code" || (depth += step) >= 0) continue;
    return /^module\.exports\s*=\s*(?:Object\.freeze\(\s*)?\{$/.test(code.slice(from, at + 1));
  }
  return false;
}
