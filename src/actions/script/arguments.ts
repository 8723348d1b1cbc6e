import { z } from "zod";
import type { Declaration } from "../../analysis/outline.js";
import { invalid } from "../../base/errors.js";
import { isInside, realPath } from "../../base/paths.js";
import type { Call } from "../../registry/call.js";
import { outside } from "../../registry/scope.js";
import { requireDeclaration, requireTarget, type Target } from "../target.js";
import path from "node:path";

/** One function of the script interface: its parameters by name, and what it does with their values. */
export interface Operation<Result> {
  parameters: Record<string, z.ZodType>;
  run(call: Call, args: Record<string, unknown>): Promise<Result>;
}

export const text = z.string();
export const name = z.string().min(1);
export const symbolIn = { file: name, symbolPath: name };

export function operation<Shape extends Record<string, z.ZodType>, Result>(
  parameters: Shape,
  run: (call: Call, args: z.output<z.ZodObject<Shape>>) => Result | Promise<Result>,
): Operation<Result> {
  return { parameters, run: async (call, args) => run(call, args as z.output<z.ZodObject<Shape>>) };
}

/** Scripts are not type-checked, so their arguments are checked here. */
export function checkedArguments(
  called: string,
  { parameters }: Operation<unknown>,
  values: unknown[],
): Record<string, unknown> {
  const names = Object.keys(parameters);
  const usage = `Call it as lsp.${called}(${names.join(", ")}); lsp.help() has the types.`;
  if (values.slice(names.length).some((value) => value !== undefined))
    throw invalid("There are too many arguments.", usage);
  const result = z
    .object(parameters)
    .safeParse(Object.fromEntries(names.map((key, index) => [key, values[index] ?? undefined])));
  if (result.success) return result.data;
  throw invalid(result.error.issues.map((issue) => `${issue.path.join(".")}: ${issue.message}.`).join(" "), usage);
}

/** A script's paths start from the root and stay inside it. It may also read a source that a server pointed to. */
export function fileIn(call: Call, given: string, { reading = false } = {}): string {
  const { scope } = call.setting;
  const file = scope.resolve(path.resolve(call.root, given));
  const pointedTo = reading && scope.acquaintance.pointedTo.get(file)?.workspace === call.view.workspace.root;
  if (pointedTo || (isInside(call.root, file) && isInside(call.root, realPath(file)))) return file;
  throw outside(file, call.root);
}

export function targetIn(call: Call, { file, symbolPath }: { file: string; symbolPath: string }): Promise<Target> {
  return requireTarget(call, { file: fileIn(call, file, { reading: true }), symbol: symbolPath });
}

export async function declarationIn(call: Call, args: { file: string; symbolPath: string }): Promise<Declaration> {
  return requireDeclaration(call, await targetIn(call, args));
}
