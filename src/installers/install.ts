import { mkdir, rm } from "node:fs/promises";
import { LspError } from "../base/errors.js";
import { withLock } from "./lock.js";
import { handshake, probe } from "./probe.js";
import { manualRemedy } from "./remedy.js";
import { describeRoute, obstacle } from "./routes.js";
import { allowedSilenceMs, reasonOf } from "./run.js";
import { findInstalled, prefixOf, toExecutable, toolDirectory, writeReceipt } from "./store.js";
import type { Executable, Installable, InstallContext, Installed, InstallRoute, Job } from "./types.js";

export async function install(tool: Installable, context: InstallContext): Promise<Executable> {
  const present = findInstalled(tool, context);
  if (present) return present;
  // A bad setting is reported once, as what it is, and not as the failure of each route.
  allowedSilenceMs(context.env);

  const { home, signal, progress } = context;
  const onWait = () => progress(`Waiting for another install of ${tool.name}`);
  try {
    let executable: Executable | undefined;
    while (!executable) {
      executable = await withLock(toolDirectory(tool, home), { signal, onWait }, async (lost) => {
        try {
          return findInstalled(tool, context) ?? (await tryRoutes(tool, context, lost));
        } catch (error) {
          // Another process took over while this one was suspended. Its result will do as well.
          if (lost.aborted) return undefined;
          throw error;
        }
      });
    }
    return executable;
  } catch (error) {
    if (signal?.aborted) {
      const message = `The install of ${tool.name} was cancelled.`;
      throw new LspError("cancelled", { message, remedy: "Repeat the call to start it again.", cause: error });
    }
    if (error instanceof LspError) throw error;
    throw new LspError("install_failed", {
      message: `${tool.name} could not be installed under ${home}: ${reasonOf(error)}`,
      remedy: `Set POLYLSP_HOME to a directory that you can write to. Or: ${manualRemedy(tool)}`,
      cause: error,
    });
  }
}

async function tryRoutes(tool: Installable, context: InstallContext, lost: AbortSignal): Promise<Executable> {
  const signal = context.signal ? AbortSignal.any([context.signal, lost]) : lost;
  const reasons: string[] = [];
  for (const route of tool.install) {
    let reason = obstacle(route, context.env);
    if (reason === undefined) {
      const prefix = prefixOf(tool, route, context.home);
      // Whatever is there has no receipt: an install that was killed half way left it.
      await remove(prefix);
      await mkdir(prefix);
      try {
        return await takeRoute(tool, route, { ...context, signal, prefix });
      } catch (error) {
        if (!lost.aborted) await remove(prefix);
        signal.throwIfAborted();
        reason = reasonOf(error);
      }
    }
    reasons.push(`\n- ${describeRoute(route)}: ${reason.replaceAll("\n", "\n    ")}`);
  }
  throw new LspError("install_failed", {
    message: `${tool.name} could not be installed.${reasons.join("") || " polylsp knows no way to install it."}`,
    remedy: manualRemedy(tool),
  });
}

async function takeRoute(tool: Installable, route: InstallRoute, job: Job): Promise<Executable> {
  job.progress(`Installing ${tool.name} (${describeRoute(route)})`);
  const installed = await carryOut(route, job);
  const executable = toExecutable(installed, route, job.prefix, job.env);
  if (!(route.via === "archive" && route.runtime)) await verify(tool, executable, job);
  writeReceipt(job.prefix, installed);
  job.progress(`Installed ${tool.name}`);
  return executable;
}

async function verify(tool: Installable, executable: Executable, job: Job): Promise<void> {
  const where = { ...job, cwd: job.prefix };
  const result = await (tool.probe
    ? probe(executable, tool.probe, where)
    : handshake(executable, tool.handshake ?? [], where));
  if (!result.ok) throw new Error(`it installed, but does not run: ${result.reason}`);
}

async function carryOut(route: InstallRoute, job: Job): Promise<Installed> {
  switch (route.via) {
    case "npm":
      return (await import("./npm.js")).installNpm(route, job);
    case "go":
      return (await import("./go.js")).installGo(route, job);
    case "rustup":
      return (await import("./rustup.js")).installRustup(route, job);
    case "gem":
      return (await import("./gem.js")).installGem(route, job);
    case "pypi":
      return (await import("./pypi.js")).installPypi(route, job);
    case "conda":
      return (await import("./conda.js")).installConda(route, job);
    case "archive":
      return (await import("./archive.js")).installArchive(route, job);
  }
}

/** Windows holds on to the files of a process for a moment after it has gone. */
function remove(directory: string): Promise<void> {
  return rm(directory, { recursive: true, force: true, maxRetries: 5 });
}
