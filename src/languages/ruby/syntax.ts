import type { ParsedFile, Syntax, Word } from "../../workspace/syntax.js";
import { grammar, words } from "../common.js";

export const syntax: Syntax = {
  grammar: grammar("ruby"),
  identifier: /@{0,2}[\p{ID_Start}_]\p{ID_Continue}*(?:[?!](?!=))?/u,
  keywords: words(`BEGIN END alias and begin break case class def defined? do else elsif end ensure false for if in
      module next nil not or redo rescue retry return self super then true undef unless until when while yield`),
  bareMembers: true,
};

/** Where a local variable is introduced: its first assignment or parameter in the method, or the file, that it is in. */
export function localDeclaration(text: ParsedFile, { name, start }: Word): number | undefined {
  if (text.at("own.called", start) || text.isMember(start) || ":@$".includes(text.source.text[start - 1] ?? " ")) {
    return undefined;
  }
  const scope = text.around("own.scope", start);
  return text
    .all("own.local", scope?.start, start + 1)
    .find((each) => text.textOf(each) === name && text.around("own.scope", each.start) === scope)?.start;
}
