import type { Language } from "../types.js";
import { bash } from "./bash/index.js";
import { css } from "./css/index.js";
import { dockerfile } from "./dockerfile.js";
import { fortran } from "./fortran.js";
import { php } from "./php.js";
import { svelte } from "./components/svelte.js";
import { toml } from "./toml.js";
import { vue } from "./components/vue.js";
import { yaml } from "./yaml.js";

export const extraLanguages: readonly Language[] = [vue, svelte, php, fortran, bash, css, yaml, toml, dockerfile];
