import type { Installable } from "../../installers/types.js";

export const ruff: Installable = {
  name: "ruff",
  install: [{ via: "pypi", packages: { ruff: "0.17.8" }, bin: "ruff" }],
  manual: { any: "pipx install ruff", brew: "brew install ruff" },
  probe: ["--version"],
};
