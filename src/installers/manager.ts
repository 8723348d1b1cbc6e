import { probe } from "./probe.js";
import { managersFor, type ManagedVia } from "./routes.js";
import type { Job } from "./types.js";

/** The first of a route's programs that runs. Version managers and the Windows Store leave dead shims on PATH. */
export async function workingManager(via: ManagedVia, job: Job, args = ["--version"]): Promise<string> {
  const reasons: string[] = [];
  for (const command of managersFor(via, job.env)) {
    const result = await probe({ command, args: [], origin: "PATH" }, args, { ...job, cwd: job.prefix });
    if (result.ok) return command;
    reasons.push(result.reason);
  }
  throw new Error(reasons.join("\n"));
}
