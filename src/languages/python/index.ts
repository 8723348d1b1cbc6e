import path from "node:path";
import { anyOf, hashComments, quotedStrings, words } from "../common.js";
import type { Language } from "../types.js";
import { sitePackages } from "./environment.js";
import { pyrightServer } from "./pyright.js";

export const python: Language = {
  id: "python",
  title: "Python",
  aliases: ["py"],
  extensions: { ".py": "python", ".pyi": "python" },
  shebangs: [[/\bpython[\d.]*\b/, "python"]],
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
  servers: [pyrightServer],
  syntax: {
    keywords: words(`False None True and as assert async await break class continue def del elif else except finally
      for from global if import in is lambda nonlocal not or pass raise return try while with yield`),
    comment: hashComments,
    string: anyOf(/"""(?:\\[\s\S]|[^\\])*?"""/, /'''(?:\\[\s\S]|[^\\])*?'''/, quotedStrings),
    interpolated: (text, start, offset) =>
      /fr?$/i.test(text.slice(Math.max(0, start - 2), start)) && /\{[^}:!"']*$/.test(text.slice(start, offset)),
    linkage: /^[ \t]*(?:from\s+\S+\s+import\s*\([^)]*\)|(?:from\s+\S+\s+)?import\b(?:\\\r?\n|[^;\r\n])*)/,
    alias: /^\s+as\s+(\S+?)(?=[\s,);#]|$)/,
    // A keyword argument that `**kwargs` takes resolves to nothing.
    isLabel: (before, after) => /[(,]\s*$/.test(before) && /^\s*=(?!=)/.test(after),
    echo: /^\s*=\s*(?:\w+\.)?(?:TypeVar(?:Tuple)?|ParamSpec|NewType|NamedTuple|namedtuple|TypedDict|(?:Int|Str)?Enum)\(\s*["']/,
    decorator: /^@[\w.]+/,
    blankLines: 2,
  },
  outline: { heritage: /^(?:\[[^\]]*\])?\s*\(([^:]*)\)\s*:/, call: /^\s*\(/, callPrefix: /^\s*@[\w.]*$(?![\s\S])/m },
  modules: {
    namesOf: (_view, file) => {
      const { name, dir } = path.parse(file);
      // `from . import x` names no module, so whatever imports anything may depend on a package's own file.
      return name === "__init__" ? [path.basename(dir), "from"] : [name, path.basename(dir)];
    },
  },
};
