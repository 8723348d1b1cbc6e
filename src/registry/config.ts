import { readFileSync } from "node:fs";
import path from "node:path";
import envPaths from "env-paths";
import { parse, printParseErrorCode, type ParseError } from "jsonc-parser";
import { z } from "zod";
import type { Caller } from "../base/caller.js";
import { LspError } from "../base/errors.js";

const object = z.record(z.string(), z.json());

const languageSchema = z.strictObject({
  server: z.string().min(1).optional(),
  command: z.string().min(1).optional(),
  args: z.array(z.string()).optional(),
  env: z.record(z.string(), z.string()).optional(),
  settings: object.optional(),
  initializationOptions: object.optional(),
  extensions: z.array(z.string().regex(/^\.[^./\\]+$/, "must look like .zig")).optional(),
  languageId: z.string().min(1).optional(),
  rootMarkers: z.array(z.string().min(1)).optional(),
});

/** Version 1 of the user's configuration. A file that names no version is of this one. */
const configSchema = z.strictObject({
  version: z.literal(1, "must be 1; a higher one needs a newer polylsp").optional(),
  languages: z.record(z.string().regex(/^[a-z][\w+-]*$/), languageSchema).default({}),
});

export type LanguageConfig = z.infer<typeof languageSchema>;
export type Config = z.infer<typeof configSchema>;

/** The configuration is the user's. It is never sought in a project, since it names commands to run. */
export function configFile({ env, cwd, home }: Pick<Caller, "env" | "cwd" | "home">): string {
  if (env.POLYLSP_CONFIG) return path.resolve(cwd, env.POLYLSP_CONFIG);
  return path.join(env.POLYLSP_HOME ? home : envPaths("polylsp", { suffix: "" }).config, "config.json");
}

export function readConfig(file: string): Config {
  const text = new TextDecoder().decode(readFileSync(file));
  const errors: ParseError[] = [];
  const data: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split("\n").length;
    throw invalidConfig(file, `line ${line} is not valid JSON in UTF-8 (${printParseErrorCode(errors[0].error)})`);
  }
  const result = configSchema.safeParse(data ?? {});
  if (result.success) return result.data;
  const issues = result.error.issues.map((issue) => `${issue.path.join(".") || "the top level"}: ${issue.message}`);
  throw invalidConfig(file, issues.join("; "));
}

export function invalidConfig(file: string, problem: string): LspError {
  return new LspError("invalid_config", {
    message: `The configuration in ${file} cannot be used: ${problem}.`,
    remedy: `Correct or remove the file. A language takes: ${Object.keys(languageSchema.shape).join(", ")}.`,
  });
}
