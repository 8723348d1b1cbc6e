import path from "node:path";
import type { Diagnostic, DiagnosticSeverity } from "vscode-languageserver-protocol";
import { LspError } from "../../base/errors.js";
import { feed } from "../../base/process.js";
import type { Launch } from "../../client/types.js";
import { findOnPath } from "../../installers/index.js";
import type { Source } from "../../workspace/source.js";

interface Comment {
  line: number;
  endLine: number;
  column: number;
  endColumn: number;
  level: "error" | "warning" | "info" | "style";
  code: number;
  message: string;
}

const SEVERITIES = { error: 1, warning: 2, info: 3, style: 4 } satisfies Record<string, DiagnosticSeverity>;

/**
 * The server has no diagnostics of its own, not even for syntax. It can relay ShellCheck's, but says "none" when that
 * is missing or fails, and nothing when it is slow. So ShellCheck is asked directly, or else bash. Neither runs a script.
 */
export function checkerFor(launch: Launch) {
  const [shellcheck] = findOnPath("shellcheck", launch.env);
  const [bash] = findOnPath("bash", launch.env);
  return {
    unchecked: shellcheck
      ? undefined
      : { cause: "Only the syntax of shell scripts is checked.", remedy: "Put ShellCheck on PATH for more." },
    check(source: Source, signal: AbortSignal): Promise<Diagnostic[]> {
      if (shellcheck) return lint(shellcheck, source, launch, signal);
      if (bash) return parse(bash, source, launch, signal);
      throw new LspError("unsupported_action", {
        message: "Shell scripts are checked by ShellCheck or by bash, and neither is on PATH.",
        remedy: "Install ShellCheck.",
      });
    },
  };
}

async function lint(shellcheck: string, source: Source, launch: Launch, signal: AbortSignal): Promise<Diagnostic[]> {
  const directory = path.dirname(launch.mirror?.toMirror(source.file) ?? source.file);
  const dialect = /^#!|^#\s*shellcheck\s+shell=/m.test(source.text) ? [] : ["--shell=bash"];
  const args = ["--format=json1", "--external-sources", `--source-path=${directory}`, ...dialect, "-"];
  const { status, stdout, stderr } = await feed(shellcheck, args, source.text, {
    cwd: launch.root,
    env: launch.env,
    signal,
  });
  if (status !== 0 && status !== 1) throw failure(shellcheck, source, stderr);
  return (JSON.parse(stdout) as { comments: Comment[] }).comments.map((each) => ({
    range: {
      start: source.pointOfColumn(each.line, each.column),
      end: source.pointOfColumn(each.endLine, each.endColumn),
    },
    severity: SEVERITIES[each.level],
    code: `SC${each.code}`,
    message: each.message,
  }));
}

async function parse(bash: string, source: Source, launch: Launch, signal: AbortSignal): Promise<Diagnostic[]> {
  // A script may turn extended patterns on as it runs, and git may have given it CRLF on checkout.
  const args = ["--noprofile", "--norc", "-O", "extglob", "-n"];
  const text = source.text.replaceAll("\r\n", "\n");
  const { status, stderr } = await feed(bash, args, text, { cwd: launch.root, env: { LC_ALL: "C" }, signal });
  if (status === 0) return [];
  const [, number, message] = /: line (\d+): (?!warning)(.*)/.exec(stderr) ?? [];
  if (!message) throw failure(bash, source, stderr);
  const line = Math.min(Number(number), source.lineCount) - 1;
  return [{ range: { start: { line, character: 0 }, end: { line, character: source.line(line).length } }, message }];
}

function failure(command: string, { file }: Source, stderr: string): LspError {
  return new LspError("server_failed", {
    message: `${command} could not check ${file}: ${stderr.trim()}`,
    remedy: "Run it on that file yourself, and repair or remove it.",
  });
}
