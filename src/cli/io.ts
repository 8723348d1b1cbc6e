import type { Shell } from "../daemon/wire.js";

/** All that a command knows of the process that it was typed in, so that a daemon can run it for another. */
export interface Io extends Shell {
  signal: AbortSignal;
  out: (text: string) => void;
  err: (text: string) => void;
  /** The text of a file, which may be one such as /dev/fd/63 that only that process has, or else of standard input. */
  read: (file?: string) => Promise<string>;
  beforeWrite?: () => Promise<void>;
}
