/**
 * Rewrites a script so that it evaluates to what its author meant, keeping every line's number. The engine already
 * yields the last expression; what it lacks is a top-level `return`, and reading a final `{ a, b }` as an object.
 * `syntaxError` compiles a text without running it, and so stands in for a parser.
 */
export function prepareSource(script: string, syntaxError: (source: string) => string | undefined): string {
  const code = script.replace(/^\uFEFF/, "").replace(/^#!/, "//");
  const error = syntaxError(code);
  const last = lastExpression(code, (body) => syntaxError(asFunction(body)) === undefined);
  if (last && (error !== undefined || last.expression.startsWith("{"))) {
    return asFunction(`${last.before};return (${last.expression}\n)`);
  }
  return error?.includes("return not in a function") ? asFunction(code) : code;
}

function asFunction(body: string): string {
  return `(async () => {${body}\n})()`;
}

/** How many places, counted from the end, are tried as the start of the last statement. */
const MAX_TRIES = 500;

/** Splits off the last statement, if it is an expression. */
function lastExpression(code: string, compiles: (body: string) => boolean) {
  const ending = /;\s*(?:\/\/[^\n]*(?:\n\s*|$)|\/\*(?:(?!\*\/).)*\*\/\s*)*$/s.exec(code);
  const texts = ending ? [code.slice(0, ending.index), code] : [code];
  for (const text of texts) {
    const starts = [...text.matchAll(/(?<=^|[;}\n]|\*\/)[ \t]*(?=\S)/g)].map((match) => match.index + match[0].length);
    for (const start of starts.slice(-MAX_TRIES).reverse()) {
      const [before, expression] = [text.slice(0, start), text.slice(start)];
      if (/^\/[/*]/.test(expression) || !compiles(`(${expression}\n)`) || !compiles(before)) continue;
      // As an expression, a declaration would no longer be visible to the code above it.
      if (/^(?:(?:async\s+)?function|class)\b/.test(expression)) return undefined;
      // After an expression with no semicolon, these characters continue it, even on a new line.
      if (/^[([`+\-/]/.test(expression) && compiles(`${before}\n* 0`)) continue;
      // This fails where the split falls inside a line comment.
      if (compiles(`${before};return (${expression}\n)`)) return { before, expression };
    }
  }
  return undefined;
}
