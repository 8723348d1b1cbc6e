import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { go, greeters, python, typescript } from "../support/greeters.js";
import { project, renamed, TSCONFIG, type Project } from "../support/project.js";

async function errorsIn(own: Project, file: string): Promise<number> {
  const answer = await own.lsp({ action: "diagnostics", file });
  expect(answer.complete).toBe(true);
  return answer.diagnostics.filter(({ severity }) => severity === "error").length;
}

describe.each(greeters)("$language", ({ files, a, b, name, comment, nested, breaking }) => {
  test("a rename right after lines were inserted edits the right places", async () => {
    const own = project(files);
    await own.expectReferences({ symbol: name, file: b });
    const longer = `${comment} new\n`.repeat(5) + files[b]!;
    own.write({ [b]: longer });
    await own.lsp({ action: "rename", symbol: name, file: a, new_name: "Hail", apply_edits: true });
    expect(own.read(b)).toBe(renamed(longer, "Hail"));
  });

  test("references follow callers that are created, moved and deleted", async () => {
    const own = project(files);
    await own.expectReferences();
    own.write(nested);
    await own.expectReferences();
    fs.renameSync(own.path("deep"), own.path("gone"));
    const moved = await own.lsp({ action: "references", ...own.cursor });
    expect(own.places(moved.references)).toEqual(own.marked.map((place) => place.replace("deep", "gone")).sort());
    fs.renameSync(own.path("gone"), own.path("deep"));
    for (const file of [b, ...Object.keys(nested)]) own.remove(file);
    await own.expectReferences();
  });

  test("references follow a switch of branch", async () => {
    const own = project(files);
    const git = async (...args: string[]) =>
      expect(
        (await own.run("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args])).status,
      ).toBe(0);
    const commit = () => git("add", "-A").then(() => git("commit", "-m", "all"));
    await git("init", "-b", "main");
    await commit();
    const before = own.marked;
    await git("switch", "-c", "more");
    own.write(nested);
    await commit();
    await own.expectReferences();
    await git("switch", "main");
    expect(own.places((await own.lsp({ action: "references", ...own.cursor })).references)).toEqual(before);
  });

  test("a file's errors come and go with edits to the file it imports, with no pause", async () => {
    const own = project(files);
    const seen = [];
    for (let round = 0; round < 4; round++) {
      own.write({ [a]: breaking });
      seen.push(await errorsIn(own, b));
      own.write({ [a]: files[a]! });
      seen.push(await errorsIn(own, b));
    }
    expect(seen).toEqual([1, 0, 1, 0, 1, 0, 1, 0]);
  });

  test("a rewrite with the same size and the same mtime is noticed", async () => {
    const own = project(files);
    fs.utimesSync(own.path(b), 1000, 1000);
    await own.expectReferences();
    own.write({ [b]: files[b]!.replace(`"x", `, "").replace('("you")', '("you"), "x"') });
    fs.utimesSync(own.path(b), 1000, 1000);
    await own.expectReferences();
  });
});

test("a change at the end of a burst of 20,000 writes is noticed", async () => {
  const own = project(typescript.files);
  await own.expectReferences();
  for (let index = 0; index < 20_000; index++) fs.writeFileSync(own.path(`noise${index % 50}.txt`), String(index));
  own.write({ ...typescript.nested, "b.ts": `\n${typescript.files["b.ts"]}` });
  await own.expectReferences();
});

test("diagnostics follow a changed tsconfig, and an installed package", async () => {
  const own = project({
    "tsconfig.json": TSCONFIG,
    "a.ts": 'import { pad } from "pad";\nexport const f = (x) => pad;\n',
  });
  expect(await errorsIn(own, "a.ts")).toBe(2);
  own.write({ "tsconfig.json": TSCONFIG.replace('"strict":true', '"strict":false') });
  expect(await errorsIn(own, "a.ts")).toBe(1);
  own.write({
    "node_modules/pad/package.json": '{ "name": "pad" }',
    "node_modules/pad/index.d.ts": "export const pad: 1;",
  });
  expect(await errorsIn(own, "a.ts")).toBe(0);
});

test("diagnostics follow a changed go.mod", async () => {
  const own = project(go.files);
  expect(await errorsIn(own, go.b)).toBe(0);
  own.write({ "go.mod": go.files["go.mod"]!.replace("sample", "other") });
  expect(await errorsIn(own, go.b)).toBeGreaterThan(0);
  own.write({ "go.mod": go.files["go.mod"]! });
  expect(await errorsIn(own, go.b)).toBe(0);
});

test("a package installed into a nested project's virtual environment is found", async () => {
  const own = project({
    ".git/HEAD": "",
    "apps/api/pyproject.toml": python.files["pyproject.toml"]!,
    "apps/api/main.py": "import shipping\n",
  });
  await own.run("python3", ["-m", "venv", "--without-pip", "apps/api/.venv"]);
  expect(await errorsIn(own, "apps/api/main.py")).toBe(1);
  const [version] = fs.readdirSync(own.path("apps/api/.venv/lib"));
  const installed = `apps/api/.venv/lib/${version}/site-packages/shipping/__init__.py`;
  own.write({ [installed]: "RATE = 1\n" });
  expect(await errorsIn(own, "apps/api/main.py")).toBe(0);
  const { definition } = await own.lsp({ action: "definition", file: "apps/api/main.py", line: 1, symbol: "shipping" });
  expect(definition?.file).toBe(own.path(installed));
});
