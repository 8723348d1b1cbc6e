import { writeFileSync } from "node:fs";
import path from "node:path";
import type { Client } from "../../client/client.js";
import type { Driver } from "../../client/types.js";
import type { Executable } from "../../installers/types.js";
import { View, type Overlay } from "../../workspace/view.js";
import { svelteServer } from "../pins/svelteserver.js";
import type { Language, Start } from "../types.js";
import { component, componentFeatures, frameworkGaps, reshapesProject, scriptOutline, syntaxOf } from "./common.js";

export const svelte: Language = {
  ...component,
  id: "svelte",
  title: "Svelte",
  extensions: { ".svelte": "svelte" },
  syntax: syntaxOf("svelte"),
  servers: [
    {
      ...svelteServer,
      command: "svelteserver",
      args: ["--stdio"],
      features: componentFeatures,
      locate: () => [],
      restartOn: reshapesProject,
      driver,
      configure: (start) => ({
        executable: withoutWrites(start),
        initializationOptions: { isTrusted: !start.untrusted },
        gaps: start.untrusted
          ? [{ kind: "project", places: [start.root], ...UNTRUSTED }]
          : frameworkGaps(start, "svelte"),
      }),
    },
  ],
};

/** What imports a component sees a change to it a second late, unless the server is asked about that component. */
function driver(client: Client): Driver {
  const { channel, documents, launch } = client;
  let shown: Overlay = new Map();
  const refresh = async (files: Iterable<string>, view: View, signal: AbortSignal) => {
    for (const file of launch.mirror ? [] : files) {
      const source = launch.languageId(file) && (shown.get(file) ?? view.find(file));
      if (!source) continue;
      documents.open(source);
      const position = { line: 0, character: 0 };
      await channel.request("textDocument/definition", { textDocument: { uri: client.uri(file) }, position }, signal);
    }
  };
  return {
    async changed(events, signal) {
      const files = events.map(({ file }) => file);
      await refresh(files, View.of(launch.workspace), signal);
    },
    async prepare(view, file, signal) {
      if (file !== undefined) return;
      const files = new Set([...shown.keys(), ...view.overlay.keys()]);
      shown = view.overlay;
      await refresh(files, view, signal);
    },
    requests: scriptOutline,
  };
}

const UNTRUSTED = {
  remedy: "If you trust it, repeat the call without `--untrusted`.",
  cause:
    "The project is untrusted, so its svelte.config.js and its own Svelte compiler were not loaded, and newer syntax may be misread.",
};

/** The server copies its type shims into the project's node_modules, unless it seems to find them there already. */
const SHIMS_IN_PLACE = String.raw`
const load = require("node:module").createRequire(process.argv[1]);
const { sys } = load("typescript");
const shims = require("node:path").dirname(load.resolve("svelte2tsx"));
for (const name of ["readFile", "fileExists"]) {
  const real = sys[name];
  sys[name] = (file, ...rest) => real(file.replace(/^.*\.svelte2tsx-language-server-files/, () => shims), ...rest);
}
`;

function withoutWrites({ executable, scratch }: Start): Executable {
  if (!executable.prefix) return executable;
  const preload = path.join(scratch, "shims-in-place.cjs");
  writeFileSync(preload, SHIMS_IN_PLACE);
  return { ...executable, args: ["--require", preload, ...executable.args] };
}
