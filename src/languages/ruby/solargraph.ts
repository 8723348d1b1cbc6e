import path from "node:path";
import type { Client } from "../../client/client.js";
import type { Driver } from "../../client/types.js";
import { navigation } from "../common.js";
import { solargraph } from "../pins/solargraph.js";
import type { ServerSpec } from "../types.js";

const options = { diagnostics: true, formatting: false, checkGemVersion: false };

export const solargraphServer: ServerSpec = {
  ...solargraph,
  command: "solargraph",
  args: ["stdio"],
  features: [...navigation, "typeDefinition", "documentHighlight", "calls"],
  alwaysRuns: "the project's gemspec and Gemfile, and the plugins that its configuration names",
  restartOn: ({ file, packages }) => packages ?? /^(Gemfile\.lock|\.solargraph\.yml)$/.test(path.basename(file)),
  driver,
  configure: () => ({ initializationOptions: options, settings: { solargraph: options } }),
};

function driver(client: Client): Driver {
  const { channel, working } = client;
  return {
    async ready(signal) {
      // It starts to map the workspace on `initialized`, and says nothing if it finds no file. It answers in order.
      if (!client.warm) await channel.request("workspace/symbol", { query: "\0" }, signal);
      await channel.until(() => ![...working.values()].includes("Mapping workspace"), signal);
    },
    diagnosticGaps: () => [
      "solargraph does not check that methods and constants exist. Run the project's tests as well.",
    ],
  };
}
