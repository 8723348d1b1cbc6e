import { createRequire } from "node:module";
import path from "node:path";
import { realPath } from "../../base/paths.js";
import { diagnoseEach } from "../../client/diagnostics.js";
import type { Driver } from "../../client/types.js";
import { vueLanguageServer } from "../pins/vue-language-server.js";
import type { Language } from "../types.js";
import { component, componentFeatures, frameworkGaps, reshapesProject, scriptOutline, syntaxOf } from "./common.js";

export const vue: Language = {
  ...component,
  id: "vue",
  title: "Vue",
  extensions: { ".vue": "vue" },
  syntax: syntaxOf("vue"),
  servers: [
    {
      ...vueLanguageServer,
      command: "vue-language-server",
      args: ["--stdio"],
      features: componentFeatures,
      alwaysRuns: "the compiler plug-ins that a tsconfig.json names",
      // One on PATH is likely to be version 3, which waits for an editor to relay its questions to tsserver.
      locate: () => [],
      restartOn: reshapesProject,
      driver,
      configure(start) {
        const script = start.executable.args[0] ?? start.executable.command;
        const tsdk = path.dirname(createRequire(realPath(script)).resolve("typescript"));
        return {
          initializationOptions: { typescript: { tsdk, disableAutoImportCache: true }, vue: { hybridMode: false } },
          gaps: frameworkGaps(start, "vue"),
        };
      },
    },
  ],
};

function driver(): Driver {
  return {
    requests: scriptOutline,
    // It pushes a file's diagnostics in parts, with no sign of the last. It answers a pull without advertising that.
    diagnostics: (files, { pull }) => diagnoseEach(files, pull, 1),
  };
}
