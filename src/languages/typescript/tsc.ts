import path from "node:path";
import { semantics } from "../common.js";
import type { Feature, ServerSpec } from "../types.js";
import { locateCompiler, majorVersion } from "./binary.js";
import { tscDriver } from "./driver.js";

/** What both servers can do. */
export const features: readonly Feature[] = [
  ...semantics,
  "organizeImports",
  "addMissingImports",
  "moveFile",
  "moveSymbol",
];

export const tscServer: ServerSpec = {
  name: "tsc",
  command: "tsc",
  args: ["--lsp", "--stdio"],
  install: [],
  manual: { any: "npm install --save-dev typescript@7" },
  identity: /^typescript(-go)?$/,
  features,
  drafts: "edits and new files",
  servesAnyRoot: true,
  driver: tscDriver,
  restartOn: ({ packages }) => packages === true,
  configure: () => ({
    // Warnings and errors. By default it logs several messages for each request.
    initializationOptions: { logVerbosity: 4 },
    settings: { "js/ts": { tsserver: { automaticTypeAcquisition: { enabled: false } } } },
  }),
  locate: locateCompiler,
  async vet(executable, project) {
    if (path.parse(executable.command).name !== "tsc") return undefined;
    const major = await majorVersion(executable, project);
    return major < 7 ? `it is TypeScript ${major}, and only 7 and later have a language server` : undefined;
  },
};
