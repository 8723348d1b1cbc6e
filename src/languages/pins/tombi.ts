import type { Installable } from "../../installers/types.js";

export const tombi: Installable = {
  name: "tombi",
  install: [{ via: "pypi", packages: { tombi: "1.11.3" }, bin: "tombi" }],
  manual: { any: "pipx install tombi", brew: "brew install tombi" },
  probe: ["--version"],
};
