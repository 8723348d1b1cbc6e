import fs from "node:fs";
import { familyOf, isAlive } from "../doors.js";
import { median } from "../sample.js";

/** Resident memory wanders by this much as the collector comes and goes. */
const WANDER = 1.1;

/** Watches what the daemon and its clients hold, to tell whether any of it grows. */
export class Gauge {
  readonly #samples: Record<string, number>[] = [];
  readonly #seen = new Set<number>();

  constructor(
    private readonly daemon: number,
    private readonly hosts: readonly number[],
  ) {}

  sample(): void {
    const family = familyOf(this.daemon);
    if (!family[0]) throw new Error("The daemon has died.");
    for (const { pid } of family) this.#seen.add(pid);
    const descriptors = `/proc/${this.daemon}/fd`;
    this.#samples.push({
      "Memory of the daemon, MB": family[0].megabytes,
      "Memory of an MCP server, MB": Math.max(...this.hosts.map((pid) => familyOf(pid)[0]!.megabytes)),
      "Processes under the daemon": family.length - 1,
      ...(fs.existsSync(descriptors) && { "Files open in the daemon": fs.readdirSync(descriptors).length }),
    });
  }

  /** The median of each quarter of the run. The first is the warm-up, so the last is held against the second. */
  trends(): { name: string; quarters: number[]; grew: boolean }[] {
    const share = this.#samples.length / 4;
    return Object.keys(this.#samples[0]!).map((name) => {
      const values = this.#samples.map((sample) => sample[name]!);
      const quarters = [0, 1, 2, 3].map((index) => median(values.slice(index * share, (index + 1) * share)));
      return { name, quarters, grew: quarters[3]! > quarters[1]! * WANDER };
    });
  }

  /** The processes that were ever seen under the daemon, and still run. */
  survivors(): number[] {
    return [...this.#seen].filter(isAlive);
  }
}
