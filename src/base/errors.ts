export type ErrorCode =
  | "invalid_input"
  | "invalid_config"
  | "unsupported_language"
  | "unsupported_action"
  | "ambiguous"
  | "not_found"
  | "outside_root"
  | "read_only"
  | "install_failed"
  | "server_failed"
  | "timeout"
  | "cancelled"
  | "incomplete"
  | "verification_failed"
  | "conflict"
  | "write_failed"
  | "script_failed"
  | "limit_exceeded"
  | "internal";

/** One of several declarations that an ambiguous name could mean. `target` can be passed back as `symbol`. */
export interface Candidate {
  file: string;
  start: { line: number; character: number };
  end: { line: number; character: number };
  path: string;
  kind: string;
  target: string;
}

export interface ErrorDetails {
  /** What the caller can do about it. */
  remedy: string;
  candidates?: Candidate[];
  suggestions?: string[];
  /** What a script printed before it failed. */
  logs?: string[];
}

/** An error as plain data: what `--json` prints, and what crosses the daemon's socket. */
export interface ErrorJson extends ErrorDetails {
  error: string;
  code: ErrorCode;
}

/** Every failure that polylsp reports: `message` names the cause and `remedy` the way out. */
export class LspError extends Error {
  override readonly name = "LspError";
  readonly code: ErrorCode;
  readonly remedy: string;
  readonly candidates?: Candidate[];
  readonly suggestions?: string[];
  readonly logs?: string[];

  constructor(code: ErrorCode, details: ErrorDetails & { message: string; cause?: unknown }) {
    super(details.message, details.cause === undefined ? undefined : { cause: details.cause });
    this.code = code;
    this.remedy = details.remedy;
    this.candidates = details.candidates;
    this.suggestions = details.suggestions;
    this.logs = details.logs;
  }

  /** Wraps whatever was thrown, so that no door ever shows an error without a code and a remedy. */
  static from(error: unknown): LspError {
    if (error instanceof LspError) return error;
    return new LspError("internal", {
      message: messageOf(error),
      remedy: "Repeat the call. If it fails again, run `polylsp doctor` and report this message.",
      cause: error,
    });
  }

  static fromJSON({ error, code, ...details }: ErrorJson): LspError {
    return new LspError(code, { message: error, ...details });
  }

  toJSON(): ErrorJson {
    const { code, remedy, candidates, suggestions, logs } = this;
    return { error: this.message, code, remedy, candidates, suggestions, logs };
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function systemCode(error: unknown): string | undefined {
  return typeof error === "object" && error !== null && "code" in error && typeof error.code === "string"
    ? error.code
    : undefined;
}

/** What some work returns, or nothing if it throws. For failures whose cause makes no difference. */
export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export function invalid(message: string, remedy: string): LspError {
  return new LspError("invalid_input", { message, remedy });
}

export function cancelled(): LspError {
  return new LspError("cancelled", { message: "The call was cancelled.", remedy: "Nothing was written." });
}
