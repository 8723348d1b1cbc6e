import type { Installable } from "../../installers/types.js";

export const bashLanguageServer: Installable = {
  name: "bash-language-server",
  install: [{ via: "npm", packages: { "bash-language-server": "5.8.1" }, bin: "bash-language-server" }],
  manual: { any: "npm install --global bash-language-server" },
  handshake: ["start"],
};
