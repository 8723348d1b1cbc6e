// Runs a project's build and tests, and says whether they went worse than before.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { stripVTControlCharacters } from "node:util";

/** A line for `sh`, run in the project. `$OUT` is a directory outside of it, for what a build leaves behind. */
export type Script = string;

export interface Suite {
  build?: Script;
  test: Script;
  format: keyof typeof FORMATS;
}

export interface Place {
  root: string;
  out: string;
}

/** The lines by which a runner tells of one test. A failure's group is its name. */
const FORMATS = {
  tap: { passed: /^ *ok \d+ (?!.*# (?:SKIP|TODO))/gm, failed: /^ *not ok \d+ (?:- )?(.*?)(?: # time=.*)?$/gm },
  pytest: { passed: /^PASSED /gm, failed: /^(?:FAILED|ERROR) (?:\S+?::)?(.*?)(?: - .*)?$/gm },
  go: { passed: /^ *--- PASS: /gm, failed: /^ *--- FAIL: (\S+)/gm },
  junit: { passed: / :: SUCCESSFUL$/gm, failed: /^JUnit \w+ > (.*) :: FAILED$/gm },
  cargo: { passed: /^test .* \.\.\. ok$/gm, failed: /^test (.*) \.\.\. FAILED$/gm },
};

export interface Ran {
  ok: boolean;
  timedOut: boolean;
  output: string;
  seconds: number;
}

export interface Outcome {
  build: Ran | undefined;
  /** Absent if the build failed. */
  test: Ran | undefined;
  passed: number;
  failed: string[];
}

export async function runSuite(suite: Suite, place: Place, limitMs: number): Promise<Outcome> {
  const build = suite.build ? await runScript(suite.build, place, limitMs) : undefined;
  if (build?.ok === false) return { build, test: undefined, passed: 0, failed: [] };
  const test = await runScript(suite.test, place, limitMs);
  const { passed, failed } = FORMATS[suite.format];
  return {
    build,
    test,
    passed: test.output.match(passed)?.length ?? 0,
    failed: Array.from(test.output.matchAll(failed), (match) => match[1]!),
  };
}

/** How an outcome is worse than the one before any write, if it is. Passes are counted, as a write may rename a test. */
export function harmIn({ build, test, passed, failed }: Outcome, before: Outcome): string | undefined {
  if (build?.timedOut || test?.timedOut) return `The ${test ? "suite" : "build"} ran out of time.`;
  if (!test) return `The build failed.\n${from(build!.output, (line) => /error|\.go:\d+/i.test(line))}`;
  const fresh = failed.filter((name) => !before.failed.includes(name));
  const [first] = fresh;
  if (first !== undefined)
    return `${fresh.length} failed, first ${first}\n${from(test.output, (line) => (line.includes(first) && !line.startsWith("test ")) || /^E {2}/.test(line))}`;
  const [ran, ranBefore] = [passed + failed.length, before.passed + before.failed.length];
  if (passed >= before.passed && ran >= ranBefore && (test.ok || !before.test?.ok)) return undefined;
  const counts = `${ran} tests ran and ${passed} passed, against ${ranBefore} and ${before.passed} before.`;
  return `${test.ok ? "" : "The runner failed. "}${counts}\n${from(test.output, (line) => /^\W*(\w*Error|error|panic|\S+\.go:\d+:\d+)\b/.test(line))}`;
}

/** The output from the first line that matters. */
function from(output: string, matters: (line: string) => boolean): string {
  const lines = output.split("\n");
  const start = lines.findIndex(matters);
  return (start < 0 ? lines.slice(-8) : lines.slice(start)).join("\n");
}

/** Output beyond this is dropped, so that a test that loops cannot fill the memory. */
const OUTPUT_LIMIT = 2 ** 26;

export async function runScript(script: Script, { root, out }: Place, limitMs: number): Promise<Ran> {
  const started = performance.now();
  const env = { ...process.env, OUT: out, CARGO_TARGET_DIR: out, NO_COLOR: "1", COLUMNS: "200" };
  // In a group of its own, so that the limit ends all that it started.
  const child = spawn("sh", ["-c", `exec 2>&1; ${script}`], {
    cwd: root,
    env,
    detached: true,
    stdio: ["ignore", "pipe", "ignore"],
  });
  let output = "";
  let timedOut = false;
  child.stdout.setEncoding("utf8").on("data", (text: string) => {
    if (output.length < OUTPUT_LIMIT) output += text;
  });
  const end = () => {
    timedOut = true;
    child.stdout.destroy();
    try {
      process.kill(-child.pid!, "SIGKILL");
    } catch {
      // It has just ended by itself.
    }
  };
  const timer = setTimeout(end, limitMs);
  process.once("exit", end);
  await once(child, "close").finally(() => {
    clearTimeout(timer);
    process.off("exit", end);
  });
  return {
    ok: child.exitCode === 0,
    timedOut,
    output: stripVTControlCharacters(output).replaceAll(`${root}/`, ""),
    seconds: (performance.now() - started) / 1000,
  };
}
