// Bundles the package into dist/, and emits its type declarations beside it.
import { execFileSync } from "node:child_process";
import { chmodSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { notices } from "./notices.js";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
rmSync("dist", { recursive: true, force: true });

// Loading hundreds of small modules would cost more than a warm answer does, so dependencies are bundled too. The
// output is flat, because files find one another, and the declarations, by their names.
const { metafile } = await build({
  metafile: true,
  entryPoints: {
    index: "src/index.ts",
    cli: "src/cli/main.ts",
    daemon: "src/daemon/main.ts",
    "sandbox-worker": "src/sandbox/worker.ts",
  },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  // These two bring files that are not JavaScript.
  external: ["typescript", "quickjs-wasi"],
  // The UMD build of this one hides its imports from a bundler.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  banner: {
    js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
  },
  logLevel: "warning",
});
chmodSync("dist/cli.js", 0o755);
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", notices(metafile));

const compiler = path.join(createRequire(import.meta.url).resolve("typescript/package.json"), "../bin/tsc");
execFileSync(process.execPath, [compiler, "-p", "tsconfig.build.json"], { stdio: "inherit" });
