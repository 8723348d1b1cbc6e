import type { Installable } from "./types.js";

/** What a person on this system can run to get the program themselves. */
export function manualRemedy(tool: Installable, platform: NodeJS.Platform = process.platform): string {
  const { any, brew, apt, winget } = tool.manual;
  const native = platform === "win32" ? [winget] : platform === "darwin" ? [brew] : [apt, brew];
  const commands = [any, ...native].filter((command) => command !== undefined).map((command) => `\`${command}\``);
  const how = commands.length > 0 ? ` with ${commands.join(" or ")}` : "";
  return `Install ${tool.name} yourself${how}, see that it is on PATH, and repeat the call.`;
}
