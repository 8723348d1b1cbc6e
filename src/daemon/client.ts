import type { Envelope } from "../actions/answers.js";
import type { CallOptions } from "../actions/call.js";
import type { Engine, Printed, Service } from "../actions/engine.js";
import type { Caller } from "../base/caller.js";
import type { Environment } from "../base/environment.js";
import { Remote } from "./remote.js";

/** The shared daemon as a service. Where there can be none, an engine in this process answers instead. */
export class DaemonClient extends Remote implements Service {
  #engine: Promise<Engine> | undefined;

  constructor(from: { env: Environment; cwd: string }, engine?: Engine) {
    super(from);
    this.#engine = engine && Promise.resolve(engine);
  }

  /** The engine in this process, which is loaded only when something needs it. */
  engine(): Promise<Engine> {
    return (this.#engine ??= import("./engine.js").then(({ engineFor }) => engineFor(this.from.env)));
  }

  async answer(caller: Caller, input: unknown, options: CallOptions = {}): Promise<Envelope> {
    const answer = await this.request({ method: "answer", input }, { ...options, caller });
    return answer ?? (await this.engine()).answer(caller, input, options);
  }

  async print(caller: Caller, input: unknown, options: CallOptions & { colour?: boolean } = {}): Promise<Printed> {
    const printed = await this.request({ method: "print", input, colour: options.colour }, { ...options, caller });
    return printed ?? (await this.engine()).print(caller, input, options);
  }

  override async close(): Promise<void> {
    await super.close();
    await (await this.#engine)?.close();
  }
}
