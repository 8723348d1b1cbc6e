import type { Exchange } from "../daemon/link.js";
import type { DaemonClient } from "../daemon/client.js";
import type { Io } from "./io.js";

/** These belong to the process that they were typed in, or need no server. */
const LOCAL = new Set(["mcp", "init", "install", "doctor", "daemon", "help"]);
const HELP = new Set(["--help", "-h", "--version", "-V"]);
const FLAGS_WITH_VALUES = new Set(["--root", "--workspace", "--server", "--timeout"]);

/** Runs a command line on the daemon, which also parses it, or else in this process. Returns the exit status. */
export async function dispatch(argv: readonly string[], daemon: DaemonClient, io: Io): Promise<number> {
  const name = argv.find((word, index) => !word.startsWith("-") && !FLAGS_WITH_VALUES.has(argv[index - 1] ?? ""));
  if (name !== undefined && !argv.some((word) => HELP.has(word))) {
    // The daemon starts up while the MCP server is loading.
    if (name === "mcp") void daemon.connect();
    // `status` starts nothing, not even a daemon.
    if (!LOCAL.has(name) && (name !== "status" || (await daemon.isRunning()))) {
      const { cwd, env, colour, watched } = io;
      const exchange: Exchange = { signal: io.signal, progress: io.err, read: io.read };
      const result = await daemon.request({ method: "command", argv, shell: { cwd, env, colour, watched } }, exchange);
      if (result) {
        io.out(result.stdout);
        return result.status;
      }
    }
  }
  return (await import("./local.js")).runHere(argv, daemon, io, name);
}
