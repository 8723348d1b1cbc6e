import type { Installable } from "../../installers/types.js";

export const ty: Installable = {
  name: "ty",
  install: [{ via: "pypi", packages: { ty: "1.5.0" }, bin: "ty" }],
  manual: { any: "pipx install ty", brew: "brew install ty" },
  probe: ["--version"],
};
