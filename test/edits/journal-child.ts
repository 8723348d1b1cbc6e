// A process that uses the journal as its parent's message says, and signals itself at a given step.
import fs from "node:fs";
import { commit, type CommitRequest } from "../../src/edits/journal/index.js";
import { interceptWrites } from "./journal-faults.js";

export interface Job {
  task: "commit" | "count";
  request: CommitRequest;
  step?: number;
  signal?: "SIGKILL" | "SIGSTOP";
}

process.once("message", (job: Job) => void run(job).then(() => process.disconnect()));

async function run({ task, request, step, signal = "SIGKILL" }: Job) {
  if (task === "count") return count(request);
  interceptWrites((current) => {
    if (current !== step) return;
    fs.writeSync(1, "reached");
    process.kill(process.pid, signal);
  });
  await commit(request);
}

/** Adds one to the number in every file, 25 times, starting again after each conflict. */
async function count(request: CommitRequest) {
  for (let done = 0; done < 25;) {
    const changes = request.changes.map(({ file }) => {
      const before = fs.readFileSync(file);
      return { file, before, after: Buffer.from(String(Number(before.toString()) + 1)) };
    });
    try {
      await commit({ ...request, changes });
      done++;
    } catch (error) {
      if ((error as { code?: string }).code !== "conflict") throw error;
    }
  }
}
