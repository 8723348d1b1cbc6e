import type { Installable } from "../../installers/types.js";

export const rubyLsp: Installable = {
  name: "ruby-lsp",
  install: [{ via: "gem", packages: { "ruby-lsp": "0.26.11" }, bin: "ruby-lsp" }],
  manual: { any: "gem install ruby-lsp", brew: "brew install ruby-lsp" },
  probe: ["--version"],
};
