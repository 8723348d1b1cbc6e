import { createReadStream, createWriteStream } from "node:fs";
import { mkdir, rename, symlink } from "node:fs/promises";
import path from "node:path";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { extract, ReadEntry } from "tar";
import yauzl from "yauzl";
import { isInside, realPath } from "../base/paths.js";

/**
 * Unpacks a download, by the ending of its `name`, into `directory`; one that is a single program becomes `single`.
 * Execute bits are kept. An entry or a link that leads out of the directory fails the whole archive.
 */
export async function unpack(
  archive: string,
  name: string,
  { directory, single }: { directory: string; single: string },
): Promise<void> {
  if (/\.(zip|vsix)$/.test(name)) return unzip(archive, realPath(directory));
  if (/\.(tar|tar\.gz|tgz)$/.test(name)) return untar(archive, realPath(directory));
  await mkdir(path.dirname(single), { recursive: true });
  if (name.endsWith(".gz")) await pipeline(createReadStream(archive), createGunzip(), createWriteStream(single));
  else await rename(archive, single);
}

async function untar(file: string, directory: string): Promise<void> {
  // Failing at the first bad entry would leave tar writing the others while the directory is being removed.
  const refused: string[] = [];
  await extract({
    file,
    cwd: directory,
    preserveOwner: false,
    onwarn: (_code, message, { entry }) =>
      refused.push(entry instanceof ReadEntry ? `${entry.path}: ${message}` : message),
  });
  if (refused.length > 0) throw new Error(`the archive cannot be unpacked safely: ${refused[0]}`);
}

const FILE_TYPE = 0o170000;
const SYMLINK = 0o120000;

async function unzip(file: string, directory: string): Promise<void> {
  // yauzl itself refuses absolute names and those with "..".
  const zip = await yauzl.openPromise(file, { autoClose: false });
  const links = new Map<string, string>();
  try {
    for await (const entry of zip.eachEntry()) {
      const target = path.join(directory, entry.fileName);
      const isDirectory = entry.fileName.endsWith("/");
      await mkdir(isDirectory ? target : path.dirname(target), { recursive: true });
      if (isDirectory) continue;
      const mode = entry.externalFileAttributes >>> 16;
      const content = await zip.openReadStreamPromise(entry);
      if ((mode & FILE_TYPE) === SYMLINK) links.set(target, await text(content));
      else await pipeline(content, createWriteStream(target, { mode: mode & 0o111 ? 0o755 : 0o644 }));
    }
  } finally {
    zip.close();
  }
  // Links are made last, so that nothing is written through one, and judged once they can all be followed.
  for (const [link, destination] of links) await symlink(destination, link);
  for (const [link, destination] of links) {
    const reached = [path.resolve(path.dirname(link), destination), realPath(link)];
    if (reached.every((place) => isInside(directory, place))) continue;
    throw new Error(`the archive cannot be unpacked safely: ${path.relative(directory, link)} links to ${destination}`);
  }
}
