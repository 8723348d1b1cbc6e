import type { Syntax } from "../../workspace/syntax.js";
import { grammar, words } from "../common.js";

export const syntax: Syntax = {
  grammar: grammar("bash"),
  identifier: /[\p{L}_][\p{L}\d_]*(?:::[\p{L}\d_]+)*/u,
  keywords: words("case coproc do done elif else esac fi for function if in select then time until while"),
};
