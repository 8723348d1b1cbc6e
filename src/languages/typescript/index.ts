import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { parse } from "jsonc-parser";
import { valueAt } from "../common.js";
import { namesInMarkup } from "../components/conventions.js";
import { frameworksIn } from "../components/mappers.js";
import { markup } from "../components/markup.js";
import type { Language } from "../types.js";
import { checking } from "./checking.js";
import { fallbacks } from "./choices.js";
import { conventions } from "./conventions.js";
import { chooseServer } from "./legacy.js";
import { declareAlike, modules } from "./modules.js";
import { keepsImport, organizeImports } from "./organize.js";
import { proofs } from "./proofs.js";
import { reshaping } from "./reshaping.js";
import { signatures } from "./signatures.js";
import { syntax } from "./syntax.js";
import { tscServer } from "./tsc.js";
import { tsserver } from "./tsserver.js";
import { usage } from "./usage.js";
import { platformFiles, variants } from "./variants.js";

export const typescript: Language = {
  id: "typescript",
  title: "TypeScript, JavaScript",
  aliases: ["javascript", "ts", "js"],
  extensions: {
    ".ts": "typescript",
    ".mts": "typescript",
    ".cts": "typescript",
    ".tsx": "typescriptreact",
    ".js": "javascript",
    ".mjs": "javascript",
    ".cjs": "javascript",
    ".jsx": "javascriptreact",
  },
  rootMarkers: [
    ["pnpm-workspace.yaml", "lerna.json", { name: "package.json", claims: hasField("workspaces") }],
    [{ name: "package.json", claims: hasField("name", "dependencies", "devDependencies") }],
    ["tsconfig.json", "jsconfig.json"],
    ["package.json"],
  ],
  environment: /^NODE_(PATH|OPTIONS)$/,
  packageListings: (directory) => {
    if (path.basename(directory) !== "node_modules") return undefined;
    const scopes = existsSync(directory) ? readdirSync(directory).filter((name) => name.startsWith("@")) : [];
    return [directory, ...scopes.map((name) => path.join(directory, name))];
  },
  servers: [tscServer, tsserver],
  // TypeScript 7 has no refactorings yet.
  companions: [{ ...tsserver, features: ["extract"] }],
  // Only tsc reads components.
  chooseServer: (project) =>
    frameworksIn(project.view.workspace).length > 0
      ? {
          server: tscServer.name,
          reason: "the project has components, which it reads through their frameworks' compilers",
        }
      : chooseServer(project),
  syntax,
  symbols: { listsSupertypes: true, declareAlike, variants, checksStrings: true },
  modules,
  markup,
  checking,
  usage,
  refactorings: {
    conventions: [...conventions, platformFiles, fallbacks, namesInMarkup],
    reshaping,
    proofs,
    signatures,
    keepsImport,
    organizeImports,
    // The server keeps an import or export working by writing `new as old`, and so stops at the first barrel.
    renameText: (text, replaced, newName) =>
      text === `${newName} as ${replaced}` || text === `${replaced} as ${newName}` ? newName : text,
    // These load the compiler's API, which no other action should have to wait for.
    updateImports: async (...args) => (await import("./move-file/update.js")).updateImports(...args),
    brokenImports: async (...args) => (await import("./move-file/verify.js")).brokenImports(...args),
    moveSymbols: async (...args) => (await import("./move-symbol/move.js")).moveSymbols(...args),
    freeNames: async (...args) => (await import("./move-symbol/free-names.js")).freeNames(...args),
    importFix: /^(Add|Update) import/,
  },
};

function hasField(...fields: string[]): (manifest: string) => boolean {
  return (manifest) => fields.some((field) => valueAt(parse(manifest), field) !== undefined);
}
