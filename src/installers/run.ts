import path from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Environment } from "../base/environment.js";
import { LspError, messageOf } from "../base/errors.js";
import { spawnOwned } from "../base/process.js";
import type { Job } from "./types.js";

const KEPT_CHARACTERS = 64_000;
const REPORTED_LINES = 12;
const PROGRESS_INTERVAL_MS = 2000;
/** A step that never stops printing ends here. */
export const STEP_LIMIT_MS = 30 * 60_000;

export interface RunOptions {
  cwd?: string;
  env: Environment;
  signal?: AbortSignal;
  limitMs: number;
  /** How long the program may print nothing. */
  silenceMs?: number;
  onOutput?(text: string): void;
  /** Sent on stdin, which then stays open: the run succeeds as soon as stdout satisfies `until`, and only then. */
  exchange?: { input: string; until(stdout: string): boolean };
}

export interface Output {
  stdout: string;
  /** The end of stdout and stderr, as they came. */
  all: string;
}

/** Runs a program to its end. Anything but success is an error that holds the command, the cause and the last output. */
export async function run(command: string, args: readonly string[], options: RunOptions): Promise<Output> {
  const { signal, limitMs, silenceMs = limitMs, exchange } = options;
  signal?.throwIfAborted();
  const { child, kill } = spawnOwned(command, args, options);
  const output: Output = { stdout: "", all: "" };
  const timers: NodeJS.Timeout[] = [];
  let onAbort = () => {};

  // The first verdict stands, and is given once the process has gone, so that nothing still writes to an install.
  const failure = await new Promise<string | undefined>((resolve) => {
    let verdict: { failure?: string } | undefined;
    const stop = (cause?: string) => {
      verdict ??= { failure: cause };
      if (child.exitCode !== null || child.signalCode !== null) resolve(verdict.failure);
      kill();
    };
    child.on("error", (error) => resolve(`could not be started (${error.message})`));
    child.on("exit", () => verdict && resolve(verdict.failure));
    child.on("close", (status, killedBy) => {
      if (verdict) resolve(verdict.failure);
      else if (status === 0) resolve(exchange && "exited without answering");
      else resolve(killedBy ? `was killed by ${killedBy}` : `exited with status ${status}`);
    });
    if (child.pid === undefined) return;

    const limit = setTimeout(() => stop(`did not ${exchange ? "answer" : "finish"} in ${limitMs / 1000} s`), limitMs);
    const silence = setTimeout(() => stop(`stalled: it printed nothing for ${silenceMs / 1000} s`), silenceMs);
    timers.push(limit, silence);
    onAbort = () => stop("was cancelled");
    signal?.addEventListener("abort", onAbort);

    const record = (text: string) => {
      if (verdict) return;
      output.all = (output.all + text).slice(-KEPT_CHARACTERS);
      silence.refresh();
      options.onOutput?.(text);
    };
    child.stderr.setEncoding("utf8").on("data", record);
    child.stdout.setEncoding("utf8").on("data", (text: string) => {
      record(text);
      const stdout = output.stdout + text;
      output.stdout = stdout.slice(-KEPT_CHARACTERS);
      if (exchange?.until(stdout)) stop();
    });
    if (exchange) child.stdin.write(exchange.input);
    else child.stdin.end();
  });

  for (const timer of timers) clearTimeout(timer);
  signal?.removeEventListener("abort", onAbort);
  // A descendant that left the group could otherwise hold these open, and us with them.
  for (const stream of [child.stdin, child.stdout, child.stderr]) stream?.destroy();
  signal?.throwIfAborted();
  if (failure === undefined) return output;
  const last = lines(output.all).slice(-REPORTED_LINES);
  throw new Error([`\`${[command, ...args].join(" ")}\` ${failure}${last.length > 0 ? ":" : ""}`, ...last].join("\n"));
}

/** One step of an install, run inside the prefix so that no project's settings reach it. */
export async function step(
  job: Job,
  command: string,
  args: readonly string[],
  { env, quiet = false }: { env?: Environment; quiet?: boolean } = {},
): Promise<Output> {
  const report = throttle(job.progress);
  return run(command, args, {
    cwd: job.prefix,
    env: { ...job.env, ...env },
    signal: job.signal,
    limitMs: STEP_LIMIT_MS,
    silenceMs: allowedSilenceMs(job.env, quiet),
    onOutput(text) {
      const line = lines(text).at(-1);
      if (line) report(`${path.parse(command).name}: ${line.trim().slice(0, 100)}`);
    },
  });
}

/** `quiet` is for managers that say nothing during a whole download or compilation. */
export function allowedSilenceMs(env: Environment, quiet = false): number {
  const setting = env.POLYLSP_INSTALL_TIMEOUT;
  if (!setting) return quiet ? 600_000 : 120_000;
  if (Number(setting) > 0) return Math.min(Number(setting) * 1000, STEP_LIMIT_MS);
  throw new LspError("invalid_config", {
    message: `POLYLSP_INSTALL_TIMEOUT is ${JSON.stringify(setting)}, which is not a positive number of seconds.`,
    remedy: "Set it to the seconds for which an install may make no progress, such as 300, or unset it.",
  });
}

export function throttle(progress: Job["progress"]): Job["progress"] {
  let last = performance.now();
  return (message) => {
    if (performance.now() - last < PROGRESS_INTERVAL_MS) return;
    last = performance.now();
    progress(message);
  };
}

/** The cause of a failure. Passwords in registry and proxy addresses stay out of it. */
export function reasonOf(error: unknown): string {
  const cause = error instanceof Error && error.cause instanceof Error ? ` (${reasonOf(error.cause)})` : "";
  return hideCredentials(messageOf(error)) + cause;
}

function lines(text: string): string[] {
  return hideCredentials(stripVTControlCharacters(text))
    .split(/[\r\n]+/)
    .filter((line) => line.trim() !== "")
    .map((line) => line.slice(0, 400));
}

function hideCredentials(text: string): string {
  return text.replaceAll(/:\/\/[^\s/]+@/g, "://***@");
}
