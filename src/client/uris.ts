import { URI } from "vscode-uri";

export function toUri(file: string): string {
  return URI.file(file).toString();
}

/** The path that a URI names, spelled as the file system spells it; nothing for another scheme. */
export function fromUri(uri: string, platform: NodeJS.Platform = process.platform): string | undefined {
  const { scheme, authority, path } = URI.parse(uri);
  if (scheme !== "file") return undefined;
  // ruby-lsp doubles a slash.
  if (platform !== "win32") return path.replace(/\/{2,}/g, "/");
  const local = path.replace(/^\/([a-z]):/i, (_match, drive: string) => `${drive.toUpperCase()}:`);
  return (authority ? `//${authority}${local}` : local).replaceAll("/", "\\");
}
