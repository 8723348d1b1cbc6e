import { DiagnosticSeverity, type Diagnostic } from "vscode-languageserver-protocol";
import { groupBy } from "../base/collections.js";
import { LspError } from "../base/errors.js";
import { isInside } from "../base/paths.js";
import { ServerGone } from "../client/channel.js";
import { diagnose } from "../client/diagnostics.js";
import type { Call, Server } from "../registry/call.js";
import { comparePlaces, type Place } from "../workspace/source.js";
import { mainFiles } from "./lookup.js";

export type Severity = "error" | "warning" | "information" | "hint";

export interface Finding extends Place {
  severity: Severity;
  code: string | number | null;
  message: string;
}

export interface Checked {
  findings: Finding[];
  files: string[];
  /** Why the findings may fall short of what the language's own checker would say. */
  gaps: string[];
}

const SEVERITIES: Severity[] = ["error", "error", "warning", "information", "hint"];

/**
 * The diagnostics of some files, each from its own server. With `asProject`, files that the language's own checker
 * would leave out are left out, and a language whose server fails is a gap unless all of them do.
 */
export async function check(call: Call, files: readonly string[], { asProject = false } = {}): Promise<Checked> {
  const checked: Checked = { findings: [], files: [], gaps: [] };
  const groups = groupBy(files, (file) => call.slotFor(file));
  const failures: LspError[] = [];
  for (const [slot, group] of groups) {
    try {
      const server = (await call.connect(slot)).require("diagnostics");
      const { driver } = server.client;
      const chosen = (asProject && (await driver.checkedFiles?.(group, call.view, call.signal))) || group;
      for (const [file, diagnostics] of await diagnose(server, chosen)) {
        checked.findings.push(...diagnostics.map((each) => findingOf(file, each)));
      }
      checked.files.push(...chosen);
      checked.gaps.push(...gapsOf(server));
    } catch (error) {
      if (!asProject || !(error instanceof LspError) || error instanceof ServerGone || call.signal.aborted) throw error;
      if (failures.push(error) === groups.size) throw error;
      checked.gaps.push(`${slot.placement.language.title} files were not checked: ${error.message} ${error.remedy}`);
    }
  }
  // Hints are an editor's suggestions, which no checker reports.
  const findings = checked.findings.filter(({ severity }) => severity !== "hint").sort(comparePlaces);
  return { ...checked, findings, gaps: [...new Set(checked.gaps)] };
}

/** The diagnostics of every file of a programming language under a directory. */
export async function checkDirectory(call: Call, directory: string): Promise<Checked> {
  const files = mainFiles(call, directory);
  const checked = await check(call, files, { asProject: true });
  checked.gaps.push(...call.view.workspace.blindSpots((file) => isInside(directory, file)));
  return checked;
}

function gapsOf(server: Server): string[] {
  return [...server.caveats, ...(server.client.driver.diagnosticGaps?.() ?? [])];
}

function findingOf(file: string, { range, severity = DiagnosticSeverity.Error, code, message }: Diagnostic): Finding {
  const text = typeof message === "string" ? message : message.value;
  return {
    file,
    start: range.start,
    end: range.end,
    severity: SEVERITIES[severity] ?? "error",
    code: code ?? null,
    message: text,
  };
}
