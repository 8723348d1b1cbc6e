import { randomUUID } from "node:crypto";
import type { Action } from "../actions/action.js";
import type { WriteOptions } from "../actions/parameters.js";
import { objectOf } from "../actions/reply.js";
import type { ScriptApi } from "../actions/script/api.js";
import { transactionOf } from "../actions/script/transaction.js";
import { describeTool, type ToolDefinition } from "../actions/tool.js";
import type { Answer, Lsp } from "../actions/types.js";
import { describeCaller, type Caller, type ScriptLimits } from "../base/caller.js";
import { DaemonClient } from "../daemon/client.js";
import { engineFor } from "../daemon/engine.js";
import { failureText } from "../mcp/failure.js";

export interface ToolkitOptions {
  /** What relative paths start from. It is also a boundary: files beyond it are `outside_root`. */
  root?: string;
  /** Refuses every write action, and takes the write functions from scripts. */
  readOnly?: boolean;
  /** Whether a missing server is installed on first use. Default: true. */
  autoInstall?: boolean;
  /** Runs nothing that the project supplies: no build scripts, build-tool imports or local binaries. */
  untrusted?: boolean;
  /** Told, in one short line at a time, what a slow call is doing. */
  onProgress?: (message: string) => void;
  /** A server's command line, or the name of an alternative, by language. */
  servers?: Record<string, string>;
  /** How long one call may take. Default: 15 minutes. */
  timeoutMs?: number;
  script?: Partial<ScriptLimits>;
  /** Laid over the process's environment, for this toolkit and its servers. */
  env?: Record<string, string | undefined>;
  /** Shares the daemon's servers with the command and MCP. A `transaction` still runs on servers of this process. */
  daemon?: boolean;
}

/** The tool for an agent framework. */
export interface Tool extends ToolDefinition {
  /** The text that MCP would answer with. A failure is text too, starting with `error`, so that a model can act on it. */
  call: (input: unknown, options?: { signal?: AbortSignal }) => Promise<string>;
}

export interface Toolkit {
  lsp: Lsp;
  readonly tool: Tool;
  /** Runs many reads and writes as one draft. Like every write, it is a preview unless `apply_edits` is true. */
  transaction: <Result>(
    work: (lsp: ScriptApi) => Result | Promise<Result>,
    options?: WriteOptions & { root?: string; signal?: AbortSignal },
  ) => Promise<Omit<Answer<"execute">, "result"> & { result: Result }>;
  /** Stops the servers, but not the daemon's. A later call starts them again. */
  close: () => Promise<void>;
}

export function openToolkit(
  { onProgress, env, daemon, ...options }: ToolkitOptions,
  { follow }: { follow: boolean },
): Toolkit {
  const environment = { ...process.env, ...env };
  const engine = engineFor(environment);
  const service = daemon ? new DaemonClient({ env: environment, cwd: process.cwd() }, engine) : engine;
  const id = randomUUID();
  const describe = () => describeCaller({ ...options, id, env: { ...process.env, ...env } });
  let known: Caller | undefined = follow ? undefined : describe();
  // The registry remembers its choices for as long as it is handed the same caller.
  const caller = () => {
    const now = follow || !known ? describe() : known;
    return known && (now === known || JSON.stringify(now) === JSON.stringify(known)) ? known : (known = now);
  };
  const optionsOf = (given?: { signal?: AbortSignal }) => ({ signal: given?.signal, progress: onProgress });
  let tool: Tool | undefined;

  return {
    lsp: ((input: unknown, given?: { signal?: AbortSignal }) =>
      service.answer(caller(), input, optionsOf(given))) as Lsp,
    get tool() {
      return (tool ??= {
        ...describeTool(caller().readOnly),
        call: (input, given) =>
          service.print(caller(), input, optionsOf(given)).then(
            ({ text }) => text,
            (error: unknown) => failureText(error, input),
          ),
      });
    },
    async transaction<Result>(
      work: (lsp: ScriptApi) => Result | Promise<Result>,
      { signal, ...input }: Parameters<Toolkit["transaction"]>[1] = {},
    ) {
      // What the user's own function throws comes back as it is.
      const thrown: unknown[] = [];
      const action = transactionOf(work, (error) => thrown.push(error)) as unknown as Action;
      const reply = await engine.run(caller(), action, input, optionsOf({ signal })).catch((error: unknown) => {
        throw thrown.length > 0 ? thrown[0] : error;
      });
      return objectOf(reply) as Answer<"execute"> & { result: Result };
    },
    close: () => service.close(),
  };
}
