import { onTestFinished } from "vitest";
import { Catalog, workspacePolicy } from "../../src/registry/catalog.js";
import { Snapshot } from "../../src/registry/snapshot.js";
import { loadParser } from "../../src/workspace/parser.js";
import { Source } from "../../src/workspace/source.js";
import { parse, type ParsedFile } from "../../src/workspace/syntax.js";
import { View } from "../../src/workspace/view.js";
import { Workspace } from "../../src/workspace/workspace.js";
import type { Project } from "../support/project.js";

export const catalog = new Catalog();

await loadParser();

export function parsed(file: string, text: string): ParsedFile {
  return parse(Source.fromText(file, text), catalog.languageOf(file)?.syntax ?? {});
}

export async function snapshotOf({ root }: Project): Promise<Snapshot> {
  const workspace = new Workspace(root, workspacePolicy, process.env);
  onTestFinished(() => workspace.close());
  await workspace.catchUp();
  return new Snapshot(View.of(workspace), catalog, root);
}
