// The daemon's program, which gives it the command line to run for its clients. Only `launch` starts it.
import { addressOf } from "./daemon/address.js";
import { Daemon } from "./daemon/daemon.js";
import { engineFor } from "./daemon/engine.js";
import { loadParser } from "./workspace/parser.js";

const [home = "", name = ""] = process.argv.slice(2);
const engine = engineFor(process.env);
const daemon = new Daemon(addressOf(home, name), engine, async ({ argv, shell }, { progress, ...client }) => {
  // Only a command line needs these, and the first answer over MCP should not wait for them.
  const [{ addActions }, { Program }] = await Promise.all([import("./cli/command.js"), import("./cli/program.js")]);
  // The output goes with the result, so that a command that has to be repeated prints it once.
  let stdout = "";
  const program = new Program(argv, { ...shell, ...client, out: (text) => (stdout += text), err: progress });
  const status = await addActions(program, engine).run();
  return { status, stdout };
});
for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"] as const) process.on(signal, () => daemon.stop(`of ${signal}`));
// A log that cannot be written, as on a full disk, is no reason to stop answering.
process.stderr.on("error", () => {});
await Promise.all([daemon.listen(), loadParser()]);
