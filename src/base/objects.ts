export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Lays `over` on `base`, key by key at every depth. Arrays are replaced whole. */
export function merged<T extends object>(base: T, over: T | undefined): T {
  const result: Record<string, unknown> = Object.fromEntries(Object.entries(base));
  for (const [key, value] of Object.entries(over ?? {})) {
    const under = result[key];
    result[key] = isRecord(under) && isRecord(value) ? merged(under, value) : value;
  }
  return result as T;
}
