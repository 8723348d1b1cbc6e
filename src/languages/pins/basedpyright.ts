import type { Installable } from "../../installers/types.js";

export const basedpyright: Installable = {
  name: "basedpyright",
  install: [
    { via: "npm", packages: { basedpyright: "1.40.1" }, bin: "basedpyright-langserver" },
    { via: "pypi", packages: { basedpyright: "1.40.1" }, bin: "basedpyright-langserver" },
  ],
  manual: { any: "pipx install basedpyright", brew: "brew install basedpyright" },
  // basedpyright-langserver has no version flag.
  handshake: ["--stdio"],
};
