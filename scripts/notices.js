import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";

/**
 * The licence of every package that a bundle holds code from, as one text. Their terms ask for that.
 * @param {import("esbuild").Metafile} metafile
 * @param {string[]} copied the files that are shipped as they are
 */
export function notices(metafile, copied) {
  const inputs = [...Object.values(metafile.outputs).flatMap((output) => Object.keys(output.inputs)), ...copied];
  const directories = new Set(inputs.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  const entries = [...new Set([...directories].map(noticeOf))].sort((a, b) => a.localeCompare(b, "en"));
  return ["polylsp's bundle includes the following packages.", ...entries].join(`\n\n${"-".repeat(80)}\n`) + "\n";
}

/** @param {string} directory */
function noticeOf(directory) {
  const read = (/** @type {string} */ name) => readFileSync(path.join(directory, name), "utf8").trim();
  const { name, version, license } = JSON.parse(read("package.json"));
  const texts = readdirSync(directory).filter((file) => /^(licen[cs]e|copying|notice|third-?party)/i.test(file));
  if (texts.length === 0) throw new Error(`${name} is bundled, but ${directory} has no licence file to ship with it.`);
  return [`${name} ${version} (${license})`, ...texts.map(read)].join("\n\n").replaceAll("\r\n", "\n");
}
