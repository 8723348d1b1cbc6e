import { probe } from "./probe.js";
import { managersFor, runtimesFor, type ManagedVia } from "./routes.js";
import type { Job, Runtime } from "./types.js";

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

/** Fails unless some copy of the runtime on this machine runs and is new enough. */
export async function requireRuntime(runtime: Runtime, job: Job): Promise<void> {
  const reasons = [`it needs \`${runtime.command}\` ${runtime.minimum} or later`];
  for (const command of runtimesFor(runtime, job.env)) {
    const result = await probe({ command, args: [], origin: "PATH" }, runtime.probe, { ...job, cwd: job.prefix });
    // A first release, such as "21", has no dot for `version` to be recognised by.
    const major = result.ok ? /\d+/.exec(result.output.slice(result.output.search(/version|$/i)))?.[0] : undefined;
    if (Number(major) >= runtime.minimum) return;
    reasons.push(result.ok ? `${command} is version ${major ?? "unknown"}` : result.reason);
  }
  throw new Error(reasons.join("\n"));
}
