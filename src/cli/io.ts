import type { Environment } from "../base/environment.js";

/** All that a command knows of the process that it was typed in, so that a daemon can run it for another. */
export interface Io {
  cwd: string;
  env: Environment;
  /** Whether standard output is a terminal that wants colour. */
  colour: boolean;
  signal: AbortSignal;
  out: (text: string) => void;
  err: (text: string) => void;
  /** Standard input, read to its end. */
  input: () => Promise<string>;
}
