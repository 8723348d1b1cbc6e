import type { Installable } from "../../installers/types.js";

export const gopls: Installable = {
  name: "gopls",
  install: [{ via: "go", package: "golang.org/x/tools/gopls", version: "v0.23.0", bin: "gopls" }],
  manual: {
    any: "go install golang.org/x/tools/gopls@latest",
    brew: "brew install gopls",
    apt: "sudo apt install gopls",
  },
  probe: ["version"],
};
