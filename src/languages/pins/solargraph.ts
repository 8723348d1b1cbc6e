import type { Installable } from "../../installers/types.js";

export const solargraph: Installable = {
  name: "solargraph",
  install: [{ via: "gem", packages: { solargraph: "0.58.2" }, bin: "solargraph" }],
  manual: { any: "gem install solargraph", brew: "brew install solargraph" },
  probe: ["--version"],
};
