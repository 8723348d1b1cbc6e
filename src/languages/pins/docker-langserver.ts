import type { Installable } from "../../installers/types.js";

export const dockerLangserver: Installable = {
  name: "docker-langserver",
  install: [{ via: "npm", packages: { "dockerfile-language-server-nodejs": "0.15.0" }, bin: "docker-langserver" }],
  manual: { any: "npm install --global dockerfile-language-server-nodejs" },
  handshake: ["--stdio"],
};
