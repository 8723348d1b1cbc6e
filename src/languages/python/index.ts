import path from "node:path";
import type { Language } from "../types.js";
import { withAllBranches } from "./branches.js";
import { sitePackages } from "./environment.js";
import { addMissingImports } from "./missing.js";
import { updateImports } from "./move.js";
import { organizeImports } from "./organize.js";
import { basedpyrightServer, pyrightServer } from "./pyright.js";
import { syntax } from "./syntax.js";
import { tyServer } from "./ty.js";

export const python: Language = {
  id: "python",
  title: "Python",
  aliases: ["py"],
  extensions: { ".py": "python", ".pyi": "python" },
  shebangs: [[/\bpython[\d.]*\b/, "python"]],
  checksStrings: true,
  withAllBranches,
  rootMarkers: [
    [{ name: "pyproject.toml", containing: /^\[tool\.uv\.workspace\]/m }],
    ["pyrightconfig.json", "pyproject.toml", "setup.py", "setup.cfg"],
    ["requirements.txt", "Pipfile"],
  ],
  environment: /^(VIRTUAL_ENV|CONDA_PREFIX|PYTHON|PYENV_)/,
  packageListings: (directory, names) => {
    if (["__pycache__", ".mypy_cache", ".tox"].includes(path.basename(directory))) return [];
    return names.includes("pyvenv.cfg") || names.includes("conda-meta") ? sitePackages(directory) : undefined;
  },
  servers: [pyrightServer, basedpyrightServer, tyServer],
  syntax,
  outline: {
    overrides: /^(?!__)/,
    rebinds: true,
    heritage: /^(?:\[[^\]]*\])?\s*\(([^:]*)\)\s*:/,
    call: /^\s*\(/,
    callPrefix: /^\s*@[\w.]*$(?![\s\S])/m,
  },
  refactorings: { updateImports, organizeImports, addMissingImports },
  modules: {
    areTwins: (_view, one, other) => `${one}i` === other || `${other}i` === one,
    namesOf: (_view, file) => {
      const { name, dir } = path.parse(file);
      // `from . import x` names no module, so whatever imports anything may depend on a package's own file.
      return name === "__init__" ? [path.basename(dir), "from"] : [name, path.basename(dir)];
    },
  },
};
