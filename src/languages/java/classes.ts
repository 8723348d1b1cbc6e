import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import type { Range } from "vscode-languageserver-protocol";
import { mapLimited } from "../../base/async.js";
import { remember } from "../../base/collections.js";
import type { Driver, Send } from "../../client/types.js";
import { toUri } from "../../client/uris.js";
import { Source } from "../../workspace/source.js";
import { parse } from "../../workspace/syntax.js";
import { syntax } from "./syntax.js";

/** A location, or a type in a hierarchy. */
interface Found {
  uri: string;
  name?: string;
  selectionRange?: Range;
}

const METHODS = ["textDocument/definition", "textDocument/typeDefinition", "typeHierarchy/supertypes"];

/**
 * jdtls points into the JDK and into jars by URIs of its own. Each such class is saved under `directory`, as its source
 * or else decompiled, so that an answer can name a file, and a use of a library is not taken for an unresolved one.
 */
export function classFiles(directory: string): Pick<Driver, "requests" | "uriOf"> {
  const saved = new Map<string, Promise<Source>>();
  const uris = new Map<string, string>();

  const save = async (uri: string, send: Send) => {
    const text = await send<string>("java/classFileContents", { uri });
    const name = path.posix.parse(new URL(uri).pathname).name.replace(/[^\w$]/g, "_");
    const file = path.join(directory, createHash("sha256").update(uri).digest("hex").slice(0, 12), `${name}.java`);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text);
    uris.set(file, uri);
    return Source.fromText(file, text);
  };
  const sourceOf = (uri: string, send: Send) =>
    remember(saved, uri, () =>
      save(uri, send).catch((error: unknown) => {
        saved.delete(uri);
        throw error;
      }),
    );
  const withFiles = (method: string) => async (params: object, send: Send) =>
    mapLimited(((await send<Found[] | null>(method, params)) ?? []).filter(isTelling), async (each) => {
      if (!each.uri.startsWith("jdt:")) return each;
      const source = await sourceOf(each.uri, send);
      return { ...each, uri: toUri(source.file), selectionRange: nameIn(source, each) };
    });
  return {
    requests: {
      ...Object.fromEntries(METHODS.map((method) => [method, withFiles(method)])),
      "textDocument/references": references,
    },
    uriOf: (file) => uris.get(file),
  };
}

/** A search for what a library declares fails in decompiled classes. The text search finds its uses instead. */
async function references(params: object, send: Send): Promise<Found[] | null> {
  const [declared] = (await send<Found[] | null>("textDocument/definition", params)) ?? [];
  return declared?.uri.startsWith("jdt:") ? [] : send("textDocument/references", params);
}

/** `Object` is the supertype of everything. */
function isTelling({ name, uri }: Found): boolean {
  return name !== "Object" || !uri.startsWith("jdt:");
}

/** A hierarchy gives no place for a type that was decompiled. */
function nameIn(source: Source, { name, selectionRange }: Found): Range | undefined {
  if (name === undefined) return undefined;
  const text = parse(source, syntax);
  const declared = text.all("own.type").find((each) => text.textOf(each) === name);
  return declared ? text.placeOf(declared) : selectionRange;
}
