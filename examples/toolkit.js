// The library: typed answers for a program, and the same tool as text for a model.
// Usage: node examples/toolkit.js
import path from "node:path";
import { fileURLToPath } from "node:url";
import { createToolkit } from "polylsp";

const root = fileURLToPath(new URL("shop", import.meta.url));
const kit = createToolkit({ root, readOnly: true });

const { references, complete } = await kit.lsp({ action: "references", symbol: "withTax" });
for (const { file, start } of references) console.log(`${path.relative(root, file)}:${start.line}`);
console.log(complete ? "That is all of them." : "There may be more.");

// An agent framework takes name, description and inputSchema from kit.tool, and hands the model's arguments to call.
console.log(await kit.tool.call({ action: "definition", symbol: "Cart.total" }));
