import type { Installable } from "../../installers/types.js";

export const intelephense: Installable = {
  name: "intelephense",
  install: [{ via: "npm", packages: { intelephense: "1.18.5" }, bin: "intelephense" }],
  manual: { any: "npm install --global intelephense" },
  handshake: ["--stdio"],
};
