import fs from "node:fs";
import path from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { ActionName, Answer, Input } from "polylsp";
import { project, repository, type Project } from "../support/project.js";

/** A copy of the example project, at a path with a space and an accent. */
export function shop(): Project {
  const copy = project({}, { name: "café shop" });
  fs.cpSync(path.join(repository, "examples", "shop"), copy.root, { recursive: true });
  return copy;
}

/** Starts an MCP server as a host would, and makes one call. */
export async function callOverMcp<Name extends ActionName>(
  { env }: Project,
  start: { command: string; args: string[]; cwd: string; env?: Record<string, string> },
  input: Input & { action: Name },
): Promise<Answer<Name>> {
  const client = new Client({ name: "host", version: "1" });
  await client.connect(
    new StdioClientTransport({ ...start, env: { ...(env as Record<string, string>), ...start.env } }),
  );
  try {
    const { content, isError } = await client.callTool({ name: "lsp", arguments: { ...input, output: "json" } });
    const [{ text }] = content as [{ text: string }];
    if (isError) throw new Error(text);
    return JSON.parse(text) as Answer<Name>;
  } finally {
    await client.close();
  }
}
