import { once } from "node:events";
import { expect, test, vi } from "vitest";
import { processAlive, spawnOwned } from "../../src/base/process.js";
import { inAnotherProcess, running } from "./support.js";

const PATIENCE = { timeout: 60_000 };
const env = { PATH: process.env.PATH };

async function firstNumber(stream: NodeJS.ReadableStream): Promise<number> {
  return Number(String((await once(stream, "data"))[0]));
}

test.each(["is killed", "exits"])("a grandchild ends when the child %s", async (how) => {
  const { child, kill } = spawnOwned("/bin/sh", ["-c", "sleep 600 & echo $!; read _"], { env });
  const grandchild = await firstNumber(child.stdout);
  expect(running(grandchild)).toBe(true);
  if (how === "exits") child.stdin.end();
  else kill();
  await once(child, "close");
  await vi.waitFor(() => expect(running(grandchild)).toBe(false), PATIENCE);
  expect([child.pid ?? 0, process.pid, 0, -1].map(processAlive)).toEqual([false, true, false, false]);
});

test("the reaper does not keep its owner alive, and ends the group once the owner has gone", async () => {
  const owner = inAnotherProcess(
    "base/process.ts",
    `const { child } = subject.spawnOwned("sleep", ["600"], { env: process.env });
    for (const handle of [child, child.stdin, child.stdout, child.stderr]) handle.unref();
    process.stdout.write(String(child.pid));`,
  );
  const [pid, [status]] = await Promise.all([firstNumber(owner.stdout), once(owner, "exit")]);
  expect([pid > 0, status]).toEqual([true, 0]);
  await vi.waitFor(() => expect(running(pid)).toBe(false), PATIENCE);
});
