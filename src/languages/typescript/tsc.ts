import { existsSync, readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { ancestors } from "../../base/paths.js";
import { probe } from "../../installers/index.js";
import type { Executable } from "../../installers/types.js";
import { navigation } from "../common.js";
import type { Project, ServerSpec } from "../types.js";

export const tscServer: ServerSpec = {
  name: "tsc",
  command: "tsc",
  args: ["--lsp", "--stdio"],
  install: [],
  manual: { any: "npm install --save-dev typescript@7" },
  identity: /^typescript(-go)?$/,
  features: [
    ...navigation,
    "typeDefinition",
    "implementation",
    "documentHighlight",
    "calls",
    "formatting",
    "codeAction",
    "organizeImports",
    "addMissingImports",
  ],
  drafts: "edits and new files",
  servesAnyRoot: true,
  restartOn: ({ packages }) => packages === true,
  configure: () => ({ settings: { "js/ts": { tsserver: { automaticTypeAcquisition: { enabled: false } } } } }),
  async locate(project, onPath) {
    const own = project.untrusted ? [] : PACKAGES.flatMap((name) => nativeBinary(project.root, name, "the project"));
    const found: Executable[] = [...own];
    for (const executable of own.length > 0 ? [] : [...onPath("tsgo"), ...onPath("tsc")]) {
      if ((await majorVersion(executable, project)) >= 7) found.push(executable);
    }
    return [...found, ...nativeBinary(path.dirname(fileURLToPath(import.meta.url)), "typescript", "bundled")];
  },
  async vet(executable, project) {
    if (path.parse(executable.command).name !== "tsc") return undefined;
    const major = await majorVersion(executable, project);
    return major < 7 ? `it is TypeScript ${major}, and only 7 and later have a language server` : undefined;
  },
};

const PACKAGES = ["typescript", "@typescript/native-preview"];

/** The platform's binary behind a package of TypeScript 7 or later. Its Node wrapper would only add a process. */
function nativeBinary(from: string, name: string, origin: string): Executable[] {
  const manifest = [...ancestors(from)]
    .map((directory) => path.join(directory, "node_modules", name, "package.json"))
    .find((file) => existsSync(file));
  if (!manifest || majorOf(manifest) < 7) return [];
  const platformPackage = `@typescript/${path.basename(name)}-${process.platform}-${process.arch}`;
  const binary = `${name === "typescript" ? "tsc" : "tsgo"}${process.platform === "win32" ? ".exe" : ""}`;
  const directories = createRequire(realpathSync(manifest)).resolve.paths(platformPackage) ?? [];
  const command = directories.map((each) => path.join(each, platformPackage, "lib", binary)).find(existsSync);
  return command ? [{ command, args: [], origin }] : [];
}

async function majorVersion(executable: Executable, { env }: Project): Promise<number> {
  const manifest = path.join(realpathSync(executable.command), "../../package.json");
  if (existsSync(manifest) && /"name"\s*:\s*"typescript"/.test(readFileSync(manifest, "utf8")))
    return majorOf(manifest);
  const result = await probe(executable, ["--version"], { env });
  return result.ok ? Number.parseInt(result.version ?? "", 10) : Number.NaN;
}

function majorOf(manifest: string): number {
  return Number(/"version"\s*:\s*"(\d+)/.exec(readFileSync(manifest, "utf8"))?.[1] ?? 0);
}
