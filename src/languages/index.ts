import { cpp } from "./cpp/index.js";
import { extraLanguages } from "./extra/index.js";
import { go } from "./go.js";
import { java } from "./java/index.js";
import { python } from "./python/index.js";
import { rust } from "./rust/index.js";
import { typescript } from "./typescript/index.js";
import type { Language } from "./types.js";

export const languages: readonly Language[] = [typescript, python, go, rust, java, cpp, ...extraLanguages];
