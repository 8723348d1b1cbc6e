import type { Syntax } from "../../workspace/syntax.js";
import { grammar, words } from "../common.js";

export const syntax: Syntax = {
  grammar: grammar("cpp"),
  // C++ reserves more, such as `new` and `class`. Those are names in C, and the server refuses them in C++.
  keywords: words(`auto break case char const continue default do double else enum extern float for goto if inline
      int long register return short signed sizeof static struct switch typedef union unsigned void volatile while
      static_cast const_cast dynamic_cast reinterpret_cast decltype noexcept static_assert alignof alignas constexpr
      nullptr typename catch __attribute__`),
  overloads: true,
  bareMembers: true,
};
