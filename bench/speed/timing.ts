import { median } from "../sample.js";

/** Milliseconds, one for each target. */
export type Times = readonly number[];

/**
 * Gives each target to every contender, who take turns at going first. A contender calls `stop` if what it does
 * afterwards is only tidying up.
 */
export async function interleaved<Target, Name extends string>(
  targets: readonly Target[],
  contenders: Record<Name, (target: Target, stop: () => void) => unknown>,
): Promise<Record<Name, Times>> {
  const names = Object.keys(contenders) as Name[];
  const times = names.map((): number[] => []);
  for (const [round, target] of targets.entries()) {
    for (const turn of names.keys()) {
      const index = (round + turn) % names.length;
      const started = performance.now();
      let stopped: number | undefined;
      await contenders[names[index]!](target, () => (stopped = performance.now()));
      times[index]!.push((stopped ?? performance.now()) - started);
    }
  }
  return Object.fromEntries(names.map((name, index): [Name, Times] => [name, times[index]!])) as Record<Name, Times>;
}

/** The median of the differences, target by target. Targets differ far more from one another than contenders do. */
export function excess(times: Times, base: Times): number {
  return median(times.map((time, index) => time - base[index]!));
}
