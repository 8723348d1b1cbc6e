import { Command, CommanderError, Option } from "commander";
import type { Action } from "../actions/action.js";
import type { Engine } from "../actions/engine.js";
import { actionNamed, actions, ALIASES } from "../actions/index.js";
import { parameters, type ParameterName } from "../actions/parameters.js";
import { errorText } from "../actions/text.js";
import { describeCaller, isOn, positive, type CallerOptions } from "../base/caller.js";
import { invalid, LspError } from "../base/errors.js";
import { VERSION } from "../base/version.js";
import { inputOf, positionalsOf } from "./input.js";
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

/** Runs one command line, and returns its exit status: 2 for a malformed call, and 1 for any other failure. */
export async function runCommand(argv: readonly string[], engine: Engine, io: Io): Promise<number> {
  let status = 0;
  const program = new Command("polylsp")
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
  const options = () => callerOptions(program.opts<Flags>(), io);
  const caller = () => describeCaller({ ...options(), shell: true });
  const isJson = () => program.opts<Flags>().json === true || argv.includes("--json");
  const readOnly = argv.includes("--read-only") || isOn(io.env.POLYLSP_READ_ONLY);

  for (const action of actions) {
    const command = actionCommand(program, action, readOnly && action.effect === "write");
    command.action(async (targets: string[], flags: Record<string, unknown>) => {
      const input = await inputOf(action, targets, flags, io, program.opts<Flags>().root);
      const progress = (message: string) =>
        /^Starting |: /.test(message) && !io.colour ? undefined : io.err(`${message}\n`);
      const call = { signal: io.signal, colour: io.colour, progress };
      const { text, failed } = await engine.print(caller(), isJson() ? { ...input, output: "json" } : input, call);
      io.out(`${text}\n`);
      status = Number(failed);
    });
  }
  const other = (name: string, description: string) =>
    program.command(name).description(description).helpGroup("Set-up:");
  other("mcp", "serve the lsp tool over standard input and output").action(async () => {
    await (await import("../mcp/server.js")).serveMcp(options(), engine);
  });
  other("init <host>", "add the MCP server to a host: claude, codex, cursor, gemini or vscode")
    .option("--print", "print the file instead of writing it")
    .action(async (host: string, { print }: { print?: boolean }) =>
      (await import("./init.js")).init(host, print, caller(), io),
    );
  other("install [languages...]", "install the servers of some languages, or of the project's").action(
    async (names: string[]) => {
      status = await (await import("./install.js")).installServers(names, engine, caller(), io);
    },
  );
  other("doctor", "start the server of each of the project's languages, and say what to fix").action(async () => {
    status = await (await import("./doctor.js")).doctor(engine, caller(), io, isJson());
  });

  try {
    await program.parseAsync(argv, { from: "user" });
    return status;
  } catch (thrown) {
    if (thrown instanceof CommanderError && /^commander\.(help|version)/.test(thrown.code)) return thrown.exitCode && 2;
    const error = thrown instanceof CommanderError ? malformed(thrown, program.args[0]) : LspError.from(thrown);
    if (isJson()) io.out(`${JSON.stringify(error)}\n`);
    else io.err(`${errorText(error)}\n`);
    return error.code === "invalid_input" ? 2 : 1;
  }
}

/** Flags are the parameters in kebab-case. */
function actionCommand(program: Command, action: Action, hidden: boolean): Command {
  const { name, summary, details, effect, input } = action;
  const aliases = [name.replaceAll("_", "-"), ...Object.keys(ALIASES).filter((alias) => ALIASES[alias] === name)];
  const command = program
    .command(name, { hidden })
    .aliases(aliases.filter((alias) => alias !== name))
    .summary(summary)
    .description(`${summary}\n\n${details}`)
    .helpGroup(effect ? "Write (a preview without --apply):" : "Read:")
    .argument("[targets...]", positionalsOf(action));
  for (const key of Object.keys(input.shape).filter((each) => each !== "root") as ParameterName[]) {
    const { def, description } = parameters[key];
    const flag = `--${key.replaceAll("_", "-")}`;
    if (def.type === "array") command.option(`${flag} <value>`, `${description}; repeat the flag for more`, collect);
    else if (def.type !== "boolean") command.option(`${flag} <value>`, description);
    else if (key === "verify" || key === "include_declaration") {
      command.addOption(new Option(`${flag} [boolean]`).hideHelp()).option(`--no-${flag.slice(2)}`, description);
    } else command.option(flag, description);
  }
  return effect ? command.option("--apply", "the same as --apply-edits") : command;
}

function callerOptions(flags: Flags, { cwd, env }: Io): CallerOptions {
  const servers = (flags.server ?? []).map((pair) => {
    const [, language, command] = /^([^=]+)=(.+)$/s.exec(pair) ?? [];
    if (language && command) return [language, command] as const;
    throw invalid(`--server cannot be "${pair}".`, "Give it as LANGUAGE=COMMAND, such as python=ty.");
  });
  const timeoutMs = positive(flags.timeout, 1000);
  if (flags.timeout !== undefined && !timeoutMs)
    throw invalid(`--timeout cannot be "${flags.timeout}".`, "Give a number of seconds.");
  const { readOnly, untrusted, install: autoInstall } = flags;
  return {
    cwd,
    env,
    root: flags.root ?? flags.workspace,
    readOnly,
    untrusted,
    autoInstall,
    servers: Object.fromEntries(servers),
    timeoutMs,
  };
}

function malformed({ code, message }: CommanderError, command = ""): LspError {
  try {
    if (code === "commander.unknownCommand") actionNamed(command);
  } catch (error) {
    return LspError.from(error);
  }
  return invalid(
    message.replace(/^error: /, ""),
    `Run \`polylsp ${command} --help\` for the flags.`.replace("  ", " "),
  );
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
