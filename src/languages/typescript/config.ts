import path from "node:path";
import { parse, type ParseError } from "jsonc-parser";
import picomatch from "picomatch";
import { isRecord } from "../../base/objects.js";
import { ancestors, realPath } from "../../base/paths.js";
import type { Source } from "../../workspace/source.js";
import { statIfPresent } from "../../workspace/stamp.js";
import { strings } from "../common.js";
import { isRelative, JAVASCRIPT, slashed, starOf } from "./paths.js";

export type Read = (file: string) => Source | null;

/** A tsconfig.json or jsconfig.json with all that it extends laid under it. Every path in it is absolute. */
export interface Config {
  file: string;
  options: Options;
  files?: string[];
  include?: string[];
  exclude?: string[];
  references: string[];
  /** The files that it extends, to any depth. */
  bases: string[];
  /** Why it could not be read in full. */
  faults: string[];
}

export interface Options {
  [name: string]: unknown;
  baseUrl?: string;
  paths?: Record<string, string[]>;
  rootDir?: string;
  rootDirs?: string[];
  outDir?: string;
  declarationDir?: string;
  typeRoots?: string[];
  target?: string;
  module?: string;
  moduleResolution?: string;
}

export const CONFIG_NAME = /^[jt]sconfig(\..+)?\.json$/;
export const PATH_OPTIONS = ["baseUrl", "rootDir", "rootDirs", "outDir", "declarationDir", "typeRoots"];
const KEYWORD_OPTIONS = ["target", "module", "moduleResolution"];
const FILE_LISTS = ["files", "include", "exclude"] as const;

/** A config as read so far. `paths` waits for the last `baseUrl`, and without one starts from where it was written. */
interface Layer extends Omit<Config, "file" | "references"> {
  aliases?: { paths: unknown; directory: string };
}

/** The compiler's own reader sees only the disk, and this one must see drafts too. */
export function readConfig(file: string, read: Read): Config {
  const directory = path.dirname(file);
  const { aliases, ...config } = layerOf(file, directory, read, []);
  if (aliases && isRecord(aliases.paths)) {
    const base = config.options.baseUrl ?? aliases.directory;
    const targetsOf = (list: unknown) => strings(list).map((each) => absolute(each, base, directory));
    config.options.paths = Object.fromEntries(
      Object.entries(aliases.paths).map(([key, list]) => [key, targetsOf(list)]),
    );
  }
  if (path.basename(file) === "jsconfig.json") config.options.allowJs ??= true;
  const references = [jsonOf(read(file)).references]
    .flat()
    .flatMap((each) => (isRecord(each) ? strings(each.path) : []));
  const configAt = (given: string) => path.resolve(directory, given, given.endsWith(".json") ? "" : "tsconfig.json");
  return { ...config, file, references: references.map(configAt) };
}

/** Whether a config names a file itself. Its program also holds whatever those files import. */
export function inclusionOf({ file, files, include, exclude, options }: Config): (file: string) => boolean {
  const matcher = (patterns: string[], dot: boolean) => {
    // Only `*` and `?` are special, and a pattern that names a directory means everything in it.
    const globs = patterns.map((each) => slashed(each).replace(/[()[\]{}!+@|^$]/g, "\\$&"));
    const matches = picomatch(
      globs.flatMap((each) => [each, `${each}/**`]),
      { dot },
    );
    return (candidate: string) => matches(slashed(candidate));
  };
  const included = matcher(include ?? (files ? [] : [path.dirname(file)]), false);
  const excluded = matcher(exclude ?? [options.outDir ?? [], options.declarationDir ?? []].flat(), true);
  const takesJavaScript = options.allowJs ?? options.checkJs;
  return (candidate) =>
    files?.includes(candidate) === true ||
    ((takesJavaScript === true || !JAVASCRIPT.test(candidate)) && included(candidate) && !excluded(candidate));
}

/** `paths`, with `baseUrl` as the last resort that it is. */
export function pathsOf({ paths = {}, baseUrl }: Options): Record<string, string[]> {
  return baseUrl === undefined ? paths : { ...paths, "*": [...(paths["*"] ?? []), path.join(baseUrl, "*")] };
}

export function jsonOf(source: Source | null, errors: ParseError[] = []): Record<string, unknown> {
  const value: unknown = parse(source?.text ?? "", errors, { allowTrailingComma: true, allowEmptyContent: true });
  return isRecord(value) ? value : {};
}

function layerOf(file: string, leaf: string, read: Read, heirs: string[]): Layer {
  const directory = path.dirname(file);
  const errors: ParseError[] = [];
  const json = jsonOf(read(file), errors);
  const layer: Layer = {
    options: {},
    bases: [],
    faults: errors.length > 0 ? [`${path.basename(file)} is not valid JSON`] : [],
  };
  for (const name of strings(json.extends)) {
    const parent = extended(name, directory, read);
    if (parent === undefined || heirs.includes(parent)) {
      layer.faults.push(`it extends "${name}", which ${parent === undefined ? "is not there" : "extends it in turn"}`);
      continue;
    }
    const { options, bases, faults, ...rest } = layerOf(parent, leaf, read, [...heirs, file]);
    Object.assign(layer, rest);
    Object.assign(layer.options, options);
    layer.bases.push(parent, ...bases);
    layer.faults.push(...faults);
  }
  const resolved = (value: unknown) => strings(value).map((each) => absolute(each, directory, leaf));
  for (const list of FILE_LISTS) if (Array.isArray(json[list])) layer[list] = resolved(json[list]);
  for (const [name, value] of Object.entries(isRecord(json.compilerOptions) ? json.compilerOptions : {})) {
    if (name === "paths") layer.aliases = { paths: value, directory };
    else if (value === null) layer.options[name] = undefined;
    else if (KEYWORD_OPTIONS.includes(name)) layer.options[name] = strings(value)[0]?.toLowerCase();
    else if (!PATH_OPTIONS.includes(name)) layer.options[name] = value;
    else layer.options[name] = name.endsWith("s") ? resolved(value) : resolved(value)[0];
  }
  return layer;
}

function absolute(given: string, directory: string, leaf: string): string {
  return path.resolve(
    directory,
    given.replace("${configDir}", () => leaf),
  );
}

function extended(name: string, directory: string, read: Read): string | undefined {
  const asFile = (base: string) => [base, `${base}.json`].find((each) => read(each));
  if (isRelative(name) || path.isAbsolute(name)) return asFile(path.resolve(directory, name));
  const [, packageName = "", rest = ""] = /^((?:@[^/]+\/)?[^/]+)(.*)$/.exec(name) ?? [];
  for (const each of ancestors(directory)) {
    const link = path.join(each, "node_modules", packageName);
    if (!statIfPresent(link)) continue;
    const home = realPath(link);
    const { exports, tsconfig } = jsonOf(read(path.join(home, "package.json")));
    const isMap = isRecord(exports) && Object.keys(exports).some((key) => key.startsWith("."));
    const exported = Object.entries(isMap ? exports : { ".": exports }).flatMap(([key, targets]) => {
      const star = starOf(key, `.${rest}`);
      return star === undefined ? [] : leavesOf(targets).map((each) => each.replaceAll("*", () => star));
    });
    const names = [...exported, rest || (strings(tsconfig)[0] ?? ""), `${rest}/tsconfig.json`];
    return names.map((file) => asFile(path.join(home, file))).find((file) => file?.endsWith(".json"));
  }
  return undefined;
}

/** The strings at any depth of a value, such as the targets under a package's conditions. */
export function leavesOf(value: unknown): string[] {
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(leavesOf) : strings(value);
}
