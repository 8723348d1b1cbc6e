import { anyOf, quotedStrings, slashComments, words } from "../common.js";
import type { Language } from "../types.js";
import { jdtlsServer } from "./jdtls.js";

export const java: Language = {
  id: "java",
  title: "Java",
  extensions: { ".java": "java" },
  rootMarkers: [
    ["settings.gradle", "settings.gradle.kts", { name: "pom.xml", containing: /<modules>/, outermost: true }],
    ["pom.xml", "build.gradle", "build.gradle.kts"],
  ],
  environment: /^(JAVA_|JDK_|MAVEN_|GRADLE_)/,
  servers: [jdtlsServer],
  syntax: {
    identifier: /[\p{ID_Start}_$][\p{ID_Continue}$]*/u,
    keywords: words(`_ abstract assert boolean break byte case catch char class const continue default do double else
      enum extends false final finally float for goto if implements import instanceof int interface long native new null
      package private protected public return short static strictfp super switch synchronized this throw throws
      transient true try void volatile while`),
    comment: slashComments,
    string: anyOf(/"""(?:\\[\s\S]|[^\\])*?"""/, quotedStrings),
    linkage: /^[ \t]*import\s[^;]*;/,
    accessor: /(?:(?<!\.)\.|::)\s*$/,
    decorator: /^@(?!interface\b)[\w.]+/,
    overloads: true,
  },
  outline: {
    // Members are listed as `total(int, List<T>)`, and types as `Cart<T>`.
    pathOf: (name) => [name.startsWith("new ") ? name : name.replace(/\s*[<(].*/s, "")],
    isGroup: (_name, kind) => kind === "package",
    callPrefix: /::\s*$/,
  },
  refactorings: { importFix: /^Import '/ },
};
