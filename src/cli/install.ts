import { withCall, type Call } from "../actions/call.js";
import { withContext } from "../actions/context.js";
import type { Engine } from "../actions/engine.js";
import { projectsUnder } from "../actions/reads/warmup.js";
import { errorText } from "../actions/text.js";
import type { Caller } from "../base/caller.js";
import { uniqueBy } from "../base/collections.js";
import { invalid, LspError } from "../base/errors.js";
import { install, manualRemedy, probe } from "../installers/index.js";
import type { Executable } from "../installers/types.js";
import { locateServer } from "../registry/choice.js";
import { projectOf, type Slot } from "../registry/slot.js";
import type { Io } from "./io.js";

/** Installs the servers of some languages, or of all that the project has. One that already works is left alone. */
export function installServers(names: string[], { registry }: Engine, caller: Caller, io: Io): Promise<number> {
  const options = { signal: io.signal, progress: (message: string) => io.err(`${message}\n`) };
  return withCall(registry, caller, {}, options, (call) =>
    withContext(call, names.length > 0 ? null : undefined, "queued", async ({ snapshot, servers }) => {
      const { catalog, view, root } = snapshot;
      const named = names.map((name) => registry.slot(caller, catalog, view.workspace, catalog.named(name), root));
      const slots = names.length > 0 ? named : [...projectsUnder(servers, root).keys()];
      if (slots.length === 0)
        throw invalid(`${root} holds no source file of a known language.`, "Name the languages to install.");
      let failed = false;
      for (const slot of uniqueBy(slots, ({ placement }) => placement.choice.spec)) {
        const { language, choice } = slot.placement;
        try {
          const { command, args, origin } = await provide(call, slot, names.length > 0);
          io.out(`${language.id}: ${choice.spec.name} (${origin}) at ${args[0] ?? command}\n`);
        } catch (error) {
          call.signal.throwIfAborted();
          failed = true;
          io.err(`${language.id}: ${errorText(LspError.from(error))}\n`);
        }
      }
      return Number(failed);
    }),
  );
}

async function provide({ caller, signal, lease }: Call, slot: Slot, wasNamed: boolean): Promise<Executable> {
  const { choice, root, workspace, language } = slot.placement;
  const { spec } = choice;
  const { home, env } = caller;
  for (const found of await locateServer(choice, projectOf(caller, root, workspace))) {
    if (found.origin !== "PATH" || !spec.probe || (await probe(found, spec.probe, { env, signal })).ok) return found;
  }
  const refuse = (why: string, remedy: string) =>
    new LspError("install_failed", { message: `${spec.name} was not installed: ${why}.`, remedy });
  if (choice.command)
    throw refuse(`its command, ${choice.reason}, was not found`, `Correct or remove ${choice.command}.`);
  if (!caller.autoInstall) throw refuse("installing is turned off", `Unset POLYLSP_NO_INSTALL. ${manualRemedy(spec)}`);
  if (spec.licence && !wasNamed)
    throw refuse(`its licence is not free (${spec.licence})`, `To accept it, run \`polylsp install ${language.id}\`.`);
  return install(spec, { home, env, signal, progress: lease.progress });
}
