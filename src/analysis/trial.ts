// No server leads anywhere from a string that is checked as a key, nor from a member that a type derives from keys.
// It does offer such names as completions, and what it offers changes with the declaration that they come from.
import { CompletionItemKind, CompletionRequest } from "vscode-languageserver-protocol";
import { mapLimited } from "../base/async.js";
import { groupBy } from "../base/collections.js";
import { ignoreRefusal } from "../client/channel.js";
import type { Call, Server } from "../registry/call.js";
import { placeKey, Source, type Place } from "../workspace/source.js";
import type { View } from "../workspace/view.js";
import { spelling } from "./navigate.js";
import { declarationAt, outlineOf } from "./outline.js";

/** Two lists need not agree in full: one may have inherited or re-exported names, and lack private ones. */
const AGREEMENT = 0.5;

/** In code where it knows no type, a server offers what is in scope, or the words of the file. */
const MEMBERS: readonly unknown[] = [CompletionItemKind.Field, CompletionItemKind.Property, CompletionItemKind.Method];

/** Whether a name is a key that leads to no member: to nothing, to itself or, as a shorthand, to its variable alone. */
export function isLooseKey(call: Call, site: Place, [first, ...more]: readonly Place[]): boolean {
  const text = call.scan(site.file);
  const form = more.length === 0 && text.keyForm(site);
  if (!form) return false;
  if (!first || placeKey(first) === placeKey(site)) return true;
  return form === "shorthand" && first.file === site.file && text.keyForm(first) !== "plain";
}

/** Whether the compiler knows the name at a place, from which it leads nowhere, as one that belongs there. */
export async function isChecked(call: Call, server: Server, site: Place): Promise<boolean> {
  return server.language.checksStrings === true && (await offeredAt(call, server, site)).has(spelling(call, site));
}

/** Whether the names that may stand in a string are much the same as those beside a declaration in its module. */
export async function offersSiblings(call: Call, server: Server, site: Place, declared: Place): Promise<boolean> {
  const offered = await offeredAt(call, server, site);
  const declaration = await declarationAt(call, declared);
  const siblings = declaration?.parent?.children ?? (await outlineOf(call, declared.file)).top;
  const names = new Set(siblings.map(({ name }) => name));
  const shared = [...names].filter((name) => offered.has(name)).length;
  return shared >= 2 && shared >= AGREEMENT * Math.min(names.size, offered.size);
}

/**
 * Misspells a symbol at the places that give it its name, in a draft, and sees which of some checked sites follow.
 * For each the answer is whether it means the symbol, or nothing if the trial cannot tell.
 */
export async function trial(
  call: Call,
  naming: readonly Place[],
  sites: readonly Place[],
  serverOf: (draft: Call, site: Place) => Promise<Server>,
): Promise<(boolean | undefined)[] | undefined> {
  return call.apart(misspelled(call, naming), (draft) =>
    mapLimited(sites, async (site) => {
      const name = spelling(call, site);
      const offered = await offeredAt(call, await serverOf(draft, site), site);
      if (offered.has(misspell(name))) return true;
      // A key of a union is gone altogether once one side lacks it.
      return offered.size === 0 ? undefined : !offered.has(name);
    }),
  );
}

async function offeredAt(call: Call, server: Server, site: Place): Promise<Set<string>> {
  const found = await server
    .request(CompletionRequest.type, server.at(site), site.file, { passing: true })
    .catch(ignoreRefusal);
  const items = Array.isArray(found) ? found : (found?.items ?? []);
  const typed = call.regionAt(site) === "string" ? items : items.filter(({ kind }) => MEMBERS.includes(kind));
  return new Set(typed.map(({ label }) => label.replace(/^["']|["'?]$/g, "")));
}

function misspelled(call: Call, places: readonly Place[]): View {
  const drafts = [...groupBy(places, ({ file }) => file)].map(([file, own]) => {
    const edits = own.map((place) => ({ range: place, newText: misspell(spelling(call, place)) }));
    return [file, Source.fromText(file, call.view.read(file).text).withEdits(edits)] as const;
  });
  return call.view.with(drafts);
}

/** The length stays, so every position holds in the draft. */
function misspell(name: string): string {
  return name.replace(/.$/u, (last) => "ǂ".repeat(last.length));
}
