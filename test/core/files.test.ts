import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { markedRoot } from "../../src/registry/roots.js";
import { project } from "../support/project.js";
import { catalog, snapshotOf } from "./support.js";

const hasGit = spawnSync("git", ["--version"]).status === 0;
const NESTED = {
  ".gitignore": "lib/\n*.log\n",
  "web/.gitignore": "!lib/\n",
  "web/lib/a.txt": "",
  "web/lib/b.log": "",
  "lib/c.txt": "",
};

describe.each(hasGit ? ["in a repository", "in a plain folder"] : ["in a plain folder"])("%s", (where) => {
  test("an inner ignore file overrules an outer one, and a change to either is followed", async () => {
    const made = project(NESTED);
    if (where === "in a repository") await made.run("git", ["init", "-q"]);
    const snapshot = await snapshotOf(made);
    const listed = async () => {
      await snapshot.view.workspace.catchUp();
      return snapshot.view.files().flatMap((file) => (file.endsWith(".gitignore") ? [] : snapshot.show(file)));
    };
    expect(await listed()).toEqual(["web/lib/a.txt"]);
    made.write({ "web/lib/new.txt": "", "web/lib/new.log": "", "logs/only.log": "" });
    expect(await listed()).toEqual(["web/lib/a.txt", "web/lib/new.txt"]);
    made.write({ "logs/read.txt": "" });
    made.remove("web/.gitignore");
    expect(await listed()).toEqual(["logs/read.txt"]);
  });
});

test.runIf(hasGit)("a file counts from the moment that git tracks it", async () => {
  const made = project(NESTED);
  await made.run("git", ["init", "-q"]);
  const { workspace } = (await snapshotOf(made)).view;
  expect(workspace.counts(made.path("lib/c.txt"))).toBe(false);
  await made.run("git", ["add", "-f", "lib/c.txt"]);
  await workspace.catchUp();
  expect(workspace.counts(made.path("lib/c.txt"))).toBe(true);
});

test("an ignored source counts where a compiler reads it, and what was built from a source does not", async () => {
  const made = project({
    ".gitignore": "gen/\ndist/\nbuild/\n.cache/\n*.js\n",
    "tsconfig.json": JSON.stringify({ compilerOptions: { outDir: "dist", allowJs: true } }),
    ...Object.fromEntries(
      ["a.ts", "a.js", "dist/a.d.ts", "gen/b.ts", "gen/c.py", "build/lib/c.py", ".cache/d.ts"].map((file) => [
        file,
        "",
      ]),
    ),
  });
  const snapshot = await snapshotOf(made);
  expect(snapshot.view.files().map((file) => snapshot.show(file))).toEqual([
    ".gitignore",
    "a.ts",
    "gen/b.ts",
    "gen/c.py",
    "tsconfig.json",
  ]);
});

test("a root marker may be a glob", () => {
  const made = project({ "app/Shop.csproj": "", "app/src/deep/Cart.cs": "" });
  const language = { ...catalog.named("lua"), rootMarkers: [["*.csproj"]] };
  expect(markedRoot(language, made.path("app/src/deep"))).toBe(made.path("app"));
});
