// Declarations that must share a name, though their server takes them for strangers.
import { expect, test } from "vitest";
import { project, renamed, TSCONFIG } from "../support/project.js";

const PYTHON = { "pyproject.toml": "" };
const GO = { "go.mod": "module example.com/sample\n\ngo 1.21\n" };

const FAMILY = {
  ...PYTHON,
  "a.py": "class A:\n    def «greet»(self): ...\n\nclass Other:\n    def greet(self): ...\n",
  "b.py": "from a import A\n\nclass M(A): ...\n\nclass B(M):\n    def «greet»(self):\n        super().«greet»()\n",
  "c.py": "import a\n\nclass C(a.A):\n    def «greet»(self): ...\n\nC().«greet»()\na.Other().greet()\n",
};

test.each<[string, string, Record<string, string>]>([
  ["a Python method and its overrides", "A.greet", FAMILY],
  ["a Python override, its base and its siblings", "B.greet", FAMILY],
  [
    "a Python module and its stub",
    "greet",
    {
      ...PYTHON,
      "a.py": "def «greet»(x):\n    return x\n«greet»(1)\n",
      "a.pyi": "def «greet»(x: int) -> int: ...\n",
      "b.py": "from a import «greet»\n«greet»(1)\n",
    },
  ],
  [
    "a Python slot and its attribute",
    "greet",
    {
      ...PYTHON,
      "a.py":
        'class A:\n    __slots__ = ("«greet»",)\n    def __init__(self):\n        self.«greet» = 1\nA().«greet»\n',
    },
  ],
  [
    "a JavaScript module and its declaration file",
    "greet",
    {
      "tsconfig.json": TSCONFIG,
      "a.js": "export function «greet»() {}\n«greet»();\n",
      "a.d.ts": "export function «greet»(): void;\n",
      "b.ts": 'import { «greet» } from "./a";\n«greet»();\n',
    },
  ],
  [
    "the variants of a Go function for two platforms",
    "greet",
    {
      ...GO,
      "a_linux.go": "package m\n\nfunc «greet»() {}\n",
      "a_windows.go": "package m\n\nfunc «greet»() {}\n\nfunc W() { «greet»() }\n",
      "b.go": "package m\n\nfunc B() { «greet»() }\n",
    },
  ],
  [
    "a Go type and the field that embeds it",
    "Greet",
    { ...GO, "a.go": "package m\n\ntype «Greet» struct{}\n\ntype B struct{ «Greet» }\n\nvar _ = B{}.«Greet»\n" },
  ],
])("%s are one symbol", async (_title, symbol, files) => {
  const own = project(files);
  await own.expectReferences({ symbol });
  await own.lsp({ action: "rename", symbol, new_name: "Hail", apply_edits: true });
  expect(own.snapshot()).toEqual(
    Object.fromEntries(Object.entries(files).map(([file, text]) => [file, renamed(text, "Hail")])),
  );
});

test("the override of a library's method keeps its name", async () => {
  const { lsp } = project({
    ...PYTHON,
    "a.py": "import threading\nclass T(threading.Thread):\n    def run(self): ...\n",
  });
  await expect(lsp({ action: "rename", symbol: "T.run", new_name: "go", apply_edits: true })).rejects.toMatchObject({
    code: "verification_failed",
    message: expect.stringContaining("`run` overrides Thread.run"),
  });
});

test("an override can be deleted while its base serves the callers, and the last of them cannot", async () => {
  const own = project({
    "tsconfig.json": TSCONFIG,
    "a.ts": "export class A {\n  greet() {}\n}\nexport class B extends A {\n  greet() {}\n}\nnew B().greet();\n",
  });
  await own.lsp({ action: "delete_symbol", symbol: "B.greet", apply_edits: true });
  expect(own.read("a.ts")).toBe("export class A {\n  greet() {}\n}\nexport class B extends A {\n}\nnew B().greet();\n");
  await expect(own.lsp({ action: "delete_symbol", symbol: "A.greet", apply_edits: true })).rejects.toMatchObject({
    code: "verification_failed",
  });
});

test("TypeScript: a rename takes the other members of a union along", async () => {
  const types = "export type Cart = { ‸«total»: 1; size: 1 };\nexport type Order = { «total»: 2; id: 2 };\n";
  const use = 'import type { Cart, Order } from "./a";\nexport const sum = (each: Cart | Order) => each.«total»;\n';
  const own = project({ "tsconfig.json": TSCONFIG, "a.ts": types, "b.ts": use });
  const rename = { action: "rename", new_name: "net", apply_edits: true } as const;
  await own.lsp({ ...rename, ...own.cursor });
  expect([own.read("a.ts"), own.read("b.ts")]).toEqual([renamed(types, "net"), renamed(use, "net")]);
});
