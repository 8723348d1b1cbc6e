import type { Syntax } from "../../workspace/syntax.js";
import { grammar, words } from "../common.js";

export const syntax: Syntax = {
  grammar: grammar("dart"),
  identifier: /[A-Za-z_$][\w$]*/,
  keywords: words(`assert break case catch class const continue default do else enum extends false final finally for if
      in is new null rethrow return super switch this throw true try var void while with`),
  bareMembers: true,
};
