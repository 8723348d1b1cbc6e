import type { Language } from "../types.js";

export const extraLanguages: readonly Language[] = [];
