import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { DiagnosticSeverity, type Diagnostic } from "vscode-languageserver-protocol";
import { abortable } from "../../base/async.js";
import { uniqueBy } from "../../base/collections.js";
import { attempt, LspError, messageOf } from "../../base/errors.js";
import { isRecord } from "../../base/objects.js";
import { ancestors, isInside } from "../../base/paths.js";
import { feed } from "../../base/process.js";
import { clipped, listed } from "../../base/words.js";
import type { Client } from "../../client/client.js";
import type { Diagnosed, Driver } from "../../client/types.js";
import { toUri } from "../../client/uris.js";
import { findOnPath } from "../../installers/index.js";
import { gapAt } from "../../workspace/gaps.js";
import { parse } from "../../workspace/syntax.js";
import type { View } from "../../workspace/view.js";
import { syntax } from "./syntax.js";

interface Span {
  file_name: string;
  line_start: number;
  line_end: number;
  column_start: number;
  column_end: number;
  is_primary: boolean;
  label: string | null;
  expansion: { span: Span } | null;
}

interface Target {
  name: string;
  src_path: string;
}

/** One line of Cargo's JSON output. */
interface Report {
  reason?: string;
  target?: Target;
  filenames?: string[];
  message?: { level: string; message: string; code: { code: string } | null; spans: Span[] };
}

interface Metadata {
  workspace_root: string;
  packages: { features: object; manifest_path: string; targets: (Target & { kind: string[] })[] }[];
}

/** Diagnostics from `cargo check` in the server's copy of the workspace. The server's own miss even an unknown function. */
export function cargoChecker(client: Client): Pick<Driver, "diagnostics"> {
  const { launch } = client;
  const projectFile = (file: string) => client.fileOf(toUri(file)) ?? file;

  async function diagnostics(files: readonly string[], view: View): Promise<Diagnosed> {
    const described = await cargo<Metadata>(client, ["metadata", "--no-deps", "--format-version=1"]);
    const [metadata] = described.lines;
    if (!metadata) throw failure(described.stderr);
    const usual = await check(files, view, metadata, features(client));
    if (usual.failure) throw usual.failure;
    const hasFeatures = metadata.packages.some((each) => Object.keys(each.features).length > 0);
    // Features can exclude each other, so all are on only for the files that the usual check leaves out.
    const rest =
      hasFeatures && usual.unread.length > 0 && (await check(usual.unread, view, metadata, ["--all-features"]));
    const unread = rest && !rest.failure ? rest.unread : usual.unread;
    const members = new Set(metadata.packages.map(({ manifest_path }) => projectFile(manifest_path)));
    const strangers = unread.filter((file) => {
      const manifests = [...ancestors(path.dirname(file))].map((each) => path.join(each, "Cargo.toml"));
      return !members.has(manifests.find((each) => view.find(each)) ?? [...members][0]!);
    });
    const gaps = [
      ...usual.gaps,
      ...(rest ? rest.gaps : []),
      ...gapAt(
        unread.filter((file) => !strangers.includes(file)),
        "excluded",
        (names) => `\`cargo check\` does not compile ${names}: no \`mod\` declares it, or its \`cfg\` is false here.`,
        "Check such a file with the target that it is for.",
      ),
      ...gapAt(
        strangers,
        "project",
        (names) => `\`cargo check\` does not compile ${names}, as that lies in no member of the workspace.`,
        "Add its crate to the workspace's `members` or `exclude`.",
      ),
    ];
    return { found: new Map([...usual.found, ...(rest ? rest.found : [])]), gaps };
  }

  async function check(files: readonly string[], view: View, metadata: Metadata, chosen: string[]) {
    const options = ["--workspace", "--all-targets", "--keep-going", "--message-format=json", ...chosen];
    const { lines, stderr, ok } = await cargo<Report>(client, ["check", ...options]);
    const errors = lines.filter(({ message }) => message?.level.startsWith("error"));
    const found = new Map<string, Diagnostic[]>(files.map((file) => [file, []]));
    const fileOf = (span: Span) => projectFile(path.resolve(metadata.workspace_root, span.file_name));
    for (const { message, target } of lines) {
      if (!message || !target || !/^(error|warning)/.test(message.level)) continue;
      const primary = message.spans.find((each) => each.is_primary);
      // What goes wrong inside another crate's macro is reported where the macro is used.
      let span = primary;
      while (span?.expansion && !isInside(launch.workspace.root, fileOf(span))) span = span.expansion.span;
      if (!span && (message.level === "warning" || message.message.startsWith("aborting due to"))) continue;
      const file = span ? fileOf(span) : projectFile(target.src_path);
      const point = (line = 1, column = 1) =>
        view.find(file)?.pointOfColumn(line, column) ?? { line: line - 1, character: 0 };
      found.get(file)?.push({
        range: { start: point(span?.line_start, span?.column_start), end: point(span?.line_end, span?.column_end) },
        severity: message.level === "warning" ? DiagnosticSeverity.Warning : DiagnosticSeverity.Error,
        code: message.code?.code,
        // The parser's errors have no code. Nor have some later ones, which the grammar tells apart.
        source: message.code || isWellFormed(view, file) ? "rustc" : "syntax",
        message: [message.message, primary?.label].filter(Boolean).join(": "),
      });
    }

    // A crate is not compiled until those that it needs are.
    const reached = new Set(lines.map(({ target }) => target?.src_path));
    const targets = metadata.packages.flatMap((each) => each.targets);
    const skipped = files.filter((file) => {
      const crate = ok ? undefined : crateOf(targets, launch.mirror?.toMirror(file) ?? file);
      return crate !== undefined && !reached.has(crate.src_path);
    });
    const broken = listed([...new Set(errors.map(({ target }) => target?.name ?? ""))]);
    const cause = (names: string) => `\`cargo check\` did not reach ${names}, because the crate ${broken} has errors.`;
    const read = new Set(sourcesRead(lines, metadata).map(projectFile));
    // What a crate with errors has read is not known.
    const built = new Set(lines.flatMap(({ target, filenames }) => (filenames ? [target?.src_path] : [])));
    const failed = new Set(errors.map(({ target }) => target?.src_path));
    const isUnread = (file: string) => {
      const crate = crateOf(targets, launch.mirror?.toMirror(file) ?? file)?.src_path;
      return !read.has(file) && (ok || (built.has(crate) && !failed.has(crate)));
    };
    return {
      // A library is compiled twice, with and without its tests.
      found: new Map([...found].map(([file, all]) => [file, uniqueBy(all, (each) => JSON.stringify(each))])),
      unread: files.filter(isUnread),
      gaps: gapAt(skipped, "gave_up", cause, "Fix those first."),
      failure: !ok && errors.length === 0 ? failure(stderr) : undefined,
    };
  }

  return { diagnostics: (files, { view, signal }) => abortable(diagnostics(files, view), signal) };
}

