import fs from "node:fs";
import path from "node:path";
import { invalid, LspError, messageOf, systemCode } from "../base/errors.js";
import { isRecord } from "../base/objects.js";
import { isInside } from "../base/paths.js";
import { json } from "./json.js";
import { toml } from "./toml.js";
import type { ConfigFormat, Fields } from "./types.js";

export const hosts = ["claude", "codex", "cursor", "gemini", "vscode"] as const;
export type HostName = (typeof hosts)[number];

export interface InitRequest {
  /** One of `hosts`, as the user typed it. */
  host: string;
  /** The project, as an absolute path. */
  directory: string;
  command: string;
  /** Ends with the subcommand. Options that the user has put after it in an existing entry are kept. */
  args: string[];
  /** Work out the new text without writing it. */
  print?: boolean;
}

interface Host {
  file: string;
  format: ConfigFormat;
  /** The key that holds the servers. */
  section: string;
  fields?: Fields;
  /** What to pass as `--root`, for a host that may start servers somewhere else than in the project. */
  root?: (directory: string) => string;
}

const stdio = { type: "stdio" };
const records: Record<HostName, Host> = {
  claude: { file: ".mcp.json", format: json, section: "mcpServers", fields: stdio },
  // Codex's desktop app has been reported to start servers in `/`, and its configuration has no variables.
  codex: { file: ".codex/config.toml", format: toml, section: "mcp_servers", root: (directory) => directory },
  cursor: {
    file: ".cursor/mcp.json",
    format: json,
    section: "mcpServers",
    fields: stdio,
    root: () => "${workspaceFolder}",
  },
  gemini: { file: ".gemini/settings.json", format: json, section: "mcpServers" },
  vscode: { file: ".vscode/mcp.json", format: json, section: "servers", fields: stdio },
};

/** Adds polylsp to a host's configuration for a project, or brings its entry up to date. `text` is the whole file. */
export function initHost(request: InitRequest): { file: string; text: string; changed: boolean } {
  const name = hosts.find((known) => known === request.host);
  if (!name) {
    const message = `${JSON.stringify(request.host)} is not a host that polylsp can set up.`;
    throw invalid(message, `Name one of ${hosts.join(", ")}.`);
  }
  const host = records[name];
  const file = path.join(request.directory, host.file);
  const { before, text } = revise(file, host, request);
  if (text !== before && !request.print) write(file, text);
  return { file, text, changed: text !== before };
}

function revise(file: string, host: Host, request: InitRequest): { before: string; text: string } {
  try {
    const before = read(file);
    const bom = before.startsWith("\uFEFF") ? "\uFEFF" : "";
    const body = before.slice(bom.length);
    const entry = child(child(host.format.parse(body), host.section), "polylsp");
    if ("url" in entry || "httpUrl" in entry) throw new Error("it already has a remote server named polylsp");
    const wanted = { ...host.fields, command: request.command, args: argsFor(host, request, entry.args) };
    const stale = Object.entries(wanted).filter(([key, value]) => JSON.stringify(entry[key]) !== JSON.stringify(value));
    if (stale.length === 0) return { before, text: before };
    return { before, text: bom + host.format.update(body, [host.section, "polylsp"], Object.fromEntries(stale)) };
  } catch (error) {
    throw new LspError("invalid_config", {
      message: `${file} was left as it is: ${messageOf(error)}.`,
      remedy: "Correct the file and repeat the command. Run in an empty directory with --print, it shows the entry.",
      cause: error,
    });
  }
}

function argsFor(host: Host, { args, directory }: InitRequest, existing: unknown): string[] {
  const old = Array.isArray(existing) ? existing.map(String) : [];
  const subcommand = old.indexOf(args.at(-1) ?? "");
  // Dropping an option such as --read-only would quietly give the agent more than the user allowed.
  const options = subcommand < 0 ? [] : old.slice(subcommand + 1);
  const root = host.root?.(directory);
  if (root === undefined) return [...args, ...options];
  const at = options.findIndex((option) => /^--(?:root|workspace)(?:=|$)/.test(option));
  if (at < 0) return [...args, "--root", root, ...options];
  const chosen = options[at + 1] ?? "";
  // A root that lies apart from this project came with a copy of the file, or from before the project moved.
  const isStale = path.isAbsolute(chosen) && !isInside(directory, chosen) && !isInside(chosen, directory);
  return [...args, ...(isStale && !options[at]?.includes("=") ? options.with(at + 1, root) : options)];
}

function child(parent: Record<string, unknown>, key: string): Record<string, unknown> {
  const value = parent[key] === undefined ? {} : parent[key];
  if (isRecord(value)) return value;
  throw new Error(`${key} must hold named entries, but is ${JSON.stringify(value).slice(0, 40)}`);
}

function read(file: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(fs.readFileSync(file));
  } catch (error) {
    if (systemCode(error) === "ENOENT") return "";
    throw error;
  }
}

function write(file: string, text: string): void {
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    // Writing in place keeps the file's mode, and a symlink that leads to it.
    fs.writeFileSync(file, text);
  } catch (error) {
    throw new LspError("write_failed", {
      message: `${file} could not be written: ${messageOf(error)}.`,
      remedy: "Check its permissions, or add --print and save the text yourself.",
      cause: error,
    });
  }
}
