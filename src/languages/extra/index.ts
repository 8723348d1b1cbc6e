import type { Language } from "../types.js";
import { bash } from "./bash/index.js";
import { css } from "./css/index.js";
import { dockerfile } from "./dockerfile.js";
import { fortran } from "./fortran.js";
import { php } from "./php.js";
import { toml } from "./toml.js";
import { yaml } from "./yaml.js";

export const extraLanguages: readonly Language[] = [php, fortran, bash, css, yaml, toml, dockerfile];
