import fs from "node:fs";

const writers = [
  "writeFileSync",
  "truncateSync",
  "renameSync",
  "unlinkSync",
  "mkdirSync",
  "rmdirSync",
  "symlinkSync",
  "chmodSync",
  "chownSync",
] as const;

/**
 * Calls `fault` with a running number before each change to the disk, and in the middle of each file that is written.
 * Returns the way to stop.
 */
export function interceptWrites(fault: (step: number) => void): () => void {
  const real = { ...fs };
  let step = 0;
  for (const name of writers) {
    const intercepted = (...args: unknown[]) => {
      fault(step++);
      if (name === "writeFileSync") {
        const [file, data, options] = args as [string, string | Buffer, fs.WriteFileOptions & object];
        real.writeFileSync(file, data.slice(0, data.length >> 1), options);
        fault(step++);
        return real.writeFileSync(file, data, { flag: "r+" });
      }
      return Reflect.apply(real[name], fs, args);
    };
    Object.assign(fs, { [name]: intercepted });
  }
  return () => writers.forEach((name) => Object.assign(fs, { [name]: real[name] }));
}
