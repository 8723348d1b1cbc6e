import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { format } from "prettier";
import { expect, test } from "vitest";
import { languages } from "../../src/languages/index.js";
import { repository } from "../support/project.js";
import type { Fixture, Scenario } from "./fixture.js";
import { scenarios } from "./scenarios.js";
import { actionNames } from "./table.js";

const PAGE = path.join(repository, "docs", "languages.md");
const names = fs.readdirSync(import.meta.dirname, { recursive: true, encoding: "utf8" }).sort();
const fixtures = await Promise.all(
  names
    .filter((name) => name.endsWith(".fixture.ts"))
    .map(async (name) => {
      const module = await import(pathToFileURL(path.join(import.meta.dirname, name)).href);
      return Object.values(module as Record<string, Fixture>).filter((each) => typeof each === "object");
    }),
).then((modules) => modules.flat());

test("every language has a fixture", () => {
  expect([...new Set(fixtures.map(({ language }) => language))].sort()).toEqual(languages.map(({ id }) => id).sort());
});

test("the support matrix is up to date (npm run docs)", async () => {
  const page = fs
    .readFileSync(PAGE, "utf8")
    .replace(/(<!-- matrix -->\n)[^]*(<!-- \/matrix -->)/, (_all, open, close) => `${open}\n${matrix()}\n\n${close}`);
  await expect(await format(page, { parser: "markdown" })).toMatchFileSnapshot(PAGE);
});

function matrix(): string {
  const rank = ({ language }: Fixture) => languages.findIndex(({ id }) => id === language);
  const sorted = fixtures.toSorted((a, b) => rank(a) - rank(b) || Number(!!a.alternative) - Number(!!b.alternative));
  const tables = [];
  for (let start = 0; start < sorted.length; start += 7) tables.push(grid(sorted.slice(start, start + 7)));
  const notes = sorted.flatMap(({ server, pinned = {} }) =>
    Object.entries(pinned).map(([cell, { reason }]) => {
      const subject = cell in scenarios ? `"${scenarios[cell as Scenario][0]}"` : `\`${cell}\``;
      return `- **${server}**, ${subject}: ${reason}`;
    }),
  );
  return [...tables, notes.join("\n")].join("\n\n");
}

function grid(columns: Fixture[]): string {
  const row = (head: string, cell: (fixture: Fixture) => string) => `| ${[head, ...columns.map(cell)].join(" | ")} |`;
  return [
    row("", ({ language }) => language),
    row("---", () => "---"),
    row("Server", ({ server }) => server),
    ...actionNames.map((action) =>
      row(`\`${action}\``, ({ lacks, pinned }) =>
        lacks.includes(action) ? "no" : pinned?.[action] ? "faulty" : "yes",
      ),
    ),
    row("A harmless write verifies as", ({ verification = "passed" }) => verification),
  ].join("\n");
}
