import { Command, CommanderError, Option } from "commander";
import { describeCaller, positive, type Caller, type CallerOptions } from "../base/caller.js";
import { invalid, LspError } from "../base/errors.js";
import { VERSION } from "../base/version.js";
import { commandIn } from "./dispatch.js";
import type { Io } from "./io.js";

interface Flags {
  root?: string;
  workspace?: string;
  readOnly?: boolean;
  untrusted?: boolean;
  install?: boolean;
  server?: string[];
  timeout?: string;
  json?: boolean;
}

/** One command line, with the flags that every command takes. The commands are added to `root`. */
export class Program {
  readonly root: Command;
  /** A command that has printed a failure sets this. */
  status = 0;

  constructor(
    readonly argv: readonly string[],
    readonly io: Io,
  ) {
    this.root = new Command("polylsp")
      .description("A compiler's view of any project. A target is a name, a file, or file:line:column.")
      .version(VERSION)
      .helpCommand(false)
      .exitOverride()
      .configureOutput({ writeOut: io.out, writeErr: io.err, outputError() {}, getOutHelpWidth: () => 110 })
      .option("--root <dir>", "the project's directory; nothing outside it can be named")
      .addOption(new Option("--workspace <dir>").hideHelp())
      .option("--json", "print the answer, or the error, as JSON")
      .option("--read-only", "refuse every write")
      .option("--untrusted", "run nothing that the project supplies")
      .option("--no-install", "never install a server")
      .option("--server <language=command>", "a server's command, or the name of an alternative", collect)
      .option("--timeout <seconds>", "how long a call may take")
      .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() });
  }

  get name(): string | undefined {
    return commandIn(this.argv);
  }

  get json(): boolean {
    return this.argv.includes("--json");
  }

  get options(): CallerOptions {
    const flags = this.root.opts<Flags>();
    const servers = (flags.server ?? []).map((pair) => {
      const [, language, command] = /^([^=]+)=(.+)$/s.exec(pair) ?? [];
      if (language && command) return [language, command] as const;
      throw invalid(`--server cannot be "${pair}".`, "Give it as LANGUAGE=COMMAND, such as python=ty.");
    });
    const timeoutMs = positive(flags.timeout, 1000);
    if (flags.timeout !== undefined && !timeoutMs)
      throw invalid(`--timeout cannot be "${flags.timeout}".`, "Give a number of seconds.");
    const { readOnly, untrusted, install: autoInstall } = flags;
    const { cwd, env } = this.io;
    const root = flags.root ?? flags.workspace;
    return { cwd, env, root, readOnly, untrusted, autoInstall, servers: Object.fromEntries(servers), timeoutMs };
  }

  get caller(): Caller {
    return describeCaller({ ...this.options, shell: true });
  }

  /** Runs the command, and returns its exit status. */
  async run(): Promise<number> {
    try {
      await this.root.parseAsync(this.argv, { from: "user" });
      return this.status;
    } catch (thrown) {
      if (!(thrown instanceof CommanderError)) return reportFailure(thrown, this.json, this.io);
      if (/^commander\.(help|version)/.test(thrown.code)) return thrown.exitCode && 2;
      return reportFailure(await malformed(thrown, this.root.args[0]), this.json, this.io);
    }
  }
}

/** Prints a failure, and returns the exit status: 2 for a malformed call, and 1 for any other. */
export async function reportFailure(thrown: unknown, json: boolean, io: Io): Promise<number> {
  const error = LspError.from(thrown);
  if (json) io.out(`${JSON.stringify(error)}\n`);
  else io.err(`${(await import("../actions/text.js")).errorText(error)}\n`);
  return error.code === "invalid_input" ? 2 : 1;
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

async function malformed({ code, message }: CommanderError, command = ""): Promise<unknown> {
  try {
    if (code === "commander.unknownCommand") (await import("../actions/index.js")).actionNamed(command);
  } catch (error) {
    return error;
  }
  return invalid(
    message.replace(/^error: /, ""),
    `Run \`polylsp ${command} --help\` for the flags.`.replace("  ", " "),
  );
}
