import { execFile } from "node:child_process";
import type { Lsp } from "polylsp";
import { cli, createToolkit, env, Host } from "../doors.js";

export interface LoadClient {
  lsp: Lsp;
  /** Its process, if it has one that lasts. */
  pid?: number;
  close?: () => Promise<void>;
}

type Input = Record<string, string | number | boolean>;

/** Each door to the daemon, made to answer as the library does. */
export const DOORS = {
  mcp(root) {
    const host = new Host(root);
    const lsp = async (input: Input): Promise<unknown> => JSON.parse(await host.call({ ...input, output: "json" }));
    return { lsp: lsp as unknown as Lsp, pid: host.child.pid, close: () => host.close() };
  },
  library: (root) => createToolkit({ root, env, daemon: true }),
  command(cwd) {
    const lsp = ({ action, ...input }: Input) => {
      const flags = Object.entries(input).map(([key, value]) => {
        const flag = key.replaceAll("_", "-");
        return value === true ? `--${flag}` : value === false ? `--no-${flag}` : `--${flag}=${value}`;
      });
      return new Promise((resolve, reject) => {
        // The exit status is 1 for errors among the diagnostics too.
        execFile(process.execPath, [cli, String(action), ...flags, "--json"], { cwd, env }, (_failure, out, err) => {
          if (out.startsWith('{"action"')) resolve(JSON.parse(out));
          else reject(new Error(out + err));
        });
      });
    };
    return { lsp: lsp as unknown as Lsp };
  },
} satisfies Record<string, (root: string) => LoadClient>;
