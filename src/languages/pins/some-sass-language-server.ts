import type { Installable } from "../../installers/types.js";

export const someSass: Installable = {
  name: "some-sass-language-server",
  install: [{ via: "npm", packages: { "some-sass-language-server": "2.3.8" }, bin: "some-sass-language-server" }],
  manual: { any: "npm install --global some-sass-language-server" },
  handshake: ["--stdio"],
};
