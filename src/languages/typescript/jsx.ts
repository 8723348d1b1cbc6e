import type { Literal, Syntax } from "../../workspace/syntax.js";

/** A `<` where an expression may start, so that it is neither a comparison nor a list of type arguments. */
const OPENING = /<(?<=(?:^|[(,=?:&|[{};>!]|\*\/|\b(?:return|yield|await|default))\s*<|\n\s*<)(?=[\p{ID_Start}_$>])/u;

/**
 * The comments and strings of a source, with the text of its JSX as strings. The file's extension is not known here,
 * so a `<` opens an element only if that is well formed up to its closing tag, which no cast or generic is.
 */
export function literalsWithJsx(text: string, { comment, string }: Syntax): Literal[] {
  const literals: Literal[] = [];
  const tokens = new RegExp(`(${comment!.source})|(${string!.source})|[{}]|<(?=[^\\s=<])`, "g");
  const opening = new RegExp(OPENING.source, "uy");
  const inTag = new RegExp(`\\s+|(${comment!.source})|("[^"]*"|'[^']*')|/?>|\\{|[^\\s<>{}()"';/]+`, "y");
  const failed = new Set<number>();
  const at = (pattern: RegExp, offset: number) => Object.assign(pattern, { lastIndex: offset }).exec(text);
  const note = ({ index, 0: whole, 1: isComment, 2: isString }: RegExpExecArray) => {
    if (isComment ?? isString)
      literals.push({ start: index, end: index + whole.length, region: isComment ? "comment" : "string" });
    return index + whole.length;
  };

  /** Reads code, up to the brace that closes it if it is `nested`. Each reader returns where it ended. */
  function code(start: number, nested: boolean): number | undefined {
    for (let [token, depth] = [at(tokens, start), 0]; token;) {
      let next = note(token);
      if (token[0] === "{") depth++;
      else if (token[0] === "}" && depth-- === 0 && nested) return next;
      else if (token[0] === "<" && at(opening, token.index)) next = attempt(token.index) ?? next;
      token = at(tokens, next);
    }
    return undefined;
  }

  function attempt(start: number): number | undefined {
    const count = literals.length;
    const end = failed.has(start) ? undefined : element(start);
    if (end === undefined) {
      failed.add(start);
      literals.length = count;
    }
    return end;
  }

  function element(start: number): number | undefined {
    const [head, name = ""] = at(/<([^\s<>{}()/]*)(?:<[^<>]*(?:<[^<>]*>[^<>]*)*>)?/y, start)!;
    let offset: number | undefined = start + head.length;
    for (let part; part?.[0] !== ">";) {
      part = at(inTag, offset);
      if (!part) return undefined;
      offset = part[0] === "{" ? code(offset + 1, true) : note(part);
      if (offset === undefined || part[0] === "/>") return offset;
    }
    while (offset !== undefined) {
      const end: number = at(/[<>{}]|$/g, offset)!.index;
      if (text.slice(offset, end).trim() !== "") literals.push({ start: offset, end, region: "string" });
      const closing = at(/<\/\s*([^\s>]*)\s*>/y, end);
      if (closing) return closing[1] === name ? end + closing[0].length : undefined;
      offset = text[end] === "{" ? code(end + 1, true) : text[end] === "<" ? attempt(end) : undefined;
    }
    return undefined;
  }

  code(0, false);
  return literals;
}
