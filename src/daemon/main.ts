// The daemon's program. Only `launch` starts it.
import { addressOf } from "./address.js";
import { Daemon } from "./daemon.js";
import { engineFor } from "./engine.js";

const [home = "", name = ""] = process.argv.slice(2);
const daemon = new Daemon(addressOf(home, name), engineFor(process.env));
for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"] as const) process.on(signal, () => daemon.stop(`of ${signal}`));
// A log that cannot be written, as on a full disk, is no reason to stop answering.
process.stderr.on("error", () => {});
await daemon.listen();