function isWellFormed(view: View, file: string): boolean {
  const source = view.find(file);
  return !source || parse(source, syntax).isKnown(source.text.length);
}

/** The files that went into the workspace's own crates. rustc lists them beside each result, one to a line. */
function sourcesRead(lines: Report[], { workspace_root, packages }: Metadata): string[] {
  const own = new Set(packages.flatMap(({ targets }) => targets.map(({ src_path }) => src_path)));
  return lines.flatMap(({ target, filenames: [result] = [] }) => {
    if (!result || !target || !own.has(target.src_path)) return [];
    const { dir, name } = path.parse(result);
    const lists = name.startsWith("build-script")
      ? readdirSync(dir).filter((each) => each.endsWith(".d"))
      : [`${name.replace(/^lib/, "")}.d`, `${name}.d`];
    const text = lists
      .map((each) => path.join(dir, each))
      .flatMap((list) => (existsSync(list) ? readFileSync(list, "utf8") : []));
    const sources = Array.from(text.join("\n").matchAll(/^(.+):$/gm), ([, file]) => file!.replaceAll("\\ ", " "));
    return [target.src_path, ...sources.map((file) => path.resolve(workspace_root, file))];
  });
}

/** The crate that a file most likely belongs to: the one that it starts, or else the one that starts nearest above it. */
function crateOf(targets: Metadata["packages"][0]["targets"], file: string): Target | undefined {
  const rank = ({ src_path, kind }: (typeof targets)[0]) =>
    src_path === file ? Infinity : path.dirname(src_path).length * 2 + Number(!kind.includes("bin"));
  return targets.filter(({ src_path }) => isInside(path.dirname(src_path), file)).sort((a, b) => rank(b) - rank(a))[0];
}

/** The check has the features that the user's settings list for the server, or else the default ones. */
function features({ launch }: Client): string[] {
  const own = launch.settings?.["rust-analyzer"];
  const { features: chosen, noDefaultFeatures } = isRecord(own) && isRecord(own.cargo) ? own.cargo : ({} as never);
  const named = Array.isArray(chosen) ? chosen.filter((name) => typeof name === "string") : [];
  return [...named.map((name) => `--features=${name}`), ...(noDefaultFeatures ? ["--no-default-features"] : [])];
}

/** It runs on when the call gives up, so that the next call finds the dependencies built. */
async function cargo<Line>({ launch: { env, root }, channel }: Client, args: string[]) {
  const [command] = findOnPath("cargo", env);
  if (!command) throw failure("there is no `cargo` on PATH");
  const signal = channel.lifetime;
  const { status, stdout, stderr } = await feed(command, args, "", { cwd: root, env, signal }).catch(
    (error: unknown) => {
      signal.throwIfAborted();
      throw failure(messageOf(error));
    },
  );
  // A procedural macro can print anything.
  const objects = stdout.split("\n").filter((line) => line.startsWith("{"));
  const lines = objects.flatMap((line) => attempt(() => [JSON.parse(line) as Line]) ?? []);
  return { lines, stderr: stderr.slice(-4000), ok: status === 0 };
}

function failure(output: string): LspError {
  const cause = output.slice(Math.max(0, output.search(/^error/m))).trim();
  return new LspError("server_failed", {
    message: `Rust diagnostics come from \`cargo check\`, which could not check the project: ${clipped(cause, 1500)}`,
    remedy: "Make `cargo check --workspace --all-targets` run there. A write can go without it, with `verify: false`.",
  });
}
