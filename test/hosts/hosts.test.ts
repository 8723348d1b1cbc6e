import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { parse as parseToml } from "smol-toml";
import { expect, onTestFinished, test } from "vitest";
import { initHost } from "../../src/hosts/index.js";

const files: Record<string, string> = {
  claude: ".mcp.json",
  codex: ".codex/config.toml",
  cursor: ".cursor/mcp.json",
  gemini: ".gemini/settings.json",
  vscode: ".vscode/mcp.json",
};

function project(host: string, content?: string | Buffer) {
  const directory = fs.mkdtempSync(path.join(tmpdir(), "polylsp hosts é "));
  onTestFinished(() => fs.rmSync(directory, { recursive: true }));
  const file = path.join(directory, files[host] ?? "");
  if (content !== undefined) {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
  }
  return { file, request: { host, directory, command: "node", args: ["cli.js", "mcp"] } };
}

/** Sets a host up twice, and compares the whole file. ROOT stands for the project's directory. */
function check(host: string, before: string, after: string) {
  const { file, request } = project(host, before);
  const text = after.replace("ROOT", JSON.stringify(request.directory));
  expect(initHost(request)).toEqual({ file, text, changed: true });
  expect(initHost(request)).toEqual({ file, text, changed: false });
  expect(fs.readFileSync(file, "utf8")).toBe(text);
}

test.each([
  ["claude", "mcpServers", { type: "stdio" }, []],
  ["codex", "mcp_servers", {}, ["--root", "ROOT"]],
  ["cursor", "mcpServers", { type: "stdio" }, ["--root", "${workspaceFolder}"]],
  ["gemini", "mcpServers", {}, []],
  ["vscode", "servers", { type: "stdio" }, []],
])("%s gets a new file, unless it is only printed", (host, section, fields, options) => {
  const { file, request } = project(host);
  const command = 'C:\\Program Files\\"nöde" $& #1\\node.exe';
  const { text } = initHost({ ...request, command, print: true });
  expect(fs.readdirSync(request.directory)).toEqual([]);
  initHost({ ...request, command });
  expect(fs.readFileSync(file, "utf8")).toBe(text);
  const args = ["cli.js", "mcp", ...options.map((option) => (option === "ROOT" ? request.directory : option))];
  expect(host === "codex" ? parseToml(text) : JSON.parse(text)).toEqual({
    [section]: { polylsp: { ...fields, command, args } },
  });
});

test("JSON keeps its BOM, line ends, indentation, comments and other servers", () => {
  const head = '\uFEFF// Ours.\r\n{\r\n\t"servers": {\r\n\t\t"other": {"command":"x"}';
  const tail = '\r\n\t},\r\n\t"inputs": [],\r\n}';
  const entry =
    '\r\n\t\t"polylsp": {\r\n\t\t\t"type": "stdio",\r\n\t\t\t"command": "node",\r\n\t\t\t"args": ["cli.js", "mcp"]\r\n\t\t}';
  check("vscode", `${head} // a, b${tail}`, `${head}, // a, b${entry}${tail}`);
  check("vscode", `${head},${tail}`, `${head},${entry},${tail}`);
});

test("JSON that is empty, or has no servers, gets them", () => {
  const servers = `"mcpServers": {
    "polylsp": {
      "command": "node",
      "args": ["cli.js", "mcp"]
    }
  }`;
  check("gemini", "", `{\n  ${servers}\n}\n`);
  check("gemini", "// Nothing yet.", `// Nothing yet.\n{\n  ${servers}\n}\n`);
  check("gemini", '{"theme":"dark"}', `{"theme":"dark",\n  ${servers}\n}`);
});

test("an existing JSON entry keeps the user's keys, options and comments", () => {
  const entry = (command: string, script: string) => `{ "mcpServers": { "polylsp": {
    "type": "stdio", "env": { "A": "1" }, "command": "${command}",
    "args": ["${script}", "mcp", /* Safer. */ "--read-only", "--root", "packages/a"] } } }`;
  check("cursor", entry("old", "old.js"), entry("node", "cli.js"));
});

test("TOML keeps everything, and is not misled by a header inside a string", () => {
  const before = `\uFEFF# Ours.\r\nnote = """\r\n[mcp_servers.polylsp]\r\n"""\r\n[mcp_servers.other]\r\ncommand = 'x'`;
  const entry = `[mcp_servers.polylsp]\r\ncommand = "node"\r\nargs = ["cli.js", "mcp", "--root", ROOT]\r\n`;
  check("codex", before, `${before}\r\n\r\n${entry}`);
});

test("an existing TOML entry keeps the user's keys, options and comments, but not another project's root", () => {
  const tail = `tool_timeout_sec = 90\n[mcp_servers.polylsp.env]\ncommand = "mine"\n`;
  check(
    "codex",
    `[mcp_servers."polylsp"] # Ours.\n  command = "old#1"  # Node.\nargs = [\n  "old.js", "mcp", "--root", "/moved/away",\n  "--read-only", # Safer.\n]\n${tail}`,
    `[mcp_servers."polylsp"] # Ours.\n  command = "node"  # Node.\n# Safer.\nargs = ["cli.js", "mcp", "--root", ROOT, "--read-only"]\n${tail}`,
  );
});

test.each([
  ["claude", '{\n"a": 1\n"b": 2 }', "not valid JSON (CommaExpected on line 3)"],
  ["claude", "[]", "does not hold a JSON object"],
  ["claude", '{ "mcpServers": [] }', "mcpServers must hold named entries"],
  ["claude", '{ "mcpServers": { "polylsp": { "url": "x" } } }', "remote server"],
  ["claude", Buffer.from("\uFEFF{}", "utf16le"), "utf-8"],
  ["codex", "a = 1\nb =", "not valid TOML"],
  ["codex", 'mcp_servers = { other = { command = "x" } }', "inline tables"],
  ["codex", '[mcp_servers]\npolylsp.command = "old"', "dotted keys"],
])("%s: %j is refused and left alone", (host, content, message) => {
  const { file, request } = project(host, content);
  expect(() => initHost(request)).toThrow(
    expect.objectContaining({ code: "invalid_config", message: expect.stringContaining(message) }),
  );
  expect(fs.readFileSync(file)).toEqual(Buffer.from(content));
});

test("an unknown host is refused with the known ones", () => {
  expect(() => initHost({ ...project("claude").request, host: "constructor" })).toThrow(
    expect.objectContaining({ code: "invalid_input", remedy: "Name one of claude, codex, cursor, gemini, vscode." }),
  );
});
