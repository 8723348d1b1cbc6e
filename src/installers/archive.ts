import { chmod, rm } from "node:fs/promises";
import { existsSync } from "node:fs";
import path from "node:path";
import { download, fetchText } from "./download.js";
import { requireRuntime } from "./manager.js";
import { assetFor, noBuild } from "./routes.js";
import type { Asset, Installed, Job, Route } from "./types.js";
import { unpack } from "./unpack.js";

/** Downloads the makers' build for this platform and unpacks it into the prefix, once its SHA-256 has matched. */
export async function installArchive(route: Route<"archive">, job: Job): Promise<Installed> {
  const asset = assetFor(route);
  if (!asset) throw new Error(noBuild(route));
  if (route.runtime) await requireRuntime(route.runtime, job);
  const name = decodeURIComponent(path.posix.basename(new URL(asset.url).pathname));
  const expected = await publishedDigest(asset, name, job);

  const archive = path.join(job.prefix, ".download");
  const actual = await download(asset.url, archive, job);
  if (actual !== expected) throw new Error(`${asset.url} has the SHA-256 ${actual}, but should have ${expected}`);

  const file = path.join(job.prefix, asset.bin);
  await unpack(archive, name, { directory: job.prefix, single: file });
  await rm(archive, { force: true });
  if (!existsSync(file)) throw new Error(`${name} does not contain ${asset.bin}`);
  // A zip made on Windows, and a bare download, carry no execute bit.
  await chmod(file, 0o755);
  return { file };
}

async function publishedDigest({ sha256 }: Asset, name: string, job: Job): Promise<string> {
  if (typeof sha256 === "string") return sha256.toLowerCase();
  const source = "checksumFile" in sha256 ? sha256.checksumFile : sha256.githubRelease;
  const text = await fetchText(source, job);
  const digest = "checksumFile" in sha256 ? digestInChecksums(text, name) : digestInRelease(text, name);
  if (!digest || !/^[\da-f]{64}$/i.test(digest)) throw new Error(`${source} gives no SHA-256 for ${name}`);
  return digest.toLowerCase();
}

/** A checksum file holds a bare digest, or lines as `sha256sum` prints them. */
function digestInChecksums(text: string, name: string): string | undefined {
  const rows = text.trim().split("\n");
  const fields = rows.map((row) => row.trim().split(/\s+\*?/));
  return fields.find(([, file]) => (file === undefined ? rows.length === 1 : path.posix.basename(file) === name))?.[0];
}

function digestInRelease(text: string, name: string): string | undefined {
  const { assets } = JSON.parse(text) as { assets?: { name: string; digest?: string | null }[] };
  return assets?.find((asset) => asset.name === name)?.digest?.replace(/^sha256:/, "");
}
