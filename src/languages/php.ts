import type { LogMessageParams } from "vscode-languageserver-protocol";
import { limits } from "../base/limits.js";
import type { Client } from "../client/client.js";
import { diagnoseEach } from "../client/diagnostics.js";
import type { Driver } from "../client/types.js";
import { basics, grammar, words } from "./common.js";
import { roundTrip } from "./drivers.js";
import { intelephense } from "./pins/intelephense.js";
import type { Language } from "./types.js";

export const php: Language = {
  id: "php",
  title: "PHP",
  extensions: { ".php": "php" },
  shebangs: [[/[/\s]php[\d.]*(\s|$)/, "php"]],
  rootMarkers: [[{ name: "composer.json", outermost: true }]],
  servers: [
    {
      ...intelephense,
      command: "intelephense",
      args: ["--stdio"],
      licence: "see https://intelephense.com/eula",
      features: [...basics, "references", "documentHighlight", "calls", "formatting"],
      // With this, its first sign of indexing comes only after the work has begun.
      clientCapabilities: { window: { workDoneProgress: false } },
      driver,
      configure: ({ cache, scratch }) => ({
        initializationOptions: { storagePath: scratch, globalStoragePath: cache },
        settings: {
          intelephense: {
            telemetry: { enabled: false },
            files: { maxSize: limits.sourceBytes },
            diagnostics: { run: "onType" },
          },
        },
      }),
    },
  ],
  checking: { tags: "php-tags" },
  syntax: {
    grammar: grammar("php"),
    keywords: words(`abstract and array as break case catch class clone const continue declare default do echo else
      elseif extends final finally fn for foreach function global if implements include instanceof interface match
      namespace new or print private protected public readonly require return static switch throw trait try use var
      while xor yield`),
  },
  symbols: { pathOf: (name) => [name.replace(/^\$/, "")], listsSupertypes: true, bindsLate: true },
};

function driver(client: Client): Driver {
  let indexed = false;
  let rounds = 0;
  // It logs this soon after it has read of a change, mostly before it has answered two more requests.
  client.channel.on("window/logMessage", ({ message }: LogMessageParams) => {
    if (!message.startsWith("Indexer: Starting")) return;
    indexed = false;
    rounds += 1;
  });
  client.channel.on("indexingEnded", () => (indexed = true));
  const ready = (signal: AbortSignal) => client.channel.until(() => indexed, signal);
  return {
    changed: (_events, signal) => roundTrip(client, signal).then(() => roundTrip(client, signal)),
    ready,
    async diagnostics(files, { pushed, signal }) {
      // While it indexes, it calls every file clean.
      for (;;) {
        await ready(signal);
        const round = rounds;
        // Its verdicts have no version, so those on texts that it was shown earlier must be in first.
        await roundTrip(client, signal);
        const diagnosed = await diagnoseEach(files, pushed, 8);
        if (round === rounds) return diagnosed;
      }
    },
  };
}
