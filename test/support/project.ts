import { spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { createToolkit, type Location, type Toolkit, type ToolkitOptions } from "polylsp";
import { expect, onTestFinished } from "vitest";
import { testCache } from "./servers.js";

export const repository = fileURLToPath(new URL("../..", import.meta.url));
export const cli = path.join(repository, "dist", "cli.js");
/** Shared by all tests, so that each server is installed once. */
export const testHome = path.join(testCache, "home");

/** Texts by relative path. ‸ is the cursor, and «» surrounds each expected location. */
export type Files = Record<string, string | Buffer>;

export interface Ran {
  status: number | null;
  stdout: string;
  stderr: string;
}

/** A throw-away project on disk, and the doors to it. */
export class Project {
  readonly root: string;
  /** Where ‸ stood. Spread it into a call. */
  cursor = { file: "", line: 0, character: 0 };
  readonly env: Record<string, string | undefined>;
  readonly #marks = new Map<string, string[]>();
  readonly #kits: Toolkit[] = [];
  readonly #parent = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "polylsp-")));

  constructor(
    files: Files,
    private readonly options: ToolkitOptions & { name?: string } = {},
  ) {
    this.root = path.join(this.#parent, options.name ?? "project");
    this.env = { POLYLSP_HOME: testHome, POLYLSP_NO_DAEMON: "1", ...options.env };
    fs.mkdirSync(this.root, { recursive: true });
    this.write(files);
  }

  /** The toolkit that `lsp` uses, bounded by the project's root. */
  get kit(): Toolkit {
    return this.#kits[0] ?? this.newKit();
  }

  get lsp(): Toolkit["lsp"] {
    return this.kit.lsp;
  }

  /** The «» places, in the form that `places` gives. */
  get marked(): string[] {
    return [...this.#marks.values()].flat().sort();
  }

  newKit(options: ToolkitOptions = {}): Toolkit {
    const kit = createToolkit({ root: this.root, ...this.options, ...options, env: { ...this.env, ...options.env } });
    this.#kits.push(kit);
    return kit;
  }

  path(file: string): string {
    return path.join(this.root, file);
  }

  write(files: Files): void {
    for (const [file, content] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
      fs.writeFileSync(this.path(file), typeof content === "string" ? this.#unmarked(file, content) : content);
    }
  }

  remove(file: string): void {
    fs.rmSync(this.path(file), { recursive: true });
    this.#marks.delete(file);
  }

  read(file: string): string {
    return fs.readFileSync(this.path(file), "utf8");
  }

  /** Every file's bytes, one character each, by relative path. */
  snapshot(): Record<string, string> {
    const files = fs.readdirSync(this.root, { recursive: true, encoding: "utf8" }).sort();
    const plain = files.filter((file) => fs.lstatSync(this.path(file)).isFile());
    return Object.fromEntries(plain.map((file) => [slashed(file), fs.readFileSync(this.path(file), "latin1")]));
  }

  /** Locations as sorted `file:line:character-character`. */
  places(locations: readonly Location[]): string[] {
    const place = ({ file, start, end }: Location) =>
      `${slashed(path.relative(this.root, file))}:${start.line}:${start.character}-${end.character}`;
    return locations.map(place).sort();
  }

  /** Asserts that the references of the cursor, or of a name, are whole and exactly the «» places. */
  async expectReferences(target: { symbol: string; file?: string } | Project["cursor"] = this.cursor) {
    const answer = await this.lsp({ action: "references", ...target });
    const found = { places: this.places(answer.references), complete: answer.complete, warnings: answer.warnings };
    expect(found).toEqual({ places: this.marked, complete: true, warnings: [] });
    return answer;
  }

  /** Runs the built command in the project. */
  cli(args: string[], options: RunOptions = {}): Promise<Ran> {
    return this.run(process.execPath, [cli, ...args], options);
  }

  run(command: string, args: string[], { cwd = this.root, env, input = "" }: RunOptions = {}): Promise<Ran> {
    const child = spawn(command, args, { cwd, env: { ...process.env, ...this.env, ...env } });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text: string) => (output[name] += text));
    }
    child.stdin.on("error", () => {}).end(input);
    return new Promise((resolve, reject) => {
      child.on("error", reject).on("close", (status) => resolve({ status, ...output }));
    });
  }

  async close(): Promise<void> {
    await Promise.all(this.#kits.map((kit) => kit.close()));
    fs.rmSync(this.#parent, { recursive: true, force: true, maxRetries: 3 });
  }

  #unmarked(file: string, text: string): string {
    const marks: string[] = [];
    for (const [index, line] of text
      .replace(/^\uFEFF/, "")
      .split(/\r\n|\n|\r/)
      .entries()) {
      const column = (offset: number) => line.slice(0, offset).replace(/[‸«»]/g, "").length;
      if (line.includes("‸")) this.cursor = { file, line: index + 1, character: column(line.indexOf("‸")) };
      for (const { index: start, 0: match } of line.matchAll(/«[^»]*»/g)) {
        marks.push(`${file}:${index + 1}:${column(start)}-${column(start + match.length)}`);
      }
    }
    this.#marks.set(file, marks);
    return text.replace(/[‸«»]/g, "");
  }
}

interface RunOptions {
  cwd?: string;
  env?: Record<string, string | undefined>;
  input?: string;
}

/** A project that lasts as long as the current test. */
export function project(files: Files, options?: ConstructorParameters<typeof Project>[1]): Project {
  const made = new Project(files, options);
  onTestFinished(() => made.close());
  return made;
}

/** A copy of examples/shop, with some more files. */
export function exampleProject(files: Files = {}): Project {
  const copy = project(files);
  fs.cpSync(path.join(repository, "examples", "shop"), copy.root, { recursive: true });
  return copy;
}

/** What a marked text becomes when every «» place is renamed. */
export function renamed(text: string, name: string): string {
  return text.replace(/«[^»]*»/g, name).replaceAll("‸", "");
}

export const TSCONFIG = JSON.stringify({
  compilerOptions: { strict: true, module: "preserve", target: "es2022", noEmit: true },
});

function slashed(file: string): string {
  return file.replaceAll(path.sep, "/");
}
