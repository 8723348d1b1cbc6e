import { readFileSync } from "node:fs";
import { defineAction, type Action } from "../action.js";
import { common, optional, parameters, type ParameterName } from "../parameters.js";

const TARGETS = `Targets:
  symbol: "total" or "Cart.total", with or without file; or "src/a.ts:12:5"
  file, line, and one of column (from 1), character (from 0) or symbol
  symbols: [...] for several at once
Every action takes root, exclude, limit, offset and output.`;

export function helpAction(all: () => readonly Action[], named: (name: string) => Action) {
  return defineAction({
    name: "help",
    summary: "the reference for an action, or for scripts",
    details: "`query` is an action's name, or `scripts`. Without it, the list of actions.",
    example: { query: "rename" },
    input: optional("query"),
    anchor: () => null,
    async run({ caller: { readOnly } }, { query }) {
      if (query === undefined) return { help: overview(all().filter(({ effect }) => !readOnly || effect !== "write")) };
      const isScript = /^(scripts?|execute|transaction|lsp)$/i.test(query.trim());
      const own = actionHelp(named(isScript ? "execute" : query));
      return { help: isScript ? `${own}\n\n${scriptReference(readOnly)}` : own };
    },
    render: ({ help }, text) => text.block(help),
  });
}

/** The declarations that the compiler emits for the script interface, so that help cannot drift from the source. */
export function scriptReference(readOnly: boolean): string {
  const declarations = readFileSync(new URL("types/actions/script/api.d.ts", import.meta.url), "utf8");
  const shown = readOnly ? declarations.replace(/(\/\*\*.*\n)?export interface ScriptApi [^]*/, "") : declarations;
  return shown
    .replace(/^export /gm, "")
    .replace(/^ {4}/gm, "  ")
    .replaceAll("\r", "")
    .trim();
}

function overview(actions: readonly Action[]): string {
  const section = (title: string, writes: boolean) => [
    title,
    ...actions
      .filter(({ effect }) => (effect !== undefined) === writes)
      .map(({ name, summary }) => `  ${name}: ${summary}`),
  ];
  const writes = section("Write (a preview unless apply_edits is true; checked first, and can be undone):", true);
  const more = 'For more, give help a query: an action, or "scripts".';
  return [...section("Read:", false), ...writes, TARGETS, more].join("\n");
}

function actionHelp({ name, summary, details, input, example }: Action): string {
  const own = Object.entries(input.shape).filter(([key]) => !(key in common));
  const lines = own.map(([key, schema]) => {
    const required = schema._zod.optin === "optional" ? "" : " (required)";
    return `  ${key}${required}: ${parameters[key as ParameterName].description}`;
  });
  return [`${name}: ${summary}`, details, ...lines, `Example: ${JSON.stringify({ action: name, ...example })}`].join(
    "\n",
  );
}
