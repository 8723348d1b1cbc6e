// The source's patterns run on users' files, and one that backtracks without end would stop every call in the process.
import fs from "node:fs";
import path from "node:path";
import { parseSync, Visitor } from "oxc-parser";
import { check } from "recheck";
import { expect, test } from "vitest";
import { repository } from "./support/project.js";

const source = path.join(repository, "src");

function patternsIn(file: string): { pattern: string; flags: string }[] {
  const patterns: { pattern: string; flags: string }[] = [];
  const { program } = parseSync(file, fs.readFileSync(path.join(source, file), "utf8"));
  new Visitor({
    Literal(node) {
      if ("regex" in node) patterns.push(node.regex);
    },
  }).visit(program);
  return patterns;
}

async function isExponential(pattern: string, flags = ""): Promise<boolean> {
  const verdict = await check(pattern, flags.replace("d", ""), { timeout: null, randomSeed: 1 });
  if (verdict.status === "unknown") throw new Error(`/${pattern}/ was not judged: ${verdict.error.kind}`);
  const { complexity } = verdict;
  // A pattern with a lookaround is only sampled, and the samples can make an exponential one look like a high power.
  return complexity.type === "exponential" || (complexity.type === "polynomial" && complexity.degree > 3);
}

test("the judge knows a pattern that a line of slashes stops", async () => {
  expect(await isExponential(String.raw`^\s*(?:\/\/.*\s*)*(:|=(?!>))`)).toBe(true);
});

test("no pattern in the source takes exponential time", async () => {
  const files = fs.readdirSync(source, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".ts"));
  const exponential: string[] = [];
  for (const file of files) {
    // Only a repeated group can be matched in exponentially many ways.
    for (const { pattern, flags } of patternsIn(file).filter((each) => /\)[*+{]/.test(each.pattern))) {
      if (await isExponential(pattern, flags)) exponential.push(`${file}: /${pattern}/`);
    }
  }
  expect(exponential).toEqual([]);
});
