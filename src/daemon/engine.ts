import { Engine } from "../actions/engine.js";
import type { Environment } from "../base/environment.js";
import { retentionOf } from "../registry/retention.js";

/** An engine that keeps as many servers, and for as long, as the environment says. */
export function engineFor(env: Environment): Engine {
  const engine = new Engine();
  engine.registry.retention = retentionOf(env);
  return engine;
}
