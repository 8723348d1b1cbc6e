import type { Environment, Progress } from "../base/environment.js";
import type { ProtocolFeature } from "../client/capabilities.js";
import type { DriverFactory } from "../client/client.js";
import type { Behaviour, JsonObject } from "../client/types.js";
import type { Executable, Installable } from "../installers/types.js";
import type { Gap } from "../workspace/gaps.js";
import type { Mirror } from "../workspace/mirror.js";
import type { View } from "../workspace/view.js";

/** What a server can be asked for: what the protocol advertises, and what polylsp builds on it. */
export type Feature =
  | ProtocolFeature
  | "diagnostics"
  | "calls"
  | "organizeImports"
  | "addMissingImports"
  | "moveFile"
  | "moveSymbol"
  | "extract"
  | "inline";

export interface ServerSpec extends Installable, Behaviour {
  driver?: DriverFactory;
  /** Whether an error keeps the checker from looking for others. While one stands, a change cannot be verified. */
  stopsChecking?: (error: { code: string | number | null; source: string | undefined }) => boolean;
  /** Whether a warning means that the program would behave otherwise. A new one of these fails a verification. */
  changesBehaviour?: (warning: { code: string | number | null; source: string | undefined }) => boolean;
  /** The executable's name on PATH. */
  command: string;
  args: readonly string[];
  /** What it can do. Once it has run, its own word replaces this for the protocol's features. */
  features: readonly Feature[];
  /** Features that it advertises and does not deliver. */
  unusable?: readonly Feature[];
  /** Matches the commands that do nothing but ask for edits. No other is run: it could write behind a preview's back. */
  editCommands?: RegExp;
  /** The terms of a licence that is not free. Such a server is installed only by `polylsp install`. */
  licence?: string;
  /** The record follows the server's documentation, and has not been run against it. */
  untried?: boolean;
  /** What of the project's it runs and cannot be kept from running. Such a server is not started when untrusted. */
  alwaysRuns?: string;
  /** What keeps it from running anything of an untrusted project's. It is laid over the user's own settings too. */
  restrain?: (start: Start) => Restraints | Promise<Restraints>;
  /** It answers about any file of the workspace, whichever root the file has, so no second server is needed. */
  servesAnyRoot?: boolean;
  /** Where to look, in order, instead of PATH alone. It starts no server. Our own installs come after these. */
  locate?: (project: Project, onPath: (command: string) => Executable[]) => Executable[] | Promise<Executable[]>;
  /** Why an executable that the user named must not be started as this server. */
  vet?: (executable: Executable, project: Project) => Promise<string | undefined>;
  /** What depends on the project. It runs before each start. */
  configure?: (start: Start) => Configuration | Promise<Configuration>;
}

export interface Project {
  root: string;
  /** The disk. */
  view: View;
  env: Environment;
  home: string;
  /** Nothing that the project supplies may be run. */
  untrusted: boolean;
}

export interface Start extends Project {
  executable: Executable;
  /** Where the server will run: `root`, or its copy in a mirror. Paths given to the server start from here. */
  directory: string;
  mirror?: Mirror;
  /** A directory outside the project for what the server writes. It is kept between runs, and shared with mirrors. */
  cache: string;
  /** The same, but this process's alone, and removed when the server ends. */
  scratch: string;
  /** Finds or installs something that the server needs beside itself. It fails where installing is turned off. */
  provide: (tool: Installable) => Promise<Executable>;
  progress: Progress;
  signal: AbortSignal;
}

export interface Configuration {
  /** Replaces the program, as when a script is only a launcher. */
  executable?: Executable;
  args?: readonly string[];
  env?: Record<string, string>;
  initializationOptions?: JsonObject;
  settings?: JsonObject;
  /** Why this server's answers across files will be partial. */
  gaps?: Gap[];
  /** These are laid over the record's, where they need what `configure` found. */
  driver?: DriverFactory;
  behaviour?: Behaviour;
}

/** `args` come after the others. */
export type Restraints = Pick<Configuration, "args" | "env" | "initializationOptions" | "settings">;
