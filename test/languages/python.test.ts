import { describe, expect, test } from "vitest";
import { shared, tryOut } from "./support.js";

describe("move_file", () => {
  const files = {
    "pyproject.toml": `[project]\nname = "shop"\n\n[project.scripts]\nshop = "shop.tax:rate"\n`,
    "src/shop/__init__.py": "from . import tax\nfrom .total import total\n",
    "src/shop/base.py": "BASE = 1\n",
    "src/shop/total.py": "def total():\n    return 0\n",
    "src/shop/tax.py": "from .base import BASE\r\n\r\n\r\ndef rate():\r\n    return BASE\r\n",
    "src/shop/web/__init__.py": "",
    "src/shop/web/page.py":
      "from .. import base, tax\nfrom ..tax import (\n    rate,  # Kept.\n)\n\nprint(base.BASE, tax.rate, rate)\n",
    "tests/test_tax.py": `import shop.tax
import shop.tax as t
from unittest import mock

from shop import total


def test():
    from shop import tax
    from shop.web import page

    with mock.patch("shop.tax.rate"):
        return shop.tax.rate(), t, tax, total(), page


test()
`,
  };
  const project = shared("pyright", files);
  const runs = async () => {
    const env = { PYTHONPATH: "src", PYTHONDONTWRITEBYTECODE: "1" };
    expect(await project().run("python3", ["tests/test_tax.py"], { env })).toMatchObject({ status: 0, stderr: "" });
  };
  const move = (file: string, to: string) => tryOut(project(), { action: "move_file", file, to }, runs);

  test("a module to another package and name, imported in every way", async () => {
    expect(await move("src/shop/tax.py", "src/shop/money/levy.py")).toEqual({
      status: "passed",
      warnings: [],
      files: {
        "pyproject.toml": '[project]\nname = "shop"\n\n[project.scripts]\nshop = "shop.money.levy:rate"\n',
        "src/shop/tax.py": null,
        "src/shop/money/__init__.py": "",
        "src/shop/money/levy.py": files["src/shop/tax.py"].replace(".base", "..base"),
        "src/shop/__init__.py": "from .money import levy as tax\nfrom .total import total\n",
        "src/shop/web/page.py":
          "from .. import base\nfrom ..money import levy\nfrom ..money.levy import (\n    rate,  # Kept.\n)\n\nprint(base.BASE, levy.rate, rate)\n",
        "tests/test_tax.py": files["tests/test_tax.py"]
          .replaceAll("shop.tax", "shop.money.levy")
          .replace("shop import tax", "shop.money import levy as tax"),
      },
    });
  });

  test("a module whose name its package also gives to a function", async () => {
    expect((await move("src/shop/total.py", "src/shop/sums.py")).files).toEqual({
      "src/shop/total.py": null,
      "src/shop/sums.py": files["src/shop/total.py"],
      "src/shop/__init__.py": "from . import tax\nfrom .sums import total\n",
    });
  });

  test("a package out of its parent", async () => {
    expect((await move("src/shop/web", "src/pages")).files).toEqual({
      "src/shop/web/__init__.py": null,
      "src/shop/web/page.py": null,
      "src/pages/__init__.py": "",
      "src/pages/page.py": files["src/shop/web/page.py"].replace("..tax", "shop.tax").replace("..", "shop"),
      "tests/test_tax.py": files["tests/test_tax.py"].replace("shop.web", "pages"),
    });
  });

  test("a module into a package of its name", async () => {
    expect((await move("src/shop/tax.py", "src/shop/tax/__init__.py")).files).toEqual({
      "src/shop/tax.py": null,
      "src/shop/tax/__init__.py": files["src/shop/tax.py"].replace(".base", "..base"),
    });
  });

  test("a path that no import can name is refused", async () => {
    await expect(move("src/shop/tax.py", "src/shop/sales-tax.py")).rejects.toMatchObject({
      code: "unsupported_action",
    });
  });
});

describe("imports", () => {
  const project = shared("pyright", {
    "pyproject.toml": "",
    "shop/__init__.py": "",
    "shop/cart.py": "import numpy as np  # type: ignore\n\n\nclass Cart: ...\n\n\ndef empty(): ...\n",
  });
  const tidy = async (action: "organize_imports" | "add_missing_imports", text: string) => {
    project().write({ "shop/main.py": text });
    const { files, warnings } = await tryOut(project(), { action, file: "shop/main.py", verify: false });
    return { text: files["shop/main.py"], warnings };
  };

  test("organize_imports sorts, merges and drops, and leaves alone what has a comment or is in a block", async () => {
    const rest = `import readline  # noqa\n\ntry:\n    import yaml\nexcept ImportError:\n    pass\n\n__all__ = ["empty"]\nx: "List[Any]" = [sys.argv, Cart, requests, sys.os]\n`;
    const given = `"""Docs."""\nfrom __future__ import annotations\nfrom .cart import empty\nimport sys, os\nfrom typing import List\nimport requests\nfrom shop.cart import Cart\nfrom typing import Dict, Any\n`;
    const sorted = `"""Docs."""\nfrom __future__ import annotations\n\nimport sys\nfrom typing import Any, List\n\nimport requests\n\nfrom shop.cart import Cart\n\nfrom .cart import empty\n`;
    expect((await tidy("organize_imports", given + rest)).text).toBe(sorted + rest);
  });

  test("add_missing_imports takes a name from the project's habits, its modules and the standard library", async () => {
    const body = "def f(p: Path):\n    return np.pi, Cart(), empty(), os.sep, unheard_of\n";
    expect(await tidy("add_missing_imports", `"""Docs."""\n\n${body}`)).toEqual({
      text: `"""Docs."""\n\nimport os\nfrom pathlib import Path\n\nimport numpy as np\n\nfrom shop.cart import Cart, empty\n\n\n${body}`,
      warnings: ["`unheard_of` is undefined, and neither the project nor the usual standard modules have it."],
    });
  });
});
