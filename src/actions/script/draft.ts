import { isLinkage } from "../../analysis/lookup.js";
import { resolveName, spelling } from "../../analysis/navigate.js";
import { LspError } from "../../base/errors.js";
import { checkWritable } from "../../edits/land.js";
import { chain, type Plan } from "../../edits/plan.js";
import type { Problem } from "../../languages/types.js";
import { Call, Notes } from "../../registry/call.js";
import type { WriteOptions } from "../parameters.js";
import { finishWrite, type Written } from "../write.js";
import { checkedArguments, type Operation } from "./arguments.js";
import { reads } from "./reads.js";
import { writes } from "./writes.js";

/** A use of a deleted symbol. A later step may remove it, or give it something else to mean. */
interface Orphan {
  file: string;
  name: string;
  line: string;
}

/** The state of one script or transaction: each function runs on the view that the writes before it have made. */
export class Draft {
  readonly functions: string[];
  /** Why a function does not exist, by its name. */
  readonly unavailable: Record<string, string>;
  #plan: Plan;
  readonly #orphans: Orphan[] = [];

  constructor(private readonly call: Call) {
    const dropped = call.caller.readOnly ? Object.keys(writes) : [];
    this.functions = Object.keys({ ...reads, ...writes }).filter((name) => !dropped.includes(name));
    this.unavailable = Object.fromEntries(dropped.map((name) => [name, "polylsp is in read-only mode"]));
    this.#plan = { view: call.view };
  }

  async run(name: string, values: unknown[], signal = this.call.signal): Promise<unknown> {
    const perform = async <Result>(operation: Operation<Result>) => {
      const args = checkedArguments(name, operation, values);
      const call = new Call({ ...this.call.setting, signal }, this.#plan.view, new Notes(), false);
      return { result: await Call.surviving(() => operation.run(call, args)), call };
    };
    const { notes } = this.call;
    if (Object.hasOwn(reads, name)) {
      const { result, call } = await perform<unknown>(reads[name as keyof typeof reads]);
      if (call.notes.gaps.size > 0) {
        const remedy = "Remove the cause, or catch this error in the script and treat the answer as unknown.";
        throw new LspError("incomplete", {
          message: `The answer may be partial. ${[...call.notes.gaps].join(" ")}`,
          remedy,
        });
      }
      for (const warning of call.notes.warnings) notes.warn(warning);
      return result;
    }

    const { result: step, call } = await perform(writes[name as keyof typeof writes]);
    const files = [...new Set([...call.view.overlay.keys(), ...step.view.overlay.keys()])];
    const changed = files.filter((file) => call.view.find(file) !== step.view.find(file)).sort();
    for (const file of changed) checkWritable(call, file, call.root);
    for (const warning of call.notes.warnings) notes.warn(warning);
    for (const gap of call.notes.gaps) notes.incomplete(gap);
    const deferred = name === "deleteSymbol" ? (step.problems ?? []) : undefined;
    for (const problem of deferred ?? []) {
      const { file, start } = problem;
      this.#orphans.push({
        file,
        name: spelling(call.on(step.view), problem),
        line: step.view.read(file).line(start.line),
      });
    }
    this.#plan = chain(this.#plan, deferred ? { ...step, problems: [] } : step);
    return changed.map((file) => call.show(file));
  }

  /** Verifies all the writes together, and applies them if that was asked for. */
  async finish(options: WriteOptions): Promise<Written> {
    const orphaned = options.verify === false ? [] : await Call.surviving(() => this.#stillOrphaned());
    const problems = [...(this.#plan.problems ?? []), ...orphaned];
    return finishWrite(this.call, "script", { ...this.#plan, problems }, options);
  }

  async #stillOrphaned(): Promise<Problem[]> {
    const call = this.call.on(this.#plan.view);
    const problems: Problem[] = [];
    for (const orphan of this.#orphans) {
      const file = this.#plan.moves?.find(({ from }) => from === orphan.file)?.to ?? orphan.file;
      const source = call.view.find(file);
      for (const { start, end } of source ? call.scan(file).occurrences(orphan.name) : []) {
        const place = source!.place(start, end);
        if (source!.line(place.start.line) !== orphan.line || call.scan(file).regionAt(start) !== "code") continue;
        const found = await resolveName(call, await call.server(file), place);
        if (found.some((each) => !call.owns(each.file) || !isLinkage(call, each))) continue;
        problems.push({ ...place, message: `\`${orphan.name}\` was deleted, and is still used here.` });
      }
    }
    return problems;
  }
}
