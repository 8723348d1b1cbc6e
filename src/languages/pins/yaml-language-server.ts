import type { Installable } from "../../installers/types.js";

export const yamlLanguageServer: Installable = {
  name: "yaml-language-server",
  install: [{ via: "npm", packages: { "yaml-language-server": "1.25.0" }, bin: "yaml-language-server" }],
  manual: { any: "npm install --global yaml-language-server@1" },
  handshake: ["--stdio"],
};
