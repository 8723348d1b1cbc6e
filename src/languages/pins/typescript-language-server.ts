import type { Installable } from "../../installers/types.js";

export const typescriptLanguageServer: Installable = {
  name: "typescript-language-server",
  install: [
    {
      via: "npm",
      // Version 6 of the server needs Node 22. The TypeScript beside it serves projects that have none of their own.
      packages: { "typescript-language-server": "5.3.0", typescript: "5.9.3" },
      bin: "typescript-language-server",
    },
  ],
  manual: {
    any: "npm install --global typescript-language-server@5 typescript@5",
    brew: "brew install typescript-language-server",
  },
  probe: ["--version"],
};
