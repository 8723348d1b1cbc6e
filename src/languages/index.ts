import { cpp } from "./cpp/index.js";
import { extraLanguages } from "./extra/index.js";
import { go } from "./go.js";
import { java } from "./java/index.js";
import { lua } from "./lua.js";
import { python } from "./python/index.js";
import { ruby } from "./ruby/index.js";
import { rust } from "./rust/index.js";
import { typescript } from "./typescript/index.js";
import type { Language } from "./types.js";

export const languages: readonly Language[] = [typescript, python, go, rust, java, cpp, ruby, lua, ...extraLanguages];
