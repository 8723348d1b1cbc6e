import path from "node:path";
import type { Input } from "polylsp";
import { expect } from "vitest";
import { project, repository, type Project } from "../support/project.js";

export const json = (value: object) => `${JSON.stringify(value, undefined, 2)}\n`;

export const tsconfig = (options: object = {}, rest: object = {}) =>
  json({ compilerOptions: { strict: true, module: "preserve", target: "es2022", noEmit: true, ...options }, ...rest });

/** Each text says what it is before and after a write: `⟦old→new⟧`. A path may too, and an empty one is no file. */
export type Changing = Record<string, string>;

export function sideOf(files: Changing, side: "before" | "after"): Record<string, string> {
  const pick = (text: string) => text.replace(/⟦([^→]*)→([^⟧]*)⟧/g, side === "before" ? "$1" : "$2");
  return Object.fromEntries(
    Object.entries(files).flatMap(([file, text]) => (pick(file) ? [[pick(file), pick(text)]] : [])),
  );
}

/** Applies a write, and compares every file of the project with what it should have become. */
export async function expectWrite(files: Changing, input: Input, warnings: RegExp[] = []): Promise<Project> {
  const own = project(sideOf(files, "before"));
  const answer = await own.lsp({ ...input, apply_edits: true } as Input);
  expect(Object.fromEntries(Object.keys(own.snapshot()).map((file) => [file, own.read(file)]))).toEqual(
    sideOf(files, "after"),
  );
  expect(answer).toMatchObject({
    verification: { status: "passed" },
    warnings: warnings.map((pattern): unknown => expect.stringMatching(pattern)),
  });
  return own;
}

/** Asserts that a write is refused with this code and cause, and writes nothing. */
export async function expectRefusal(files: Record<string, string>, input: Input, code: string, cause: RegExp) {
  const own = project(files);
  const before = own.snapshot();
  const message: unknown = expect.stringMatching(cause);
  await expect(own.lsp({ ...input, apply_edits: true } as Input)).rejects.toMatchObject({ code, message });
  expect(own.snapshot()).toEqual(before);
}

export async function expectCompiles(own: Project, ...args: string[]): Promise<void> {
  const tsc = path.join(repository, "node_modules/typescript/bin/tsc");
  expect(await own.run(process.execPath, [tsc, ...args])).toMatchObject({ status: 0, stdout: "" });
}
