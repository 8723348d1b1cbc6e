import { listed } from "../../base/words.js";
import { planMoveSymbols } from "../../edits/move-symbols.js";
import { defineAction } from "../action.js";
import { optional, parameters, pointing, writing, type Pointer } from "../parameters.js";
import { withPosition } from "../position.js";
import { requireDeclaration, requireTarget } from "../target.js";
import { finishWrite, renderWrite } from "../write.js";

export const moveSymbol = defineAction({
  name: "move_symbol",
  summary: "move top-level declarations to another file",
  details:
    "Each takes its overloads and comments along. `to` may be new; it gets the imports that the code needs, and importers and re-exports are repointed. `symbols` moves several as one change.",
  example: { symbol: "withTax", to: "src/pricing.ts", apply_edits: true },
  effect: "write",
  needs: ["moveSymbol"],
  input: { ...pointing, ...optional("symbols"), to: parameters.to, ...writing },
  async run(context, input) {
    const { servers } = context;
    const { symbols = [], file, to } = input;
    const pointers: Pointer[] = symbols.map((entry) =>
      withPosition({ file, ...(typeof entry === "string" ? { symbol: entry } : entry) }),
    );
    if (pointers.length === 0 || (input.symbol ?? input.line) !== undefined) pointers.unshift(input);
    const declarations = [];
    const gaps = [];
    for (const pointer of pointers) {
      const target = await requireTarget(servers, {
        ...pointer,
        file: pointer.file && context.scope.resolve(pointer.file),
      });
      gaps.push(...target.gaps);
      declarations.push(await requireDeclaration(servers, target, "moveSymbol"));
    }
    const plan = await planMoveSymbols(servers, declarations, to);
    const names = declarations.map(({ name }) => name);
    return {
      symbol: names[0]!,
      symbols: names,
      to,
      ...(await finishWrite(context, "move_symbol", plan, input, { gaps })),
    };
  },
  render: (answer, text) => renderWrite(`move ${listed(answer.symbols)} to ${text.path(answer.to)}`, answer, text),
});
