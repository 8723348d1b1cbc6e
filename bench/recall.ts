// Recall of cold `references` answers, judged by each language's own checker, and the size of their text.
// Usage: npm run bench:recall -- [viem] [rich] [cobra] [--size 50] [--seed 1]
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { benchCache, copyOf, CORPORA, corpus, type CorpusName } from "./corpora.js";
import { judge, type Complaint } from "./judges.js";
import { declarationsIn, median, shuffled, type Declared } from "./sample.js";

const { createToolkit } = (await import(new URL("../dist/index.js", import.meta.url).href)) as typeof import("polylsp");
const options = { size: { type: "string", default: "50" }, seed: { type: "string", default: "1" } } as const;
const { values, positionals } = parseArgs({ options, allowPositionals: true });

const rows = [];
for (const name of CORPORA.filter((each) => positionals.length === 0 || positionals.includes(each))) {
  const root = corpus(name);
  const sample = shuffled(declarationsIn(name, root), values.seed).slice(0, Number(values.size));
  const placesOf = judgeOf(name);
  const row = { name, declarations: sample.length, places: 0, found: 0, "silently missed": 0, incomplete: 0 };
  const sizes: { ours: number; grep: number }[] = [];
  for (const declared of sample) {
    const { file, line, character } = declared;
    const kit = createToolkit({ root });
    const answer = await kit.lsp({ action: "references", file, line, character });
    const text = await kit.tool.call({ action: "references", file, line, character });
    await kit.close();

    const answered = new Set(answer.references.map((each) => `${path.relative(root, each.file)}:${each.start.line}`));
    const places = placesOf(declared);
    const missed = places.filter((place) => !answered.has(place));
    row.places += places.length;
    row.found += places.length - missed.length;
    if (answer.complete) row["silently missed"] += missed.length;
    else row.incomplete += 1;
    if (missed.length > 0 || !answer.complete)
      console.log(name, `${file}:${line}`, declared.name, missed, answer.warnings);
    const grep = [
      "-rnw",
      "-C2",
      "--exclude-dir=node_modules",
      "--exclude-dir=.venv",
      "--exclude-dir=.git",
      "-e",
      declared.name,
    ];
    sizes.push({
      ours: Buffer.byteLength(text),
      grep: spawnSync("grep", grep, { cwd: root, maxBuffer: 2 ** 28 }).stdout.length,
    });
  }
  const ratio = Number(median(sizes.map(({ ours, grep }) => grep / ours)).toFixed(1));
  rows.push({ ...row, "grep / text, median": ratio, "largest text": Math.max(...sizes.map(({ ours }) => ours)) });
  if (row["silently missed"] > 0 || row.incomplete > sample.length * 0.05) process.exitCode = 1;
}
console.table(rows);

/**
 * Spoils one declaration's name in a copy, and returns the lines on which the checker newly complains and that hold
 * the name; the other new complaints only follow from those. A verdict takes seconds and never changes, so it is kept.
 */
function judgeOf(name: CorpusName): (declared: Declared) => string[] {
  const store = path.join(benchCache, `${name}-verdicts.json`);
  const known = (fs.existsSync(store) ? JSON.parse(fs.readFileSync(store, "utf8")) : {}) as Record<string, string[]>;
  const keyOf = ({ file, line, message }: Complaint) => `${file}:${line}:${message}`;
  let copy: string | undefined;
  let before: Set<string> | undefined;
  return ({ file, line, character, name: word }) => {
    const key = `${file}:${line}`;
    if (known[key]) return known[key];
    const directory = (copy ??= copyOf(name));
    const linesOf = (each: string) => fs.readFileSync(path.join(directory, each), "utf8").split("\n");
    const old = (before ??= new Set(judge(name, directory).map(keyOf)));
    const lines = linesOf(file);
    const end = character + word.length;
    const spoiled = lines.with(line - 1, `${lines[line - 1]!.slice(0, end)}Spoiled${lines[line - 1]!.slice(end)}`);
    fs.writeFileSync(path.join(directory, file), spoiled.join("\n"));
    const fresh = judge(name, directory).filter((each) => !old.has(keyOf(each)));
    const atName = fresh.filter((each) => linesOf(each.file)[each.line - 1]?.split(/\W+/).includes(word));
    fs.writeFileSync(path.join(directory, file), lines.join("\n"));
    known[key] = [...new Set(atName.map((each) => `${each.file}:${each.line}`))];
    fs.writeFileSync(store, JSON.stringify(known));
    return known[key];
  };
}
