import { mkdir } from "node:fs/promises";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import lockfile from "proper-lockfile";
import { systemCode } from "../base/errors.js";

/** A holder renews its lock every second, so one that was killed is in the way for this long at most. */
const STALE_MS = 10_000;
const RETRY_MS = 100;

/**
 * Runs `work` while no other process, and no other call in this one, holds `directory`. `lost` aborts when the lock
 * has passed to someone else because this process was suspended; from then on the directory is theirs.
 */
export async function withLock<T>(
  directory: string,
  { signal, onWait }: { signal?: AbortSignal; onWait?: () => void },
  work: (lost: AbortSignal) => Promise<T>,
): Promise<T> {
  await mkdir(directory, { recursive: true });
  const lost = new AbortController();
  const options = {
    lockfilePath: path.join(directory, "lock"),
    stale: STALE_MS,
    update: 1000,
    onCompromised: (error: Error) => lost.abort(error),
  };

  let release: (() => Promise<void>) | undefined;
  for (let attempt = 0; !release; attempt++) {
    signal?.throwIfAborted();
    try {
      release = await lockfile.lock(directory, options);
    } catch (error) {
      if (systemCode(error) !== "ELOCKED") throw error;
      if (attempt === 0) onWait?.();
      await delay(RETRY_MS, undefined, { signal });
    }
  }
  try {
    return await work(lost.signal);
  } finally {
    if (!lost.signal.aborted) await release();
  }
}
