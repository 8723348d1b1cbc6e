import path from "node:path";
import { ruff } from "../pins/ruff.js";
import type { ServerSpec } from "../types.js";

/** It formats under the project's own settings, which none of the type checkers can. */
export const ruffServer: ServerSpec = {
  ...ruff,
  command: "ruff",
  args: ["server"],
  features: ["formatting"],
  drafts: "edits and new files",
  restartOn: ({ file }) => ["pyproject.toml", "ruff.toml", ".ruff.toml"].includes(path.basename(file)),
  configure: () => ({ env: { RUFF_NO_CACHE: "true" } }),
};
