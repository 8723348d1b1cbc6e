import { fileURLToPath } from "node:url";
import type { Caller } from "../base/caller.js";
import { initHost } from "../hosts/index.js";
import { catalogFor } from "../registry/catalog.js";
import { projectAround } from "../registry/roots.js";
import type { Io } from "./io.js";

export function init(host: string, print: boolean | undefined, caller: Caller, io: Io): void {
  const directory = caller.root ?? projectAround(catalogFor(caller).languages, caller.cwd) ?? caller.cwd;
  // Hosts start servers with a bare PATH, so both Node.js and this very install are named in full.
  const args = [fileURLToPath(new URL("cli.cjs", import.meta.url)), "mcp"];
  const { file, text, changed } = initHost({ host, directory, command: process.execPath, args, print });
  io.out(
    print ? text : changed ? `Added polylsp to ${file}. Restart ${host} to load it.\n` : `${file} is up to date.\n`,
  );
}
