// Each file in cases/ is a small project, one call on it, and what must come of the call. README.md gives the format.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { LspError, type Input, type Location } from "polylsp";
import { expect, test } from "vitest";
import { project, repository } from "../support/project.js";
import { provideServer } from "../support/servers.js";

const FIELDS = ["setup", "judge", "after", "call", "options", "want"] as const;
type Fields = Partial<Record<(typeof FIELDS)[number], string>>;

/** What the wants read of an answer, whatever its action. */
interface Reply {
  complete: boolean;
  gaps?: { kind: string }[];
  verification?: { status: string; new_errors?: Location[] };
  new_errors?: Location[];
  diagnostics?: Location[];
  references?: Location[];
  definitions?: Location[];
}

/** The servers that the tests must provide, by the extension of a file that needs one. */
const PROVIDED: Record<string, string> = {
  ".rs": "rust-analyzer",
  ".java": "jdtls",
  ".rb": "ruby-lsp",
  ".lua": "lua-language-server",
  ".c": "clangd",
  ".cpp": "clangd",
};

/** Files that the bundled server reads, or that no server does. */
const BUNDLED = /\.([cm]?[jt]sx?|json|gitignore|md|txt|odin)$/;

/** An empty repository, which takes no git to make. */
const GIT = { ".git/HEAD": "ref: refs/heads/main\n", ".git/objects/info/.keep": "", ".git/refs/.keep": "" };

function parse(name: string) {
  const text = fs.readFileSync(path.join(import.meta.dirname, "cases", name), "utf8");
  const [header = "", ...sections] = text.split(/^(?=-- .+ --$)/m);
  const [title = "", ...lines] = header.trimEnd().split("\n");
  const fields: Fields = {};
  for (const line of lines) {
    const field = FIELDS.find((each) => line.startsWith(`${each}: `));
    if (!field || field in fields) throw new Error(`${name} has an unknown or repeated field: ${line}`);
    fields[field] = line.slice(field.length + 2);
  }
  const { call, want } = fields;
  if (!call || !want) throw new Error(`${name} needs a call and a want.`);
  // As bytes, so that nothing in them is taken for a mark.
  const files = sections.map((section) => {
    const [head = "", ...body] = section.split("\n");
    return [head.slice(3, -3), Buffer.from(body.join("\n"))] as const;
  });
  return { name, title, ...fields, call, want, files: Object.fromEntries(files) };
}

/** Whether a case can run with no toolchain and no download. One that calls git does so where git is at hand. */
function isQuick({ files, setup, judge, after }: ReturnType<typeof parse>): boolean {
  const programs = [setup, judge, after].flatMap((line) => line?.split(/&&|\|\|?|;/) ?? []);
  const isAtHand = (command: string) =>
    /^\s*(node|tsc|tsx|test)\b/.test(command) ||
    (/^\s*git\b/.test(command) && spawnSync("git", ["--version"]).status === 0);
  return Object.keys(files).every((file) => BUNDLED.test(file)) && programs.every(isAtHand);
}

/** Asserts one want. `shown` gives a location's file as the case names it. */
function check(want: string, outcome: Reply | LspError, shown: (place: Location) => string): void {
  const label = `${want}, of ${JSON.stringify(outcome)}\n`;
  if (want === "refused") {
    const code = outcome instanceof LspError ? outcome.code : "no error";
    return expect(code, label).toMatch(/^(verification_failed|incomplete)$/);
  }
  if (outcome instanceof LspError) throw outcome;
  const { complete, verification, gaps = [] } = outcome;
  const errors = (verification?.new_errors ?? outcome.new_errors ?? outcome.diagnostics ?? []).map(shown);
  const [, verb = want, value] = /^(finds|error in|status|gap) (\S+)$/.exec(want) ?? [];
  if (verb === "works") return;
  if (verb === "clean") return expect({ complete, errors }, label).toEqual({ complete: true, errors: [] });
  if (verb === "says") return expect(complete, label).toBe(false);
  if (value === undefined) throw new Error(`Unknown want: ${want}`);
  if (verb === "error in") return expect(errors, label).toContain(value);
  if (verb === "status") return expect(verification?.status, label).toBe(value);
  if (verb === "gap")
    return expect(
      gaps.map(({ kind }) => kind),
      label,
    ).toContain(value);
  const places = (outcome.references ?? outcome.definitions ?? []).map((each) => `${shown(each)}:${each.start.line}`);
  expect({ complete, places }, label).toEqual({ complete: true, places: expect.arrayContaining([value]) });
}

const cases = fs
  .readdirSync(path.join(import.meta.dirname, "cases"))
  .filter((name) => name.endsWith(".txt"))
  .sort()
  .map(parse)
  .filter((each) => !process.env.POLYLSP_TEST_QUICK || isQuick(each));

for (const { name, title, files, call, options = "{}", want, ...commands } of cases) {
  // The limit allows for a server's first install.
  test(`${title} (${name})`, { timeout: 600_000 }, async () => {
    const env = {};
    for (const server of new Set(Object.keys(files).flatMap((file) => PROVIDED[path.extname(file)] ?? [])))
      Object.assign(env, await provideServer(server));
    const own = project({ ...GIT, ...files }, { env });
    const succeeds = async (field: keyof typeof commands, when: string) => {
      const command = commands[field];
      if (command === undefined) return;
      const PATH = [path.join(repository, "node_modules", ".bin"), own.env.PATH ?? process.env.PATH].join(
        path.delimiter,
      );
      const variables = { PATH, REPO: path.resolve(repository), PYTHONDONTWRITEBYTECODE: "1" };
      const { status, stdout, stderr } = await own.run("sh", ["-ec", command], { env: variables });
      expect(status, `${field} ${when} the call: ${command}\n${stdout}${stderr}`).toBe(0);
    };

    await succeeds("setup", "before");
    await succeeds("judge", "before");
    const kit = own.newKit(JSON.parse(options));
    const outcome = await kit.lsp(JSON.parse(call) as Input).then(
      (answer) => answer as Reply,
      (error: unknown) => LspError.from(error),
    );
    await kit.close();
    await succeeds("judge", "after");
    if (!(outcome instanceof LspError)) await succeeds("after", "after");
    const shown = ({ file }: Location) => path.relative(own.root, file).replaceAll(path.sep, "/");
    for (const each of want.split(" and ")) check(each, outcome, shown);
  });
}
