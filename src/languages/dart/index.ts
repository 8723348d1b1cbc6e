import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { ignoreRefusal } from "../../client/channel.js";
import type { Client } from "../../client/client.js";
import type { Driver } from "../../client/types.js";
import type { View } from "../../workspace/view.js";
import { semantics } from "../common.js";
import { DART_VERSION, dartSdk } from "../pins/dart.js";
import type { Language, Start } from "../types.js";
import { updateImports } from "./directives.js";
import { syntax } from "./syntax.js";
import { declareAlike, namedParameters } from "./variants.js";

const ARGS = ["language-server", "--protocol=lsp", "--client-id=polylsp"];
const SETTINGS = /^(pubspec\.yaml|analysis_options\.yaml|package_config\.json)$/;

export const dart: Language = {
  id: "dart",
  title: "Dart",
  aliases: ["flutter"],
  extensions: { ".dart": "dart" },
  rootMarkers: [["pubspec.yaml"]],
  environment: /^(PUB_CACHE|FLUTTER_ROOT)$/,
  servers: [
    {
      ...dartSdk,
      command: "dart",
      args: ARGS,
      features: [...semantics, "typeHierarchy", "organizeImports", "addMissingImports", "moveFile", "extract"],
      alwaysRuns: "the analyzer plug-ins that analysis_options.yaml names",
      // Without this it tells when it is analysing at once, and not after a request of its own.
      clientCapabilities: { window: { workDoneProgress: false } },
      // It watches the disk by itself, and declines requests for a moment when it notices that a file came or went.
      restartOn: ({ file, type }) =>
        SETTINGS.test(path.basename(file)) || (type !== "changed" && file.endsWith(".dart")),
      editCommands: /^(dart\.)?(edit\.(organizeImports|sortMembers|fixAll)|refactor\.perform)$/,
      configure: (start) => ({
        args: [...ARGS, `--cache=${start.cache}`, ...sdkArguments(start)],
        settings: { dart: { showTodos: false } },
      }),
      driver,
    },
  ],
  syntax,
  symbols: { declareAlike },
  modules: { reads: /\banalysis_options\.yaml$/ },
  refactorings: {
    conventions: [namedParameters],
    updateImports: async ({ view }, _requested, moves) => updateImports(view, moves),
    importFix: /^Import library '[^']*'$/,
    reshaping: { extracts: { function: [/^Extract Method$/], variable: [/^Extract Local Variable$/] } },
  },
};

/** conda-forge's build lacks the file that holds the SDK's version, without which the server does not start. */
function sdkArguments({ executable: { prefix }, scratch }: Start): string[] {
  if (!prefix || !existsSync(path.join(prefix, "conda-meta"))) return [];
  const sdk = path.join(scratch, "sdk");
  mkdirSync(sdk);
  symlinkSync(path.join(prefix, "lib"), path.join(sdk, "lib"), "junction");
  writeFileSync(path.join(sdk, "version"), DART_VERSION);
  return [`--dart-sdk=${sdk}`];
}

function driver(client: Client): Driver {
  const { channel, documents, launch, published } = client;
  let isAnalysing = false;
  channel.on("$/analyzerStatus", (status: { isAnalyzing: boolean }) => (isAnalysing = status.isAnalyzing));
  const stale = new Set<string>();
  /** Resolves once it has analysed what it was last told. Before that, some of its answers are silently empty. */
  let settled: Promise<void> | undefined;
  const settle = async (view: View, file: string, signal: AbortSignal) => {
    for (const each of [...stale, file]) if (view.find(each)) documents.open(view.read(each));
    stale.clear();
    // By the time that it has resolved a file, it has said whether it is analysing.
    const params = { textDocument: { uri: client.uri(file) }, position: { line: 0, character: 0 } };
    await channel.request("textDocument/hover", params, signal).catch(ignoreRefusal);
    await channel.until(() => !isAnalysing, signal);
  };
  return {
    // It notices a change late. A draft's server is not started anew when a file comes or goes.
    async changed(events, signal) {
      settled = undefined;
      if (launch.mirror) await channel.request("dart/reanalyze", undefined, signal);
      else for (const { file } of events) if (launch.languageId(file)) stale.add(file);
    },
    async prepare(view, file, signal) {
      if (file === undefined) settled = undefined;
      else await (settled ??= settle(view, file, signal));
    },
    // It is silent about a clean file.
    async diagnostics(files, { prepare, signal }) {
      for (const file of files.slice(0, 1)) await prepare(file);
      await channel.until(() => !isAnalysing, signal);
      return { found: new Map(files.map((file) => [file, published.get(file)?.diagnostics ?? []])) };
    },
  };
}
