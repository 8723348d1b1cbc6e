import { positive } from "../base/caller.js";
import type { Environment } from "../base/environment.js";
import { statIfPresent } from "../workspace/stamp.js";
import type { Slot } from "./slot.js";

/** How long, and how many, servers are kept when no call is using them. */
export interface Retention {
  idleMs: number;
  servers: number;
}

export function retentionOf(env: Environment): Retention {
  return {
    idleMs: positive(env.POLYLSP_IDLE_TIMEOUT, 1000) ?? 30 * 60_000,
    servers: Math.ceil(positive(env.POLYLSP_MAX_SERVERS) ?? 12),
  };
}

/** The servers to stop now: the idle, those whose project is gone, and the least recently used above the limit. */
export function surplus(slots: readonly Slot[], { idleMs, servers }: Retention): Slot[] {
  const running = slots.filter(({ state }) => state !== "stopped").sort((a, b) => b.lastUsed - a.lastUsed);
  // A call that timed out was told that the install goes on.
  const spare = running.filter(({ users, state }) => users.size === 0 && state !== "installing");
  const places = servers - (running.length - spare.length);
  const isIdle = ({ lastUsed }: Slot) => Date.now() - lastUsed > idleMs;
  return spare.filter((slot, rank) => rank >= places || isIdle(slot) || !statIfPresent(slot.placement.root));
}
