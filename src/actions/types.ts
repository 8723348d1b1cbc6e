import type { z } from "zod";
import type { Envelope, Reservations } from "./answers.js";
import type { table } from "./index.js";
import type { Pointer } from "./parameters.js";
import type { Failure } from "./reply.js";

type Actions = { [Each in (typeof table)[number] as Each["name"]]: Each };

export type ActionName = keyof Actions;

/** The actions that answer a `symbols` batch with `results`. */
export type BatchName = Exclude<
  { [Name in ActionName]: "symbols" extends keyof Parameters<Name> ? Name : never }[ActionName],
  "move_symbol"
>;

type Parameters<Name extends ActionName> = z.input<Actions[Name]["input"]>;

/** What an action takes. */
export type Input<Name extends ActionName = ActionName> = { [Each in Name]: { action: Each } & Parameters<Each> }[Name];

/** What an action answers with. */
export type Answer<Name extends ActionName = ActionName> = {
  [Each in Name]: Envelope<Each> & Omit<Awaited<ReturnType<Actions[Each]["run"]>>, keyof Reservations>;
}[Name];

export interface BatchAnswer<Name extends BatchName = BatchName> extends Envelope<Name> {
  /** In the order of `symbols`. An entry that failed has `error`. */
  results: (Answer<Name> | Failure<Name>)[];
}

/** The one tool, typed by `action`. */
export interface Lsp {
  <Name extends BatchName>(
    input: { action: Name; symbols: (string | Pointer)[] } & Parameters<Name>,
    options?: { signal?: AbortSignal },
  ): Promise<BatchAnswer<Name>>;
  <Name extends ActionName>(
    input: { action: Name } & Parameters<Name>,
    options?: { signal?: AbortSignal },
  ): Promise<Answer<Name>>;
}
