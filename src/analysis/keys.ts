import { CompletionRequest } from "vscode-languageserver-protocol";
import { ignoreRefusal } from "../client/channel.js";
import type { Call, Server } from "../registry/call.js";
import type { Place } from "../workspace/source.js";
import { spelling } from "./navigate.js";
import { declarationAt, outlineOf } from "./outline.js";

/** Two lists need not agree in full: one may have inherited or re-exported names, and lack private ones. */
const AGREEMENT = 0.5;

/**
 * Whether a string seems to be checked against the names that stand beside a declaration, as a `keyof` is. No server
 * leads from such a string to anything, but it offers those names as completions there.
 */
export async function mayBeKey(call: Call, server: Server, site: Place, declared: Place | undefined): Promise<boolean> {
  if (!server.language.checksStrings || !declared || !call.owns(declared.file)) return false;
  const found = await server
    .request(CompletionRequest.type, server.at(site), site.file, { passing: true })
    .catch(ignoreRefusal);
  const items = Array.isArray(found) ? found : (found?.items ?? []);
  const offered = new Set(items.map(({ label }) => label.replace(/^["']|["']$/g, "")));
  // A string that is its own type is offered alone.
  if (offered.size < 2 || !offered.has(spelling(call, site))) return false;

  const declaration = await declarationAt(call, declared);
  // An outline leaves out the members of a type that has no name, so there is nothing to compare with.
  if (!declaration) return true;
  const siblings = declaration.parent?.children ?? (await outlineOf(call, declared.file)).top;
  const names = new Set(siblings.map(({ name }) => name));
  const shared = [...names].filter((name) => offered.has(name)).length;
  return shared >= 2 && shared >= AGREEMENT * Math.min(names.size, offered.size);
}
