// The load test's calls. Each knows its one right answer from the text that was written.
import assert from "node:assert/strict";
import fs from "node:fs";
import type { Envelope, Location, Lsp } from "polylsp";
import type { Module } from "./project.js";

type Check = (lsp: Lsp, module: Module) => Promise<Envelope>;

export const CALLS = {
  async references(lsp, module) {
    const { name, library, user } = module.at();
    const answer = await lsp({ action: "references", symbol: name, file: module.library });
    const expected = [...placesOf(name, module.library, library), ...placesOf(name, module.user, user)];
    assert.deepEqual(answer.references.map(shown), expected);
    return answer;
  },
  /** Others rewrite their files meanwhile. Each file must show as one version that it had during the call. */
  async "shared references"(lsp, { project, extension }) {
    const modules = project.modules.filter((each) => each.extension === extension);
    const oldest = modules.map(({ version }) => version);
    const file = project.common(extension);
    const answer = await lsp({ action: "references", symbol: "Shared", file, include_declaration: false });
    const expected = modules.flatMap((module, index) => {
      const { context = "" } = answer.references.findLast((hit) => hit.file === module.user) ?? {};
      const seen = Number(/_v(\d+)_/.exec(context)?.[1]);
      const { tag, user } = module.at(seen);
      assert(seen >= oldest[index]! && context.includes(tag), `${module.user} was at ${oldest[index]}: "${context}"`);
      return placesOf("Shared", module.user, user);
    });
    assert.deepEqual(answer.references.map(shown), expected);
    return answer;
  },
  async hover(lsp, module) {
    const answer = await lsp({ action: "hover", ...lastCall(module) });
    assert(answer.contents.replaceAll("\\", "").includes(module.at().tag), `${module.at().tag}: ${answer.contents}`);
    return answer;
  },
  async definition(lsp, module) {
    const answer = await lsp({ action: "definition", ...lastCall(module) });
    assert.deepEqual(answer.definitions.map(shown), placesOf(module.name, module.library, module.at().library));
    return answer;
  },
  async diagnostics(lsp, module) {
    const { tag, user } = module.at();
    const answer = await lsp({ action: "diagnostics", file: module.user });
    const errors = answer.diagnostics.filter(({ severity }) => severity === "error");
    assert.deepEqual(errors.map(shown), placesOf(`missing_${tag}`, module.user, user));
    return answer;
  },
  async rename(lsp, module) {
    const symbol = module.name;
    module.renamed = !module.renamed;
    const answer = await lsp({
      action: "rename",
      symbol,
      file: module.library,
      new_name: module.name,
      apply_edits: true,
    });
    const { library, user } = module.at();
    assert.deepEqual(
      [module.library, module.user].map((file) => fs.readFileSync(file, "utf8")),
      [library, user],
    );
    return answer;
  },
} satisfies Record<string, Check>;

function lastCall(module: Module) {
  const line =
    module
      .at()
      .user.split("\n")
      .findLastIndex((text) => text.includes(module.name)) + 1;
  return { file: module.user, line, symbol: module.name };
}

function placesOf(name: string, file: string, text: string): string[] {
  return text.split("\n").flatMap((line, index) => {
    const character = line.indexOf(name);
    return character < 0 ? [] : shown({ file, start: { line: index + 1, character } });
  });
}

function shown({ file, start }: Pick<Location, "file" | "start">): string {
  return `${file}:${start.line}:${start.character}`;
}
