import type { Installable } from "../../installers/types.js";

export const fortls: Installable = {
  name: "fortls",
  install: [{ via: "pypi", packages: { fortls: "3.2.2" }, bin: "fortls" }],
  manual: { any: "pipx install fortls", brew: "brew install fortls" },
  probe: ["--version"],
};
