import { median } from "../sample.js";
import type { Measured } from "./measure.js";
import type { Raced } from "./peers.js";
import { table } from "./publish.js";
import { excess, type Times } from "./timing.js";

const ACTIONS = ["references", "hover", "definition"] as const;
const ABOVE_BARE_MS = { references: 5, hover: 2, definition: 2 };

/** The targets are set for viem. */
export function targetsTable(viem: Measured, tenfold: Measured | undefined): string {
  const times = (name: string, ours: Times, base: Times, of: string, most: number) => {
    const ratio = median(ours) / median(base);
    return [name, time(ours), `${time(base)} (${of})`, `${ratio.toFixed(2)}×`, `${most}×`, met(ratio <= most)];
  };
  const above = (name: string, ours: Times, base: Times, of: string, most: number) => {
    const more = excess(ours, base);
    return [name, time(ours), `${time(base)} (${of})`, signed(more), signed(most), met(more <= most)];
  };
  const grown = (name: string, unit: (value: number) => string, pick: (each: Measured) => number, most: number) => {
    const [large, small] = [pick(tenfold!), pick(viem)];
    const ratio = small > 0 && large > 0 ? `${(large / small).toFixed(2)}×` : "";
    const verdict = met(large <= Math.max(0, small * most));
    return [`Ten times the size: ${name}`, unit(large), `${unit(small)} (viem)`, ratio, `${most}×`, verdict];
  };
  const own = ownMemory(viem);
  return table(
    ["Measure", "polylsp", "Against", "Result", "At most", "Met"],
    times("Spawn of `polylsp mcp` to the first `references`", viem.cold.mcp, viem.cold.bare, "bare", 2),
    ...ACTIONS.map((action) => {
      const { library, bare } = viem[action];
      return above(`Warm \`${action}\`, library`, library, bare, "bare", ABOVE_BARE_MS[action]);
    }),
    ...ACTIONS.map((action) => {
      return above(`Warm \`${action}\`, MCP and daemon`, viem[action].mcp, viem[action].library, "library", 3);
    }),
    times("A command to a warm daemon", viem.shell.command, viem.shell.node, "`node -e 0`", 2),
    ["Memory of the daemon and `polylsp mcp`", size(own), "", size(own), size(150), met(own <= 150)],
    ...(tenfold
      ? [
          ...ACTIONS.map((action) => {
            const share = (each: Measured) => excess(each[action].library, each[action].bare);
            return grown(`our share of \`${action}\``, signed, share, 2);
          }),
          grown("start-up", duration, ({ cold }) => median(cold.mcp), 10),
          grown("our memory", size, ownMemory, 10),
        ]
      : []),
  );
}

export function projectsTable(projects: ReadonlyMap<string, Measured>): string {
  const row = (name: string, cell: (each: Measured) => string) => [name, ...[...projects.values()].map(cell)];
  return table(
    ["", ...projects.keys()],
    row("Server", ({ server }) => server),
    row("First `references`: bare, MCP", ({ cold }) => [cold.bare, cold.mcp].map(time).join(", ")),
    ...ACTIONS.map((action) =>
      row(`Warm \`${action}\`: bare, library, MCP`, ({ [action]: { bare, library, mcp } }) =>
        [bare, library, mcp].map(time).join(", "),
      ),
    ),
    row("`node -e 0`, a command", ({ shell }) => [shell.node, shell.command].map(time).join(", ")),
    row("Memory: daemon, MCP, server", ({ memory }) => [memory.daemon, memory.mcp, memory.server].map(size).join(", ")),
    row("Answers marked incomplete", ({ incomplete, answers }) => `${incomplete} of ${answers}`),
  );
}

export function peersTable(raced: readonly Raced[]): string {
  const [byDefault, onTheirs, ...peers] = raced as [Raced, Raced, ...Raced[]];
  const lead = (ours: Raced, measure: "cold" | "warm") =>
    Math.min(...peers.map((peer) => median(peer[measure]))) / median(ours[measure]);
  const verdict = (name: string, ratio: number, least: number) => [
    name,
    `${ratio.toFixed(2)}×`,
    `${least}×`,
    met(ratio >= least),
  ];
  return [
    table(
      ["Tool", "Server", "First whole answer", "Partial ones first", "Warm", "Warm ones partial", "Memory in all"],
      ...raced.map(({ name, server, cold, partial, warm, wrong, megabytes }) => {
        const before = `${partial} in ${cold.length} runs`;
        return [name, server, time(cold), before, time(warm), `${wrong} of ${warm.length}`, size(megabytes)];
      }),
    ),
    table(
      ["Against the faster peer", "Speed", "At least", "Met"],
      verdict("First whole answer, by default", lead(byDefault, "cold"), 5),
      verdict("First whole answer, on the same server", lead(onTheirs, "cold"), 1),
      verdict("Warm `references`, on the same server", lead(onTheirs, "warm"), 1),
    ),
  ].join("\n\n");
}

const ownMemory = ({ memory }: Measured) => memory.daemon + memory.mcp;
const duration = (ms: number) => (ms >= 1000 ? `${(ms / 1000).toFixed(2)} s` : `${ms.toFixed(ms >= 100 ? 0 : 1)} ms`);
const time = (times: Times) => duration(median(times));
const signed = (ms: number) => `${ms < 0 ? "" : "+"}${ms.toFixed(1)} ms`;
const size = (megabytes: number) => `${Math.round(megabytes)} MB`;
const met = (is: boolean) => (is ? "yes" : "**no**");
