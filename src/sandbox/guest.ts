import type { Argument, Call, Failure, Reply } from "./protocol.js";

/**
 * Sets up `lsp` and `console` inside the sandbox, and returns the controls that the worker drives the script with.
 * The worker evaluates this function's source text in QuickJS, so it must not refer to anything outside itself.
 * Calls wait in a queue here, where a flood of them counts against the script's own memory.
 */
export function installGuest(functions: string, print: (text: string) => boolean) {
  const { parse, stringify } = JSON;
  const waiting = new Map<number, { call: Call; resolve(value: unknown): void; reject(error: Error): void }>();
  const failedCalls = new Map<unknown, number>();
  const missing = new Set<string>();
  let made = 0;
  let settled = 0;
  let outcome: { value: unknown } | { error: unknown } | undefined;

  /** Turns any value into one that JSON holds without dropping what it says. */
  function plain(value: unknown, parents: Set<unknown> = new Set()): unknown {
    if (typeof value === "bigint" || typeof value === "symbol" || value instanceof RegExp) return value.toString();
    if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
    if (typeof value === "function") return `[Function ${value.name}]`;
    if (typeof value !== "object" || value === null) return value;
    if (value instanceof Promise) return "[Promise: await it to get its value]";
    if (value instanceof Date) return value.toJSON();
    if (parents.has(value)) return "[Circular]";
    parents.add(value);
    const inner = (item: unknown) => plain(item, parents);
    const record = (entries: [unknown, unknown][]): unknown =>
      Object.fromEntries(entries.map(([key, item]) => [key, inner(item)]));
    let result;
    if ("toJSON" in value && typeof value.toJSON === "function") result = inner((value.toJSON as () => unknown)());
    else if (value instanceof Error) result = record([["message", value.message], ...Object.entries(value)]);
    else if (value instanceof Map && [...value.keys()].every((key) => typeof key === "string")) {
      result = record([...(value as Map<string, unknown>)]);
    } else if (Symbol.iterator in value) result = Array.from(value as Iterable<unknown>, inner);
    else result = record(Object.entries(value));
    parents.delete(value);
    return result;
  }

  function show(value: unknown): string {
    if (value instanceof Error) return `${value.name}: ${value.message}`;
    const data = plain(value);
    return typeof data === "string" ? data : (stringify(data) ?? "undefined");
  }

  function argument(name: string, value: unknown, index: number): Argument {
    const which = `Argument ${index + 1} of lsp.${name}`;
    if (value instanceof Promise) throw new TypeError(`${which} is a promise; await it first`);
    if (typeof value === "function") throw new TypeError(`${which} is a function, but only data can be passed`);
    return value instanceof RegExp ? { pattern: [value.source, value.flags] } : { value: plain(value) };
  }

  const api: Record<string, unknown> = {};
  for (const name of parse(functions) as string[]) {
    api[name] = (...values: unknown[]) => {
      const args = values.map((value, index) => argument(name, value, index));
      const call = { id: made++, name, args, stack: new Error().stack ?? "" };
      return new Promise((resolve, reject) => waiting.set(call.id, { call, resolve, reject }));
    };
  }
  const lsp = new Proxy(Object.freeze(api), {
    get(target, name) {
      if (typeof name === "string" && !(name in target)) missing.add(name);
      return Reflect.get(target, name) as unknown;
    },
  });

  let hasRoom = true;
  const log = (...values: unknown[]) => {
    hasRoom &&= print(stringify(values.map(show).join(" ")));
  };
  const console = { log, info: log, warn: log, error: log, debug: log, dir: log, table: log };
  Object.assign(globalThis, { lsp, console });

  function describe(error: unknown): string {
    const failure: Omit<Failure, "kind"> = {
      message: show(error),
      stack: error instanceof Error ? String(error.stack) : "",
      call: failedCalls.get(error),
      missing: [...missing],
    };
    return stringify(failure);
  }

  return {
    /** QuickJS resolves a script that may use top-level await to `{ value }`, where `value` is its last expression. */
    follow: (script: Promise<{ value: unknown }>) =>
      void script
        .then(({ value }) => value)
        .then(
          (value) => (outcome = { value }),
          (error: unknown) => (outcome = { error }),
        ),
    thrown: () => (outcome && "error" in outcome ? describe(outcome.error) : undefined),
    result: () => (outcome && "value" in outcome ? stringify(plain(outcome.value) ?? null) : undefined),
    nextCall: () => stringify(waiting.get(settled)?.call) as string | undefined,
    settle(text: string) {
      const reply = parse(text) as Reply;
      const pending = waiting.get(settled);
      waiting.delete(settled++);
      if (!("error" in reply)) return pending?.resolve(reply.value);
      const error = Object.assign(new Error(), reply.error, { name: "LspError", stack: pending?.call.stack });
      failedCalls.set(error, settled - 1);
      pending?.reject(error);
    },
    describe,
  };
}
