import path from "node:path";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { callOverMcp, shop } from "./support.js";

type Config = Record<string, { polylsp: { command: string; args: string[] } }>;

test.each([
  { host: "claude", file: ".mcp.json", key: "mcpServers", inProject: true },
  { host: "codex", file: ".codex/config.toml", key: "mcp_servers", inProject: false },
  { host: "cursor", file: ".cursor/mcp.json", key: "mcpServers", inProject: false },
  { host: "gemini", file: ".gemini/settings.json", key: "mcpServers", inProject: true },
  { host: "vscode", file: ".vscode/mcp.json", key: "servers", inProject: true },
])("the entry written for $host starts a server for the project, with nothing on PATH", async (row) => {
  const project = shop();
  const ran = await project.cli(["init", row.host], { cwd: project.path("src") });
  expect(ran).toMatchObject({ status: 0, stdout: expect.stringContaining(project.path(row.file)) as string });

  const parse = row.file.endsWith(".toml") ? parseToml : JSON.parse;
  const { command, args } = (parse(project.read(row.file)) as Config)[row.key]!.polylsp;
  const start = {
    command,
    args: args.map((each) => each.replace("${workspaceFolder}", project.root)),
    cwd: row.inProject ? project.root : path.parse(project.root).root,
    env: { PATH: "" },
  };
  const { definition } = await callOverMcp(project, start, { action: "definition", symbol: "Cart.total" });
  expect(definition).toMatchObject({ file: project.path("src/cart.ts"), start: { line: 15 } });
});

test("--print writes nothing, a second run changes nothing, and an unknown host is a malformed call", async () => {
  const project = shop();
  const before = project.snapshot();
  const printed = await project.cli(["init", "claude", "--print"]);
  expect(project.snapshot()).toEqual(before);

  await project.cli(["init", "claude"]);
  expect((await project.cli(["init", "claude"])).stdout).toBe(`${project.path(".mcp.json")} is up to date.\n`);
  expect(project.read(".mcp.json")).toBe(printed.stdout);

  const unknown = await project.cli(["init", "emacs"]);
  expect(unknown).toMatchObject({ status: 2, stdout: "" });
  expect(unknown.stderr).toContain("claude, codex, cursor, gemini, vscode");
});
