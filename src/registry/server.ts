import { LspError } from "../base/errors.js";
import type { Client } from "../client/client.js";
import { Session } from "../client/session.js";
import type { Feature, Language, ServerSpec } from "../languages/types.js";
import type { Gap } from "../workspace/gaps.js";
import type { View } from "../workspace/view.js";
import type { Slot } from "./slot.js";

/** A session, with the language and the slot that it belongs to. */
export class Server extends Session {
  readonly language: Language;
  readonly spec: ServerSpec;
  readonly name: string;

  constructor(
    client: Client,
    view: View,
    signal: AbortSignal,
    readonly slot: Slot,
  ) {
    super(client, view, signal);
    this.language = slot.placement.language;
    this.spec = slot.placement.choice.spec;
    this.name = this.spec.name;
  }

  /** Why this server's answers across files may be partial. */
  get gaps(): Gap[] {
    return [...this.client.launch.gaps, ...(this.client.driver.gaps?.() ?? [])];
  }

  /** "This server cannot do that" and "there are none" are different answers. */
  require(feature: Feature): this {
    if (this.slot.supports(feature)) return this;
    const others = this.language.servers.filter((spec) => spec.name !== this.name && spec.features.includes(feature));
    const instead = others.map(({ name }) => ` ${name} can: choose it with \`--server ${this.language.id}=${name}\`.`);
    throw new LspError("unsupported_action", {
      message: `${this.name}, the ${this.language.title} server, does not support ${feature.replace(/[A-Z]/g, " $&").toLowerCase()}.`,
      remedy: `The status action lists what it can do.${instead.join("")}`,
    });
  }
}
