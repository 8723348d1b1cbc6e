import { listed } from "../../base/words.js";
import { planMoveSymbols } from "../../edits/move-symbols.js";
import { defineAction } from "../action.js";
import { withPosition } from "../position.js";
import { optional, parameters, pointing, writing, type Pointer } from "../parameters.js";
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
  async run(call, input) {
    const { symbols = [], file, to } = input;
    const pointers: Pointer[] = symbols.map((entry) =>
      withPosition({ file, ...(typeof entry === "string" ? { symbol: entry } : entry) }),
    );
    if (pointers.length === 0 || (input.symbol ?? input.line) !== undefined) pointers.unshift(input);
    const declarations = [];
    for (const pointer of pointers) {
      const target = await requireTarget(call, {
        ...pointer,
        file: pointer.file && call.setting.scope.resolve(pointer.file),
      });
      declarations.push(await requireDeclaration(call, target, "moveSymbol"));
    }
    const plan = await planMoveSymbols(call, declarations, to);
    const names = declarations.map(({ name }) => name);
    return { symbol: names[0]!, symbols: names, to, ...(await finishWrite(call, "move_symbol", plan, input)) };
  },
  render: (answer, text) => renderWrite(`move ${listed(answer.symbols)} to ${text.path(answer.to)}`, answer, text),
});
