import path from "node:path";
import { reachOf } from "../analysis/reach.js";
import { spelling } from "../analysis/navigate.js";
import { isInside } from "../base/paths.js";
import { listed } from "../base/words.js";
import type { Move } from "../languages/types.js";
import type { Call } from "../registry/call.js";
import { placeKey, type Place } from "../workspace/source.js";

/**
 * A component's script can use what another language declares, and that language's server cannot read a component.
 * The other way round, a component's server sees only some of the files that import from it.
 */
export async function noteEmbeddedName(call: Call, declaration: Place, known: readonly Place[] = []): Promise<void> {
  const server = await call.server(declaration.file);
  const { language } = server;
  const name = spelling(call, declaration);
  const covered = new Set(known.map(placeKey));
  const users = call.view.filesWith(name).filter((file) => {
    const other = call.catalog.languageOf(file);
    const embeds = other?.embeds?.includes(language.id);
    if (!other || !(embeds || language.embeds?.includes(other.id))) return false;
    const text = call.scan(file);
    return text
      .occurrences(name)
      .filter(({ start, end }) => !covered.has(placeKey(text.source.place(start, end))))
      .some(({ start }) => (embeds ? text.regionAt(start) !== "comment" : text.inLinkage(start)));
  });
  if (users.length === 0 || (await reachOf(call, server, declaration)) === "local") return;
  call.notes.incomplete(
    `\`${name}\` also stands in ${listed(users.map((file) => call.show(file)))}, which the ${language.title} server cannot read or edit. Repeat with force, then update them yourself.`,
  );
}

/** Notes the components that move, or that may import what does. */
export function noteEmbeddedPaths(call: Call, moves: readonly Move[]): void {
  const moved = new Set(moves.map(({ from }) => from));
  // A module answers to its path with or without the extension, and an index to its directory's.
  const paths = new Set(
    [...moved].flatMap((file) => {
      const { dir, name } = path.parse(file);
      return [file, path.join(dir, name), ...(name === "index" ? [dir] : [])];
    }),
  );
  const names = new Set([...paths].map((each) => path.basename(each)));
  const leadsThere = (file: string, specifier: string) => {
    const [bare = ""] = specifier.split(/[?*]/);
    if (!/^\.\.?(\/|$)/.test(bare)) {
      // An alias, as in `@/tax` or `$lib`, is judged by its last part.
      const last = path.posix.basename(bare).replace(/^[$@#~]/, "");
      return names.has(last) || names.has(path.parse(last).name);
    }
    const target = path.resolve(path.dirname(file), bare);
    if (specifier.includes("*")) return [...moved].some((each) => isInside(target, each));
    return paths.has(target) || paths.has(target.slice(0, target.length - path.extname(target).length));
  };
  const affected = call.view.textFiles().filter((file) => {
    if (!call.catalog.languageOf(file)?.embeds) return false;
    if (moved.has(file)) return true;
    const text = call.scan(file);
    return [...text.source.text.matchAll(/(["'`])([^\s"'`]+)\1/g)].some(
      ({ 2: specifier = "", index }) =>
        (/[./]/.test(specifier) || text.inLinkage(index)) && leadsThere(file, specifier),
    );
  });
  if (affected.length === 0) return;
  call.notes.incomplete(
    `The imports in ${listed(affected.map((file) => call.show(file)))} may be affected, and cannot be updated. Repeat with force, then update them yourself.`,
  );
}
