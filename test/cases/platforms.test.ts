// Code for another platform, which a server skips.
import { expect, test } from "vitest";
import { project, renamed } from "../support/project.js";

test("Python: a method is followed and renamed in a branch for another platform", async () => {
  const files = {
    "pyproject.toml": "",
    "shop/__init__.py": "",
    "shop/a.py": "class Cart:\n    def «‸total»(self):\n        return 1\n",
    "shop/b.py": `import sys

from .a import Cart


class Other:
    def total(self):
        return 2


if sys.platform == "plan9":
    print(Cart().«total»(), Other().total())
`,
  };
  const own = project(files);
  await own.expectReferences();
  await own.lsp({ action: "rename", ...own.cursor, new_name: "amount", apply_edits: true });
  expect(own.snapshot()["shop/b.py"]).toBe(renamed(files["shop/b.py"], "amount"));
  expect(await own.lsp({ action: "diagnostics" })).toMatchObject({ count: 0, complete: true });
});

const PLAN9 = {
  "pyproject.toml": "",
  "a.py": `import sys

if sys.platform != "plan9":
    raise ImportError


class Term:
    def ‸«erase»(self): ...

    def reset(self):
        self.«erase»()
`,
  "b.py": "from a import Term\n\n\ndef clear(term: Term):\n    term.«erase»()\n",
  "c.py": "class Board:\n    def erase(self): ...\n\n\nBoard().erase()\n",
};

test("Python: what only another platform declares is found, from a use too, and renamed", async () => {
  const own = project(PLAN9);
  await own.expectReferences();
  await own.expectReferences({ file: "b.py", line: 5, character: 9 });
  await own.expectReferences({ symbol: "Term.erase" });
  await own.lsp({ action: "rename", ...own.cursor, new_name: "wipe", apply_edits: true });
  for (const [file, text] of Object.entries(PLAN9)) expect(own.read(file)).toBe(renamed(text, "wipe"));
});

test("Python: a rename onto a name in use is refused in code for another platform too", async () => {
  const own = project(PLAN9);
  await expect(
    own.lsp({ action: "rename", ...own.cursor, new_name: "reset", apply_edits: true }),
  ).rejects.toMatchObject({
    code: "verification_failed",
  });
});

test("Python: the references of what code that never runs declares are said to be unknown", async () => {
  const own = project({ ...PLAN9, "a.py": PLAN9["a.py"].replace("class Term", "raise ImportError\nclass Term") });
  expect(await own.lsp({ action: "references", ...own.cursor })).toMatchObject({ complete: false });
});

test.each([
  ["this platform's", "pyright", "", "‸"],
  ["the other's", "pyright", "‸", ""],
  ["this platform's", "ty", "", "‸"],
  ["the other's", "ty", "‸", ""],
])("Python: a function that each platform declares is one symbol, from %s, with %s", async (_, python, other, own) => {
  const files = {
    "pyproject.toml": "",
    "a.py": `import sys\n\nif sys.platform == "plan9":\n    def ${other}«beep»(): ...\nelse:\n    def ${own}«beep»(): ...\n`,
    "b.py": "from a import «beep»\n\n«beep»()\n",
  };
  const both = project(files, { servers: { python } });
  await both.expectReferences();
  await both.expectReferences({ symbol: "beep" });
  await both.lsp({ action: "rename", ...both.cursor, new_name: "ring", apply_edits: true });
  for (const [file, text] of Object.entries(files)) expect(both.read(file)).toBe(renamed(text, "ring"));
});
