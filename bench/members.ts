// The members that a TypeScript project declares, found by a parser that is not the server's.
import fs from "node:fs";
import path from "node:path";
import { parseSync, Visitor, type Node } from "oxc-parser";
import { sourcesOf, type CorpusName } from "./corpora.js";
import type { Declared } from "./sample.js";

/** Members of classes, of named types and of namespaces. An object literal's keys mostly use a type's, and are left out. */
export function membersIn(name: CorpusName, directory: string): Declared[] {
  return sourcesOf(name, directory).flatMap((file) => {
    const text = fs.readFileSync(path.join(directory, file), "utf8");
    const members: Declared[] = [];
    const add = (key: Node | null) => {
      if (key?.type !== "Identifier" || key.name === "constructor") return;
      const lines = text.slice(0, key.start).split("\n");
      members.push({ file, line: lines.length, character: lines.at(-1)!.length, name: key.name, topLevel: false });
    };
    let namedTypes = 0;
    const ofClass = ({ key, computed }: { key: Node; computed: boolean }) => add(computed ? null : key);
    const ofType = (member: { key: Node; computed: boolean }) => namedTypes > 0 && ofClass(member);
    new Visitor({
      TSTypeAliasDeclaration: () => namedTypes++,
      TSInterfaceDeclaration: () => namedTypes++,
      "TSTypeAliasDeclaration:exit": () => namedTypes--,
      "TSInterfaceDeclaration:exit": () => namedTypes--,
      TSPropertySignature: ofType,
      TSMethodSignature: ofType,
      PropertyDefinition: ofClass,
      MethodDefinition: ofClass,
      TSModuleBlock({ body }) {
        for (const statement of body) {
          const declared = statement.type === "ExportNamedDeclaration" ? statement.declaration : statement;
          if (declared?.type === "VariableDeclaration") for (const { id } of declared.declarations) add(id);
          else if (declared && "id" in declared) add(declared.id);
        }
      },
    }).visit(parseSync(file, text).program);
    return members;
  });
}
