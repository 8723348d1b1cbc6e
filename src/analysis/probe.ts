// No server leads anywhere from a string that is checked as a key, nor from a member that a type derives from keys.
// It does offer such names as completions, and what it offers changes with the declaration that they come from.
import { CompletionItemKind, CompletionRequest } from "vscode-languageserver-protocol";
import { mapLimited } from "../base/async.js";
import { groupBy } from "../base/collections.js";
import { ignoreRefusal } from "../client/channel.js";
import type { Server } from "../registry/server.js";
import type { Servers } from "../registry/servers.js";
import type { Snapshot } from "../registry/snapshot.js";
import { placeKey, Source, type Place } from "../workspace/source.js";
import type { View } from "../workspace/view.js";
import { declarationAt, outlineOf } from "./outline.js";

/** Two lists need not agree in full: one may have inherited or re-exported names, and lack private ones. */
const AGREEMENT = 0.5;

/** In code where it knows no type, a server offers what is in scope, or the words of the file. */
const MEMBERS: readonly unknown[] = [CompletionItemKind.Field, CompletionItemKind.Property, CompletionItemKind.Method];

/** Whether a name is a key that leads to no member: to nothing, to itself or, as a shorthand, to its variable alone. */
export function isLooseKey(snapshot: Snapshot, use: Place, [first, ...more]: readonly Place[]): boolean {
  const text = snapshot.parse(use.file);
  const form = more.length === 0 && text.keyForm(snapshot.offsetOf(use));
  if (!form) return false;
  if (!first || placeKey(first) === placeKey(use)) return true;
  return form === "shorthand" && first.file === use.file && text.keyForm(snapshot.offsetOf(first)) !== "plain";
}

/** Whether the compiler knows the name at a place, from which it leads nowhere, as one that belongs there. */
export async function isChecked(snapshot: Snapshot, server: Server, use: Place): Promise<boolean> {
  return (
    server.language.symbols?.checksStrings === true &&
    (await offeredAt(snapshot, server, use)).has(snapshot.textAt(use))
  );
}

/** Whether the names that may stand in a string are much the same as those beside a declaration in its module. */
export async function offersSiblings(servers: Servers, server: Server, use: Place, declared: Place): Promise<boolean> {
  const offered = await offeredAt(servers.snapshot, server, use);
  const declaration = await declarationAt(servers, declared);
  const siblings = declaration?.parent?.children ?? (await outlineOf(servers, declared.file)).top;
  const names = new Set(siblings.map(({ name }) => name));
  const shared = [...names].filter((name) => offered.has(name)).length;
  return shared >= 2 && shared >= AGREEMENT * Math.min(names.size, offered.size);
}

/**
 * Misspells a symbol at the places that give it its name, in a draft, and sees which of some checked uses follow.
 * For each the answer is whether it means the symbol, or nothing if the probe cannot tell.
 */
export async function probe(
  servers: Servers,
  naming: readonly Place[],
  uses: readonly Place[],
  serverOf: (draft: Servers, use: Place) => Promise<Server>,
): Promise<(boolean | undefined)[] | undefined> {
  const { snapshot } = servers;
  return servers.probe(misspelled(snapshot, naming), (draft) =>
    mapLimited(uses, async (use) => {
      const name = snapshot.textAt(use);
      const offered = await offeredAt(snapshot, await serverOf(draft, use), use);
      if (offered.has(misspell(name))) return true;
      // A key of a union is gone altogether once one side lacks it.
      return offered.size === 0 ? undefined : !offered.has(name);
    }),
  );
}

async function offeredAt(snapshot: Snapshot, server: Server, use: Place): Promise<Set<string>> {
  const found = await server
    .request(CompletionRequest.type, server.at(use), use.file, { passing: true })
    .catch(ignoreRefusal);
  const items = Array.isArray(found) ? found : (found?.items ?? []);
  const typed = snapshot.regionAt(use) === "string" ? items : items.filter(({ kind }) => MEMBERS.includes(kind));
  return new Set(typed.map(({ label }) => label.replace(/^["']|["'?]$/g, "")));
}

function misspelled(snapshot: Snapshot, places: readonly Place[]): View {
  const drafts = [...groupBy(places, ({ file }) => file)].map(([file, own]) => {
    const edits = own.map((place) => ({ range: place, newText: misspell(snapshot.textAt(place)) }));
    return [file, Source.fromText(file, snapshot.view.read(file).text).withEdits(edits)] as const;
  });
  return snapshot.view.with(drafts);
}

/** The length stays, so every position holds in the draft. */
function misspell(name: string): string {
  return name.replace(/.$/u, (last) => "ǂ".repeat(last.length));
}
