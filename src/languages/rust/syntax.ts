import type { Syntax } from "../../workspace/syntax.js";
import { grammar, words } from "../common.js";

export const syntax: Syntax = {
  grammar: grammar("rust"),
  identifier: /(?:r#)?[\p{ID_Start}_]\p{ID_Continue}*/u,
  keywords: words(`_ abstract as async await become box break const continue crate do dyn else enum extern false
      final fn for if impl in let loop macro match mod move mut override priv pub ref return self Self static struct
      super trait true try type typeof unsafe unsized use virtual where while yield`),
};
