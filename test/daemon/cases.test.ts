import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { greeters, typescript } from "../support/greeters.js";
import { alive, descendants, fakeServer } from "../support/processes.js";
import { cli } from "../support/project.js";
import { ended, freeze, Home, overMcp, serverOf } from "./support.js";

describe.each(greeters)("$language", ({ files, a, b }) => {
  test("a rewrite with the same size and mtime is seen, and a killed server is started again", async () => {
    const home = new Home();
    const own = home.project(files);
    fs.utimesSync(own.path(b), 1000, 1000);
    await own.expectReferences();
    own.write({ [b]: files[b]!.replace(`"x", `, "").replace('("you")', '("you"), "x"') });
    fs.utimesSync(own.path(b), 1000, 1000);
    await own.expectReferences();

    process.kill(await serverOf(own, a), "SIGKILL");
    await own.expectReferences();
    const second = await serverOf(own, a);
    freeze(second);
    const pending = own.expectReferences();
    await serverOf(own, a);
    process.kill(second, "SIGKILL");
    await pending;
    const { servers } = await home.report();
    expect(servers).toMatchObject([{ pid: await serverOf(own, a) }]);
    expect(home.daemons).toHaveLength(1);
  });
});

test("a crash loop ends in an error with the server's last words, and other clients go on", async () => {
  const own = new Home().project();
  const { status, stderr } = await own.cli(["hover", "a.ts:1:17", "--server", `typescript=${fakeServer("dies")}`]);
  expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringMatching(/server_failed.*index is corrupt/s) });
  await own.expectReferences();
});

test("a host that leaves, or is killed, leaves only the daemon's own processes", async () => {
  const home = new Home();
  const own = home.project();
  const [leaving, killed] = await Promise.all([overMcp(own), overMcp(own)]);
  for (const { call } of [leaving, killed]) {
    expect(await call({ action: "references", symbol: "greet" })).toContain("3 references");
  }
  const owned = [...home.daemons, ...descendants(home.daemons[0]!)];
  const theirs = [leaving.pid, killed.pid].flatMap((pid) => [pid, ...descendants(pid)]);
  await leaving.client.close();
  process.kill(killed.pid, "SIGKILL");
  await ended(...theirs.filter((pid) => !owned.includes(pid)));
  await own.expectReferences();
  expect(alive(owned)).toHaveLength(owned.length);
  process.kill(home.daemons[0]!, "SIGTERM");
  await ended(...owned);
});

test("a daemon with few file descriptors stays fresh", async () => {
  const folders = Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`d${index}/note.txt`, ""]));
  const home = new Home();
  const own = home.project({ ...typescript.files, ...folders });
  const started = await own.run("sh", [
    "-c",
    'ulimit -n 64 && exec "$@"',
    "sh",
    process.execPath,
    cli,
    "refs",
    "greet",
  ]);
  expect(started.stdout).toContain("3 references");
  own.write({ "d299/er/c.ts": typescript.nested["deep/er/c.ts"]! });
  await own.expectReferences();
  expect(home.daemons).toHaveLength(1);
});

test("a change is seen after a burst of writes, in any workspace, has overrun the daemon's watchers", async () => {
  const home = new Home();
  const [own, noisy] = [home.project(), home.project()];
  await Promise.all([own.expectReferences(), noisy.expectReferences()]);
  // While the daemon stands still, the kernel's queue is sure to overflow.
  const thaw = freeze(home.daemons[0]!);
  for (let index = 0; index < 20_000; index++) fs.appendFileSync(noisy.path(`noise${index % 50}.txt`), String(index));
  for (const each of [own, noisy]) each.write({ ...typescript.nested, "b.ts": `\n${typescript.files["b.ts"]}` });
  thaw();
  await Promise.all([own.expectReferences(), noisy.expectReferences()]);
});
