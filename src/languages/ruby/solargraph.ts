import path from "node:path";
import type { Client } from "../../client/client.js";
import type { Driver } from "../../client/types.js";
import { navigation } from "../common.js";
import { solargraph } from "../pins/solargraph.js";
import type { ServerSpec } from "../types.js";
import { syntaxErrors } from "./parse.js";

const options = { diagnostics: false, formatting: false, checkGemVersion: false };

export const solargraphServer: ServerSpec = {
  ...solargraph,
  command: "solargraph",
  args: ["stdio"],
  features: [...navigation, "typeDefinition", "documentHighlight", "calls"],
  // It formats with RuboCop, which loads the plugins that the project names.
  unusable: ["formatting"],
  alwaysRuns: "the project's gemspec and Gemfile, and the plugins that its configuration names",
  restartOn: ({ file, packages }) => packages ?? /^(Gemfile\.lock|\.solargraph\.yml)$/.test(path.basename(file)),
  driver,
  configure: () => ({ initializationOptions: options, settings: { solargraph: options } }),
};

function driver(client: Client): Driver {
  const { channel, launch } = client;
  let mapping: string | undefined;
  channel.on("window/workDoneProgress/create", ({ token }: { token: string }) => (mapping ??= token));
  return {
    // Mapping the workspace is the first work that it announces, and it announces none if it finds no file.
    async ready(signal) {
      if (!client.warm) await channel.request("workspace/symbol", { query: "\0" }, signal);
      await channel.until(() => mapping === undefined || client.finished.has(mapping), signal);
    },
    // Its own are RuboCop's. They carry no version, and stop for good when RuboCop fails once.
    async diagnostics(files, { view, signal }) {
      const sources = files.map((file) => view.read(file));
      return { found: await syntaxErrors(sources, launch.env, signal) };
    },
    unchecked: { cause: "Ruby files are checked for syntax only.", remedy: "Run the project's tests as well." },
  };
}
