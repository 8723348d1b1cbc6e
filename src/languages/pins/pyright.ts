import type { Installable } from "../../installers/types.js";

export const pyright: Installable = {
  name: "pyright",
  install: [{ via: "npm", packages: { pyright: "1.1.414" }, bin: "pyright-langserver" }],
  manual: { any: "npm install --global pyright", brew: "brew install pyright" },
  // pyright-langserver has no version flag.
  handshake: ["--stdio"],
};
