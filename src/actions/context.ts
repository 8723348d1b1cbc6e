import { AsyncLocalStorage } from "node:async_hooks";
import { setMaxListeners } from "node:events";
import { abortable, LONGEST_TIMER_MS } from "../base/async.js";
import type { Caller } from "../base/caller.js";
import type { Progress } from "../base/environment.js";
import { cancelled, LspError } from "../base/errors.js";
import { listed } from "../base/words.js";
import { recover } from "../edits/journal/index.js";
import { Overtaken } from "../edits/land.js";
import { Call, finishCall, Notes, type Setting } from "../registry/call.js";
import { catalogFor } from "../registry/catalog.js";
import type { Registry } from "../registry/registry.js";
import { Scope } from "../registry/scope.js";
import type { Slot } from "../registry/slot.js";
import { View } from "../workspace/view.js";
import type { Workspace } from "../workspace/workspace.js";

export interface CallOptions {
  signal?: AbortSignal;
  progress?: Progress;
  /** Awaited just before the disk is written. A daemon asks its client here whether it is still waiting. */
  beforeWrite?: () => Promise<void>;
}

export interface Terms {
  /** A path in the workspace that the call is about. Nothing stands for the root, and null for no workspace. */
  anchor: string | null | undefined;
  writes: boolean;
  /** Whether the work may be done again, when a server dies or a file changes under it. */
  repeatable: boolean;
}

/** The workspace that the running code's own transaction holds, for as long as it does. */
export const transactions = new AsyncLocalStorage<{ workspace: Workspace | undefined }>();

/** A server that has said nothing for this long when a call gives up on it is taken to hang. */
const HUNG_MS = 300_000;
const ATTEMPTS = 10;

/** Gives some work its scope and its deadline. The deadline's timer is all that keeps the process alive meanwhile. */
export async function withSetting<T>(
  registry: Registry,
  caller: Caller,
  root: string | undefined,
  options: CallOptions,
  work: (setting: Setting) => Promise<T>,
): Promise<T> {
  const ending = new AbortController();
  // Each request in flight listens to it, and Node warns past ten.
  setMaxListeners(0, ending.signal);
  const slots = new Set<Slot>();
  const cancel = () => ending.abort(cancelled());
  if (options.signal?.aborted) cancel();
  options.signal?.addEventListener("abort", cancel);
  const expire = () => ending.abort(timedOut(caller, [...slots]));
  const deadline = setTimeout(expire, Math.min(caller.timeoutMs, LONGEST_TIMER_MS));
  let setting: Setting | undefined;
  try {
    ending.signal.throwIfAborted();
    const catalog = catalogFor(caller);
    const scope = new Scope(caller, catalog, registry, root);
    const progress: Progress = (message) => options.progress?.(message);
    const { signal } = ending;
    const beforeWrite = () => abortable(options.beforeWrite?.() ?? Promise.resolve(), signal);
    setting = {
      caller,
      catalog,
      registry,
      scope,
      signal,
      progress,
      beforeWrite,
      slots,
      doubles: new Map(),
      isApart: false,
      trials: 0,
    };
    return await work(setting);
  } catch (error) {
    throw LspError.from(ending.signal.aborted && !(error instanceof LspError) ? ending.signal.reason : error);
  } finally {
    if (setting) await finishCall(setting);
    clearTimeout(deadline);
    options.signal?.removeEventListener("abort", cancel);
  }
}

/** Runs some work on the disk as it is now, under the workspace's lock. */
export async function withCall<T>(setting: Setting, terms: Terms, work: (call: Call) => Promise<T>): Promise<T> {
  const { registry, scope, caller, signal } = setting;
  if (terms.anchor === null) return work(new Call(setting, View.of(registry.workspace(scope.root)), new Notes(), true));
  const workspace = registry.workspace(scope.workspaceFor(terms.anchor));
  if (transactions.getStore()?.workspace === workspace) {
    throw new LspError("invalid_input", {
      message: "This call was made inside a transaction on the same workspace, and would wait for it for ever.",
      remedy: "Use the lsp object that the transaction gave you, or make the call after it has ended.",
    });
  }
  return workspace.lock.hold(terms.writes, signal, async () => {
    const recovered = recover({ home: caller.home, root: workspace.root });
    for (let attempt = 1; ; attempt++) {
      await workspace.catchUp();
      const view = View.of(workspace);
      const stopWatching = view.watch();
      const once = () => {
        const call = new Call(setting, view, new Notes(), terms.repeatable && !terms.writes);
        for (const warning of recovered) call.notes.warn(warning);
        return work(call);
      };
      // A file that changed under a read may be newer to the server than to us, and then no position can be trusted.
      const moved = () => (terms.writes || !terms.repeatable || signal.aborted ? [] : view.outdated());
      let changed: string[];
      try {
        const result = await (terms.repeatable ? Call.surviving(once) : once());
        if ((changed = moved()).length === 0) return result;
      } catch (error) {
        // A write is planned again only if what it names and what it changes are still as the caller knew them.
        const replans =
          error instanceof Overtaken && terms.repeatable && !error.clashes && !error.files.includes(terms.anchor ?? "");
        if ((changed = replans ? error.files : moved()).length === 0) throw error;
      } finally {
        stopWatching();
      }
      if (attempt < ATTEMPTS) continue;
      throw new LspError("conflict", {
        message: `${listed(changed)} changed during each of ${ATTEMPTS} attempts. Nothing was written.`,
        remedy: "Repeat the call when whatever is writing has finished.",
      });
    }
  });
}

function timedOut({ timeoutMs }: Caller, slots: Slot[]): LspError {
  const names = (...states: string[]) =>
    listed([
      ...new Set(slots.filter(({ state }) => states.includes(state)).map((slot) => slot.placement.choice.spec.name)),
    ]);
  const [installing, indexing, others] = [
    names("installing"),
    names("starting", "indexing"),
    names("ready", "stopped"),
  ];
  for (const { client } of slots) if (client && Date.now() - client.channel.lastHeard > HUNG_MS) client.channel.kill();
  const cause =
    (installing && `still installing ${installing}`) ||
    (indexing && `${indexing} is still indexing`) ||
    (others && `${others} is still indexing, or still working on the request`) ||
    "another call is still writing to this workspace";
  return new LspError("timeout", {
    message: `No answer within ${timeoutMs / 1000} s: ${cause}. Nothing was written.`,
    remedy: "Repeat the call; installing and indexing go on meanwhile. POLYLSP_TIMEOUT sets the limit in seconds.",
  });
}
