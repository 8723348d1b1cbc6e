import { DiagnosticSeverity, type Diagnostic } from "vscode-languageserver-protocol";
import { z } from "zod";
import type { Environment } from "../../base/environment.js";
import { LspError } from "../../base/errors.js";
import { feed } from "../../base/process.js";
import { clipped } from "../../base/words.js";
import { findOnPath } from "../../installers/index.js";
import type { Source } from "../../workspace/source.js";

/** Reads a JSON list of texts, and prints each one's errors as [line, message]. It runs none of them. */
const SCRIPT = `
checker = Class.new(Ripper) do
  def errors = (@errors ||= [])
  def on_parse_error(message) = errors << [lineno || 1, message.scrub]
  alias compile_error on_parse_error
end
texts = JSON.parse($stdin.read.force_encoding("UTF-8"))
print JSON.generate(texts.map { |text| checker.new(text).tap(&:parse).errors })
`;

const answer = z.array(z.array(z.tuple([z.number(), z.string()])));

/** The syntax errors of some files, as the user's own Ruby sees them. */
export async function syntaxErrors(
  sources: readonly Source[],
  env: Environment,
  signal: AbortSignal,
): Promise<Map<string, Diagnostic[]>> {
  const [ruby] = findOnPath("ruby", env);
  if (!ruby) throw failure("there is no `ruby` on PATH");
  const texts = JSON.stringify(sources.map(({ text }) => text));
  const output = await feed(ruby, ["-rripper", "-rjson", "-e", SCRIPT], texts, {
    env: { ...env, RUBYOPT: "" },
    signal,
  });
  if (output.status !== 0) throw failure(clipped(output.stderr.trim(), 600));

  const errors = answer.parse(JSON.parse(output.stdout));
  return new Map(
    sources.map((source, index) => {
      const found = errors[index]!.map(([number, message]) => {
        const line = Math.min(number, source.lineCount) - 1;
        const text = source.line(line);
        const range = {
          start: { line, character: text.length - text.trimStart().length },
          end: { line, character: text.length },
        };
        return { range, severity: DiagnosticSeverity.Error, message };
      });
      return [source.file, found];
    }),
  );
}

function failure(why: string): LspError {
  return new LspError("server_failed", {
    message: `Ruby diagnostics come from Ruby's own parser, which could not be run: ${why}.`,
    remedy: "Put Ruby 3 or newer on PATH.",
  });
}
