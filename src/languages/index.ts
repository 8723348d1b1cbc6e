import { bash } from "./bash/index.js";
import { astro } from "./components/astro.js";
import { svelte } from "./components/svelte.js";
import { vue } from "./components/vue.js";
import { cpp } from "./cpp/index.js";
import { css } from "./css/index.js";
import { dart } from "./dart/index.js";
import { dockerfile } from "./dockerfile.js";
import { fortran } from "./fortran.js";
import { gleam } from "./gleam.js";
import { go } from "./go/index.js";
import { graphql } from "./graphql.js";
import { html } from "./html.js";
import { java } from "./java/index.js";
import { json } from "./json.js";
import { just } from "./just.js";
import { kotlin } from "./kotlin.js";
import { lua } from "./lua.js";
import { markdown } from "./markdown.js";
import { php } from "./php.js";
import { prisma } from "./prisma.js";
import { protobuf } from "./protobuf.js";
import { python } from "./python/index.js";
import { r } from "./r.js";
import { ruby } from "./ruby/index.js";
import { rust } from "./rust/index.js";
import { sql } from "./sql.js";
import { toml } from "./toml.js";
import type { Language } from "./types.js";
import { typescript } from "./typescript/index.js";
import { csharp, swift, zig } from "./untried.js";
import { yaml } from "./yaml.js";

export { formats } from "./formats.js";

/** These were not built in at first. A configuration that defines one, by a command and extensions, keeps its own. */
export const newcomers: readonly Language[] = [
  kotlin,
  dart,
  r,
  gleam,
  json,
  html,
  markdown,
  protobuf,
  sql,
  graphql,
  prisma,
  just,
  csharp,
  swift,
  zig,
];

export const languages: readonly Language[] = [
  typescript,
  python,
  go,
  rust,
  java,
  cpp,
  ruby,
  lua,
  vue,
  svelte,
  astro,
  php,
  fortran,
  bash,
  css,
  yaml,
  toml,
  dockerfile,
  ...newcomers,
];
