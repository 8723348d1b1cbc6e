import fs from "node:fs";
import path from "node:path";
import type { Input } from "polylsp";
import { afterAll, beforeAll } from "vitest";
import { Project } from "../support/project.js";
import { provideServer } from "../support/servers.js";

/** One project and one server for a group of tests, since some servers take many seconds to start. */
export function shared(server: string, files: Record<string, string>): () => Project {
  let own: Project;
  beforeAll(async () => {
    own = new Project(files, { env: await provideServer(server) });
  });
  afterAll(() => own?.close());
  return () => own;
}

/** Applies a write, gives `inspect` its chance, and undoes it. Returns each changed file's text, or null if it was gone. */
export async function tryOut(own: Project, input: Input, inspect?: () => Promise<void>) {
  const before = own.snapshot();
  const answer = await own.lsp({ ...input, apply_edits: true } as Input & { action: "move_file" });
  const after = own.snapshot();
  const changed = Object.keys({ ...before, ...after }).filter((file) => before[file] !== after[file]);
  const files = Object.fromEntries(changed.map((file) => [file, file in after ? own.read(file) : null]));
  try {
    await inspect?.();
  } finally {
    if (answer.applied && changed.length > 0) await own.lsp({ action: "undo", apply_edits: true });
  }
  return { files, status: answer.verification.status, warnings: answer.warnings };
}

/** A directory of shell scripts that stand in for programs, beside the project. */
export function programs(own: Project, scripts: Record<string, string>): string {
  const directory = path.join(own.root, "..", "programs");
  fs.mkdirSync(directory, { recursive: true });
  for (const [name, script] of Object.entries(scripts)) {
    fs.writeFileSync(path.join(directory, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
  return directory;
}
