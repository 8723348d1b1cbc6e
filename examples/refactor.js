// A refactor of several steps as one transaction: checked, written, and then undone.
// Usage: node examples/refactor.js [DIRECTORY]   (a copy of examples/shop; by default, that itself)
import { fileURLToPath } from "node:url";
import { createToolkit } from "polylsp";

const kit = createToolkit({ root: process.argv[2] ?? fileURLToPath(new URL("shop", import.meta.url)) });

const written = await kit.transaction(
  async (lsp) => {
    await lsp.renameSymbol("src/tax.ts", "withTax", "gross");
    await lsp.moveFile("src/tax.ts", "src/pricing/tax.ts");
    // Nothing is on disk yet, and this already reads the renamed symbol in the moved file.
    return (await lsp.findReferences("src/pricing/tax.ts", "gross")).length;
  },
  { apply_edits: true },
);
console.log(`${written.result} references in ${written.files_affected} files: ${written.verification.status}`);

// A collision is refused before anything is written.
await kit
  .lsp({ action: "rename", symbol: "gross", new_name: "RATE", apply_edits: true })
  .catch((error) => console.log(`gross to RATE: ${error.code}`));

const undone = await kit.lsp({ action: "undo", undo_id: written.undo_id, apply_edits: true });
console.log(`Undone in ${undone.files_affected} files.`);
