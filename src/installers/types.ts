import type { Environment, Progress } from "../base/environment.js";

/** A program ready to be spawned. */
export interface Executable {
  /** An absolute path. */
  command: string;
  /** Arguments that come before the server's own, such as the script for a runtime. */
  args: string[];
  /** Variables that the program needs on top of the caller's. */
  env?: Record<string, string>;
  /** The directory that an install of ours lives in. */
  prefix?: string;
  /** Where it came from, for `status` and `doctor`: "PATH", "bundled", "npm pyright@1.1.414". */
  origin: string;
}

/** One pinned way to install a program. */
export type InstallRoute =
  | { via: "npm"; packages: Record<string, string>; bin: string }
  | { via: "go"; package: string; version: string; bin: string };

/** A program that polylsp can install. */
export interface Installable {
  name: string;
  /** Tried in order; the first that this machine can take and whose result passes the probe is used. */
  install: readonly InstallRoute[];
  /** Commands that a person can run instead, when every route fails. */
  manual: { any?: string; brew?: string; apt?: string; winget?: string };
  /** Arguments with which a working copy exits with status 0, ideally printing its version. */
  probe?: readonly string[];
}

export interface InstallContext {
  /** POLYLSP_HOME. */
  home: string;
  env: Environment;
  progress: Progress;
  signal?: AbortSignal;
}
