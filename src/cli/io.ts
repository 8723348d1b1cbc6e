import type { Environment } from "../base/environment.js";

/** Where a command was typed, as plain data. */
export interface Shell {
  cwd: string;
  env: Environment;
  /** Whether standard output is a terminal that wants colour. */
  colour: boolean;
  /** Whether standard error is a terminal, so that someone is watching the progress. */
  watched: boolean;
}

/** All that a command knows of the process that it was typed in, so that a daemon can run it for another. */
export interface Io extends Shell {
  signal: AbortSignal;
  out: (text: string) => void;
  err: (text: string) => void;
  /** The text of a file, which may be one such as /dev/fd/63 that only that process has, or else of standard input. */
  read: (file?: string) => Promise<string>;
  beforeWrite?: () => Promise<void>;
}
