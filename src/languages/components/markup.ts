import { literalsIn, type Literal, type Region } from "../../workspace/syntax.js";
import { syntax as script } from "../typescript/syntax.js";

/** How a framework writes code in markup. */
export interface Dialect {
  /** What opens an expression among the text. With a single brace, one may also stand in a tag. */
  opening: "{" | "{{";
  /** Matches the attributes whose quoted value is code. */
  directive?: RegExp;
}

const TAG = /<\/?([A-Za-z][^\s/>{]*)/y;
const ATTRIBUTE = /([^\s=/>{"']+)\s*=\s*(["'])|[^\s=/>{"']+/y;
const BRACES = /"(?:\\.|[^"\\\r\n])*"|'(?:\\.|[^'\\\r\n])*'|[{}]/g;

/**
 * What of a component is not code. Prose and styles count as comments, which name nothing. Tags count as strings: the
 * server is asked whether `<Card title>` uses a name, but `<label title>` raises no doubt by leading nowhere.
 */
export function markupLiterals(text: string, { opening, directive }: Dialect): Literal[] {
  const runs: Literal[] = [];
  let done = 0;
  const take = (region: Region, end: number) => {
    if (end <= done) return;
    if (region !== "code") runs.push({ start: done, end, region });
    for (const each of region === "code" ? literalsIn(text.slice(done, end), script) : []) {
      runs.push({ ...each, start: done + each.start, end: done + each.end });
    }
    done = end;
  };
  const next = (pattern: RegExp, from: number) => {
    pattern.lastIndex = from;
    return pattern.exec(text);
  };
  const upTo = (pattern: RegExp, from: number) => next(pattern, from)?.index ?? text.length;

  /** Takes the expression whose brace is at `from`, and returns its end. */
  const expression = (before: Region, from: number): number => {
    take(before, from);
    let [depth, end] = [0, from];
    do {
      const match = next(BRACES, end);
      end = match ? match.index + match[0].length : text.length;
      depth += match?.[0] === "{" ? 1 : match?.[0] === "}" ? -1 : 0;
    } while (depth > 0 && end < text.length);
    // Svelte's `{/if}` would otherwise start a regular expression.
    take(text[from + 1] === "/" ? "string" : "code", end);
    return end;
  };

  /** Takes a tag's attributes, and returns the tag's end. */
  const attributes = (from: number): number => {
    let at = from;
    while (at < text.length && text[at] !== ">") {
      const [match = " ", name = "", quote] = next(ATTRIBUTE, at) ?? [];
      at = text[at] === "{" && opening === "{" ? expression("string", at) : at + match.length;
      if (!quote) continue;
      const stop = new RegExp(opening === "{" ? `[{${quote}]` : quote, "g");
      if (directive?.test(name)) {
        take("string", at);
        take("code", upTo(stop, at));
      }
      for (at = upTo(stop, at); text[at] === "{";) at = upTo(stop, expression("string", at));
      at++;
    }
    take("string", Math.min(at + 1, text.length));
    return done;
  };

  for (let at = 0; (at = upTo(/[<{]/g, at)) < text.length;) {
    const tag = next(TAG, at);
    if (text.startsWith("<!--", at)) at = upTo(/-->/g, at);
    else if (text.startsWith(opening, at)) at = expression("comment", at);
    else if (!tag) at++;
    else {
      take("comment", at);
      at = attributes(at + tag[0].length);
      if (!/^<(script|style)$/.test(tag[0]) || text[at - 2] === "/") continue;
      const end = upTo(new RegExp(`</${tag[1]}`, "g"), at);
      // Vue's styles reach the script's names through `v-bind()`.
      take(tag[1] === "script" ? "code" : text.slice(at, end).includes("v-bind(") ? "string" : "comment", end);
      at = end;
    }
  }
  take("comment", text.length);
  return runs;
}
