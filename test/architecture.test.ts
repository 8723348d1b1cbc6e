import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { languages } from "../src/languages/index.js";
import { repository } from "./support/project.js";

/** The table in docs/architecture.md, from the top down. */
const LAYERS = [
  ["index.ts", "cli", "mcp", "library", "daemon"],
  ["actions", "hosts"],
  ["edits", "sandbox"],
  ["analysis"],
  ["registry"],
  ["languages"],
  ["client"],
  ["installers"],
  ["workspace"],
  ["base"],
];

const source = path.join(repository, "src");
const layerOf = (file: string) => LAYERS.findIndex((layer) => layer.includes(file.split("/")[0]!));
const files = fs
  .readdirSync(source, { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".ts"))
  .map((name) => {
    const file = name.replaceAll(path.sep, "/");
    const text = fs.readFileSync(path.join(source, file), "utf8");
    const imports = Array.from(text.matchAll(/^(?!\s*[/*]).*(?:from |import\()"(\.[^"]+\.js)"/gm), ([, to]) =>
      path.posix.join(file, "..", to!),
    );
    return { file, imports, code: text.replace(/^\s*(\/\/|\/?\*).*/gm, "") };
  });

test("every file has a layer, and imports only point down", () => {
  expect(files.filter(({ file }) => layerOf(file) < 0).map(({ file }) => file)).toEqual([]);
  expect(
    files.flatMap(({ file, imports }) =>
      imports.filter((to) => layerOf(to) < layerOf(file)).map((to) => `${file} -> ${to}`),
    ),
  ).toEqual([]);
});

test("shared code knows no particular language", () => {
  const shared = files.filter(({ file }) => !file.startsWith("languages/"));
  const records = shared
    .flatMap(({ imports }) => imports)
    .filter((to) => /^languages\/(?!(types|common|index)\.js)/.test(to));
  expect(records).toEqual([]);
  // An installer is named after an ecosystem, and a host's file after a format.
  const ids = new RegExp(`"(${languages.map(({ id }) => id).join("|")})"`);
  expect(
    shared.filter(({ file, code }) => !/^(installers|hosts)\//.test(file) && ids.test(code)).map(({ file }) => file),
  ).toEqual([]);
});

test("only the doors, and the caller that they describe, read the process's environment", () => {
  const readers = files.filter(({ file, code }) => layerOf(file) > 0 && /process\.(env|cwd)\b/.test(code));
  expect(readers.map(({ file }) => file)).toEqual(["base/caller.ts"]);
});
