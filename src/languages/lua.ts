import { writeFileSync } from "node:fs";
import path from "node:path";
import type { Client } from "../client/client.js";
import type { Driver } from "../client/types.js";
import { Source } from "../workspace/source.js";
import { parse, partner } from "../workspace/syntax.js";
import type { View } from "../workspace/view.js";
import { grammar, semantics, words } from "./common.js";
import { luaLanguageServer } from "./pins/lua-language-server.js";
import type { Language, Problem, Restraints, Start, Workbench } from "./types.js";

/** Diagnostics by pull are a preview feature. Without them, a clean file gets no word at all. */
const ARGS = ["--preview=true"];

export const lua: Language = {
  id: "lua",
  title: "Lua",
  extensions: { ".lua": "lua" },
  shebangs: [[/\blua(jit|[\d.]*)\b/, "lua"]],
  rootMarkers: [
    [".luarc.json", ".luarc.jsonc"],
    [".luacheckrc", ".stylua.toml", "stylua.toml"],
  ],
  servers: [
    {
      ...luaLanguageServer,
      command: "lua-language-server",
      args: ARGS,
      features: semantics,
      restartOn: ({ file }) => /^\.luarc\.jsonc?$/.test(path.basename(file)),
      driver,
      restrain,
      configure: ({ scratch }) => ({
        args: [...ARGS, `--logpath=${path.join(scratch, "log")}`, `--metapath=${path.join(scratch, "meta")}`],
        settings: {
          Lua: {
            // Beyond its default limits it leaves files out of every answer.
            workspace: { checkThirdParty: false, maxPreload: 100_000, preloadFileSize: 10_000 },
            diagnostics: { workspaceDelay: -1 },
            completion: { callSnippet: "Disable", showParams: false, showWord: "Disable", autoRequire: false },
          },
        },
      }),
    },
  ],
  syntax: {
    grammar: grammar("lua"),
    keywords: words(`and break do else elseif end false for function goto if in local nil not or repeat return then
      true until while`),
  },
  symbols: { pathOf: (name) => name.split(/[.:]/), bindsLate: true },
  refactorings: { brokenImports },
};

/** A .luarc.json outranks the client's settings. Only a file that is named on the command line outranks that. */
function restrain({ scratch }: Start): Restraints {
  const file = path.join(scratch, "restraints.json");
  const settings = {
    // An add-on is looked at by running its config.lua.
    "workspace.checkThirdParty": "Disable",
    "workspace.userThirdParty": [],
    "runtime.plugin": [],
    // This names a directory that the server writes to.
    "runtime.meta": "${version} ${language} ${encoding}",
  };
  writeFileSync(file, JSON.stringify(settings));
  return { args: [`--configpath=${file}`], initializationOptions: { trustByClient: false } };
}

function driver({ documents, launch }: Client): Driver {
  return {
    // It takes in a change on disk up to a second late, but keeps the text that it is shown, also once that is closed.
    async changed(events) {
      for (const { file } of launch.mirror ? [] : events.filter((each) => launch.languageId(each.file))) {
        documents.open(launch.workspace.read(file) ?? Source.fromText(file, ""));
        if (!launch.workspace.read(file)) documents.close(file);
      }
    },
  };
}

/** The server has no diagnostic for a module that is not found. */
async function brokenImports(_bench: Workbench, before: View, after: View): Promise<Problem[]> {
  const modules = (view: View) => view.files().filter((file) => file.endsWith(".lua"));
  const [was, now] = [modules(before), modules(after)];
  const provides = (files: string[], name: string) => {
    const tail = path.sep + name.replace(/[./]/g, path.sep);
    return files.some((file) => file.endsWith(`${tail}.lua`) || file.endsWith(`${tail}${path.sep}init.lua`));
  };
  const removed = was.filter((file) => !after.find(file));
  return after.filesWith("require").flatMap((file) => {
    const text = parse(after.read(file), lua.syntax);
    return (file.endsWith(".lua") ? text.all("import.path") : []).flatMap((argument) => {
      const name = text.textOf(text.unquoted(argument));
      if (!provides(removed, name) || provides(now, name)) return [];
      return { ...text.placeOf(partner(argument, "own.require")!), message: `The module "${name}" would be gone.` };
    });
  });
}
