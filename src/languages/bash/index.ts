import { navigation } from "../common.js";
import { bashLanguageServer } from "../pins/bash-language-server.js";
import type { Language } from "../types.js";
import { driver } from "./driver.js";
import { disguise, sourcingGaps } from "./sourcing.js";
import { syntax } from "./syntax.js";

export const bash: Language = {
  id: "bash",
  title: "Bash",
  aliases: ["sh", "shell"],
  extensions: { ".sh": "shellscript", ".bash": "shellscript" },
  fileNames: [[/^\.bash(rc|_profile|_aliases|_logout)$/, "shellscript"]],
  shebangs: [[/[/\s!](ba|da)?sh(\s|$)/, "shellscript"]],
  auxiliary: true,
  rootMarkers: [],
  servers: [
    {
      ...bashLanguageServer,
      command: "bash-language-server",
      args: ["start"],
      features: [...navigation, "documentHighlight", "moveFile"],
      // Both rest on programs that most machines lack, and the server then answers as though there were nothing to do.
      unusable: ["formatting", "codeAction"],
      // A `source` line is resolved on the disk when its script is read, and a deleted script is never forgotten.
      restartOn: ({ file, type }) => type !== "changed" && /(\.(ba)?sh|[\\/]\.?[^.\\/]+)$/.test(file),
      // Older versions complete an option by running the script's command, or make, in the project.
      locate: ({ untrusted }, onPath) => (untrusted ? [] : onPath("bash-language-server")),
      driver,
      disguise,
      configure: ({ env }) => ({
        // It will not start without a PATH.
        env: env.PATH ? undefined : { PATH: "/usr/bin:/bin" },
        settings: { bashIde: { backgroundAnalysisMaxFiles: 0, shellcheckPath: "" } },
      }),
    },
  ],
  syntax,
  symbols: { bindsLate: true },
  refactorings: { updateImports: async ({ view }, _requested, moves) => ({ view, gaps: sourcingGaps(view, moves) }) },
};
