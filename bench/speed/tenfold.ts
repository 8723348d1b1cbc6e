import fs from "node:fs";
import path from "node:path";
import { benchCache, corpus, run, sourcesOf } from "../corpora.js";
import { declarationsIn } from "../sample.js";

/** Words that viem declares, and that the grammar needs too. */
const RESERVED = new Set(["from", "get", "set", "type", "assert", "is", "of"]);

/** viem, and nine copies in the same TypeScript project that each declare their names under another spelling. */
export function tenfoldViem(): string {
  const directory = path.join(benchCache, "viem-tenfold");
  if (!fs.existsSync(path.join(directory, ".git"))) {
    const source = corpus("viem");
    const files = sourcesOf("viem");
    const names = new Set(declarationsIn("viem", source, files).map(({ name }) => name));
    fs.rmSync(directory, { recursive: true, force: true });
    fs.cpSync(source, directory, { recursive: true, filter: (file) => path.basename(file) !== ".git" });
    for (let copy = 1; copy < 10; copy++) {
      const respelt = (word: string) => (names.has(word) && !RESERVED.has(word) ? `${word}_${copy}` : word);
      for (const file of files) {
        const target = path.join(directory, "src", `copy${copy}`, path.relative("src", file));
        fs.mkdirSync(path.dirname(target), { recursive: true });
        // A word after a slash is part of an import's path.
        fs.writeFileSync(target, fs.readFileSync(path.join(source, file), "utf8").replace(/(?<![\w/])\w+/g, respelt));
      }
    }
    run(directory, "git", "init", "--quiet");
  }
  return fs.realpathSync(directory);
}
