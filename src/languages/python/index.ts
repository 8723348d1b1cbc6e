import path from "node:path";
import { tomlOf, valueAt } from "../common.js";
import type { Language } from "../types.js";
import { withAllBranches } from "./branches.js";
import { checking } from "./checking.js";
import { conventions } from "./conventions/index.js";
import { sitePackages } from "./environment.js";
import { addMissingImports } from "./missing.js";
import { mayMean, moduleOf } from "./modules.js";
import { updateImports } from "./move.js";
import { keepsImport, organizeImports } from "./organize.js";
import { importsWithPassing } from "./passing.js";
import { proofs } from "./proofs.js";
import { basedpyrightServer, pyrightServer } from "./pyright.js";
import { reshaping } from "./reshaping.js";
import { ruffServer } from "./ruff.js";
import { signatures } from "./signatures.js";
import { syntax } from "./syntax.js";
import { tyServer } from "./ty.js";
import { usage } from "./usage.js";
import { variants } from "./variants.js";

export const python: Language = {
  id: "python",
  title: "Python",
  aliases: ["py"],
  extensions: { ".py": "python", ".pyi": "python" },
  shebangs: [[/\bpython[\d.]*\b/, "python"]],
  rootMarkers: [
    [{ name: "pyproject.toml", claims: (text) => valueAt(tomlOf(text), "tool", "uv", "workspace") !== undefined }],
    ["pyrightconfig.json", "pyproject.toml", "setup.py", "setup.cfg"],
    ["requirements.txt", "Pipfile"],
  ],
  environment: /^(VIRTUAL_ENV|CONDA_PREFIX|PYTHON|PYENV_)/,
  packageListings: (directory, names) => {
    if (["__pycache__", ".mypy_cache", ".tox"].includes(path.basename(directory))) return [];
    return names.includes("pyvenv.cfg") || names.includes("conda-meta") ? sitePackages(directory) : undefined;
  },
  servers: [pyrightServer, basedpyrightServer, tyServer],
  companions: [ruffServer],
  syntax,
  symbols: {
    listsSupertypes: true,
    overrides: /^(?!__)/,
    rebinds: true,
    declareAlike: (_view, one, other) => `${one}i` === other || `${other}i` === one,
    variants,
    checksStrings: true,
    withAllBranches,
  },
  modules: {
    namesOf: (_view, file) => [moduleOf(file)],
    importsOf: importsWithPassing,
    mayMean,
    declaresGlobals: ({ source }) => path.basename(source.file) === "__builtins__.pyi",
    foreignImporters: [".pyx", ".pxd"],
  },
  checking,
  usage,
  refactorings: {
    conventions,
    signatures,
    reshaping,
    proofs,
    keepsImport,
    updateImports,
    moveSymbols: async (...args) => (await import("./move-symbol/move.js")).moveSymbols(...args),
    organizeImports,
    addMissingImports,
  },
};
