import type { Language } from "../types.js";
import { bash } from "./bash/index.js";
import { fortran } from "./fortran.js";

export const extraLanguages: readonly Language[] = [fortran, bash];
