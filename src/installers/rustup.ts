import { workingManager } from "./manager.js";
import { step } from "./run.js";
import type { Installed, Job, Route } from "./types.js";

/** The one route that writes outside our directory: a component belongs to the toolchain that it was built with. */
export async function installRustup(route: Route<"rustup">, job: Job): Promise<Installed> {
  const rustup = await workingManager("rustup", job);
  await step(job, rustup, ["component", "add", ...route.components], { quiet: true });
  // The shim on PATH would follow a project's rust-toolchain.toml to a toolchain that lacks the component.
  const { stdout } = await step(job, rustup, ["which", route.bin]);
  return { file: stdout.trim() };
}
