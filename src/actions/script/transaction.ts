import { abortable } from "../../base/async.js";
import { invalid } from "../../base/errors.js";
import type { Workspace } from "../../workspace/workspace.js";
import { defineAction } from "../action.js";
import { transactions } from "../context.js";
import { writing } from "../parameters.js";
import type { ScriptApi } from "./api.js";
import { Draft } from "./draft.js";

/** Knows whether anything waited for it, so that a failure whose `await` was forgotten is not lost. */
class Watched<T> extends Promise<T> {
  awaited = false;

  static override get [Symbol.species](): PromiseConstructor {
    return Promise;
  }

  // oxlint-disable-next-line unicorn/no-thenable
  override then<A = T, B = never>(
    fulfilled?: ((value: T) => A | PromiseLike<A>) | null,
    rejected?: ((reason: unknown) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    this.awaited = true;
    return super.then(fulfilled, rejected);
  }
}

/** `execute` for a function of the library's user, which needs no sandbox. */
export function transactionOf<Result>(
  work: (lsp: ScriptApi) => Result | Promise<Result>,
  onThrow: (error: unknown) => void,
) {
  return defineAction({
    name: "execute",
    summary: "",
    details: "",
    example: {},
    effect: "script",
    queued: true,
    input: writing,
    render() {},
    async run(context, options) {
      const draft = new Draft(context);
      const holding: { workspace: Workspace | undefined } = { workspace: context.snapshot.view.workspace };
      const failures: { promise: Watched<unknown>; error: unknown }[] = [];
      let queue: Promise<unknown> = Promise.resolve();
      const enqueue = (name: string, args: unknown[]) => {
        if (!holding.workspace)
          return Promise.reject(
            invalid(`lsp.${name} was called after its transaction had ended.`, "Await it inside the transaction."),
          );
        const step = queue.then(() => draft.run(name, args));
        const promise = new Watched((resolve, reject) => void step.then(resolve, reject));
        queue = Promise.prototype.then.call(promise, undefined, (error: unknown) => failures.push({ promise, error }));
        return promise;
      };
      const drain = async () => {
        for (let last; last !== queue;) await (last = queue);
      };
      const lsp = Object.fromEntries(
        draft.functions.map((name) => [name, (...args: unknown[]) => enqueue(name, args)]),
      );
      try {
        const running = transactions.run(holding, async () => work(lsp as unknown as ScriptApi));
        running.catch(onThrow);
        const result = await abortable(running, context.signal);
        await drain();
        const lost = failures.find(({ promise }) => !promise.awaited);
        if (lost) throw lost.error;
        holding.workspace = undefined;
        return { result, logs: [] as string[], ...(await draft.finish(options)) };
      } finally {
        holding.workspace = undefined;
        await drain();
      }
    },
  });
}
