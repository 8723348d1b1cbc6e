import path from "node:path";
import { workingManager } from "./manager.js";
import { specs } from "./routes.js";
import { step } from "./run.js";
import type { Installed, Job, Route } from "./types.js";

/** Installs into a gem directory of our own, which comes before the user's gems and does not hide them. */
export async function installGem(route: Route<"gem">, job: Job): Promise<Installed> {
  // Under `bundle exec`, these confine Ruby to one project's gems.
  const env = { RUBYOPT: undefined, BUNDLE_GEMFILE: undefined };
  const shim = await workingManager("gem", { ...job, env: { ...job.env, ...env } });
  // Native extensions fit one Ruby only, while a version manager's shim picks another in each project.
  const { stdout } = await step(job, shim, ["-e", "puts RbConfig.ruby, Gem.path"], { env });
  const [ruby = shim, ...gemPath] = stdout.trim().split(/\r?\n/);

  const bin = path.join(job.prefix, "bin");
  const gem = ["-r", "rubygems/gem_runner", "-e", "Gem::GemRunner.new.run(ARGV)", "--"];
  const place = ["--install-dir", job.prefix, "--bindir", bin, "--no-user-install", "--no-format-executable"];
  const args = [...gem, "install", ...place, "--no-document", ...specs(route.packages, ":")];
  await step(job, ruby, args, { env, quiet: true });
  return { file: path.join(bin, route.bin), runtime: ruby, prepend: { GEM_PATH: [job.prefix, ...gemPath] } };
}
