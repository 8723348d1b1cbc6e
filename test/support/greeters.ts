import { TSCONFIG, type Files } from "./project.js";

/** The smallest project of a language: `a` defines greet, and `b` calls it. */
export interface Greeter {
  language: string;
  name: string;
  a: string;
  b: string;
  files: Record<string, string>;
  comment: string;
  /** Another caller, in directories that do not exist yet. */
  nested: Files;
  /** A text for `a` that is right in itself, and breaks `b`. */
  breaking: string;
}

export const greeters: Greeter[] = [
  {
    language: "typescript",
    name: "greet",
    a: "a.ts",
    b: "b.ts",
    files: {
      "tsconfig.json": TSCONFIG,
      "a.ts": "export function «‸greet»(who: string) {\n  return who;\n}\n",
      "b.ts": 'import { «greet» } from "./a";\nexport const said = ["x", «greet»("you")];\n',
    },
    comment: "//",
    nested: { "deep/er/c.ts": 'import { «greet» } from "../../a";\n«greet»("c");\n' },
    breaking: "export function greet() {\n  return 1;\n}\n",
  },
  {
    language: "python",
    name: "greet",
    a: "a.py",
    b: "b.py",
    files: {
      "pyproject.toml": '[project]\nname = "sample"\n',
      "a.py": "def «‸greet»(who: str):\n    return who\n",
      "b.py": 'from a import «greet»\nsaid = ["x", «greet»("you")]\n',
    },
    comment: "#",
    nested: { "deep/er/c.py": 'from a import «greet»\n«greet»("c")\n' },
    breaking: "def greet():\n    return 1\n",
  },
  {
    language: "go",
    name: "Greet",
    a: "a/a.go",
    b: "b/b.go",
    files: {
      "go.mod": "module example.com/sample\n\ngo 1.21\n",
      "a/a.go": "package a\n\nfunc «‸Greet»(who string) string {\n\treturn who\n}\n",
      "b/b.go": 'package b\n\nimport "example.com/sample/a"\n\nvar Said = []string{"x", a.«Greet»("you")}\n',
    },
    comment: "//",
    nested: { "deep/er/c.go": 'package er\n\nimport "example.com/sample/a"\n\nvar C = a.«Greet»("c")\n' },
    breaking: 'package a\n\nfunc Greet() string {\n\treturn ""\n}\n',
  },
];

export const [typescript, python, go] = greeters as [Greeter, Greeter, Greeter];
