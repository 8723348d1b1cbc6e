import { distance } from "fastest-levenshtein";

/** "1 file", "3 files". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

/** "a, b, c and 4 more". */
export function listed(items: readonly string[], most = 5): string {
  const shown = items.slice(0, most).join(", ");
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

export function clipped(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, "")}…` : text;
}

/** The known names that `wanted` is most likely a slip for, best first. */
export function closeMatches(wanted: string, known: Iterable<string>, most = 5): string[] {
  const target = wanted.toLowerCase();
  const tolerance = Math.max(2, Math.floor(target.length / 3));
  const scored: { name: string; score: number }[] = [];
  for (const name of new Set(known)) {
    const lower = name.toLowerCase();
    const apart = Math.abs(lower.length - target.length) > tolerance ? Infinity : distance(target, lower);
    if (apart <= tolerance && apart < target.length) scored.push({ name, score: apart });
    else if (target.length >= 3 && lower.includes(target)) scored.push({ name, score: tolerance + lower.length });
  }
  scored.sort((a, b) => a.score - b.score || a.name.localeCompare(b.name));
  return scored.slice(0, most).map(({ name }) => name);
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}
