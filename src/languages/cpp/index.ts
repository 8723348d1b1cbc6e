import path from "node:path";
import { anyOf, slashComments, words } from "../common.js";
import type { Language } from "../types.js";
import { clangdServer } from "./clangd.js";
import { DATABASE } from "./database.js";

export const cpp: Language = {
  id: "cpp",
  title: "C and C++",
  aliases: ["c", "c++"],
  extensions: {
    ...Object.fromEntries(words(".cpp .cc .cxx .c++ .hpp .hh .hxx .h++ .ipp .inl .tpp").map((each) => [each, "cpp"])),
    ".c": "c",
    ".h": "c",
  },
  rootMarkers: [
    [DATABASE, "compile_flags.txt"],
    [{ name: "CMakeLists.txt", containing: /^\s*project\s*\(/im, outermost: true }],
    [{ name: "meson.build", outermost: true }, "configure.ac", ".clangd"],
  ],
  environment: /^(CC|CXX|C(XX|PP)?FLAGS|CPATH|CMAKE_\w+)$/,
  servers: [clangdServer],
  syntax: {
    // C++ reserves more, such as `new` and `class`. Those are names in C, and the server refuses them in C++.
    keywords: words(`auto break case char const continue default do double else enum extern float for goto if inline
      int long register return short signed sizeof static struct switch typedef union unsigned void volatile while
      static_cast const_cast dynamic_cast reinterpret_cast decltype noexcept static_assert alignof alignas constexpr
      nullptr typename catch __attribute__`),
    comment: slashComments,
    string: anyOf(
      /\b(?:u8|[uUL])?R"(?<fence>[^\s()\\]{0,16})\([\s\S]*?\)\k<fence>"/,
      /"(?:\\[\s\S]|[^"\\\r\n])*"/,
      /(?<!\d)'(?:\\.|[^'\\\r\n])+'/,
      /(?<=#\s*include\s*)<[^>\r\n]*>/,
    ),
    linkage: /^[ \t]*#[ \t]*include\b.*/,
    accessor: /(?:(?<!\.)\.|->|::)\s*$/,
    overloads: true,
    bareMembers: true,
  },
  outline: {
    // A member that is defined outside its class is listed as `Cart<T>::total`.
    pathOf: (name) =>
      (name.includes("operator") ? name : name.replace(/<.*?>(?=::|$)/g, "")).split("::").filter(isNamed),
    isGroup: (name, kind) => kind === "null" || !isNamed(name),
  },
  modules: { namesOf: (_view, file) => [path.basename(file)] },
  refactorings: { importFix: /^Include [<"]/ },
};

/** What an anonymous namespace or a macro's expansion holds belongs to the scope around it. */
function isNamed(name: string): boolean {
  return !/^\((anonymous|unnamed) (namespace|enum)/.test(name);
}
