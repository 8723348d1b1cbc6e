import path from "node:path";
import { remember } from "../../base/collections.js";
import { isRecord } from "../../base/objects.js";
import { displayPath, isInside } from "../../base/paths.js";
import { listed } from "../../base/words.js";
import { parse, type ParsedFile, type Run } from "../../workspace/syntax.js";
import type { View } from "../../workspace/view.js";
import type { Project } from "../types.js";
import { installedPackage } from "./binary.js";
import { PATH_OPTIONS, pathsOf, type Config, type Options } from "./config.js";
import { layoutOf, type Layout } from "./layout.js";
import { isRelative, relativeTo, SOURCE } from "./paths.js";
import { syntax } from "./syntax.js";

/** Options that TypeScript 7 rejects, and that change no answer if they are left out. */
const DROPPED = `baseUrl charset downlevelIteration ignoreDeprecations importsNotUsedAsValues noImplicitUseStrict out
  outFile preserveValueImports tsBuildInfoFile`.split(/\s+/);

/** Options that made the checker more lenient, and for which 7 has nothing. */
const LENIENCIES = [
  "keyofStringsOnly",
  "noStrictGenericChecks",
  "suppressExcessPropertyErrors",
  "suppressImplicitAnyIndexErrors",
];

/** The major version of the compiler that a config was written for. */
export function majorFor(layout: Layout, { file, options }: Config): number {
  const installed = installedPackage(path.dirname(file), "typescript");
  if (installed) return installed.major;
  for (const { directory, manifest } of [...layout.packages.values()].sort(
    (a, b) => b.directory.length - a.directory.length,
  )) {
    const ranges = [manifest.devDependencies, manifest.dependencies].map((each) => isRecord(each) && each.typescript);
    const major = /^\D*(\d+)/.exec(ranges.find((range) => typeof range === "string") ?? "")?.[1];
    if (major && isInside(directory, file)) return Number(major);
  }
  return removedOptions(options).length > 0 ? 5 : 7;
}

/** The text that makes TypeScript 7 read a config as its own compiler does. Nothing, if it does so already. */
export function equivalentOf(layout: Layout, config: Config): string | undefined {
  const major = majorFor(layout, config);
  const { options, file } = config;
  if (major >= 6 && removedOptions(options).length === 0) return undefined;
  const own = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
  const result: Options = major < 6 ? { ...olderDefaults(config), ...own } : own;
  if (/^es[35]$/.test(result.target ?? "")) {
    if (result.noLib !== true) result.lib ??= ["es5", "dom", "webworker.importscripts", "scripthost"];
    result.target = "es2015";
  }
  if (/^(none|amd|umd|system)$/.test(result.module ?? "")) result.module = "commonjs";
  if (/^(node|node10|classic)$/.test(result.moduleResolution ?? "")) {
    Object.assign(result, {
      moduleResolution: "bundler",
      resolvePackageJsonExports: false,
      resolvePackageJsonImports: false,
    });
  }
  // Before 6, the output mirrored whatever folder held all the sources, so none could lie outside it.
  if (major < 6 && options.composite !== true) result.rootDir ??= layout.root;
  if (options.baseUrl !== undefined) result.paths = pathsOf(options);
  for (const name of [...DROPPED, ...LENIENCIES, "esModuleInterop", "allowSyntheticDefaultImports", "alwaysStrict"])
    delete result[name];

  // Paths are written relative, so that the text holds in a copy of the workspace too.
  const near = (value: unknown): unknown => {
    if (isRecord(value)) return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, near(each)]));
    return typeof value === "string"
      ? relativeTo(path.dirname(file), value)
      : Array.isArray(value)
        ? value.map(near)
        : value;
  };
  for (const name of [...PATH_OPTIONS, "paths"]) result[name] = near(result[name]);
  const { files, include, exclude } = config;
  const references = config.references.map((each) => ({ path: near(each) }));
  const lists = { files: near(files), include: near(include), exclude: near(exclude) };
  return JSON.stringify({
    compilerOptions: result,
    ...lists,
    references: references.length > 0 ? references : undefined,
  });
}

/** Which server agrees with the project's own compiler, where that is older than 7. */
export function chooseServer({ root, view, untrusted }: Project): { server: string; reason: string } | undefined {
  const layout = layoutOf(view);
  const older = projectsUnder(layout, root).filter((config) => equivalentOf(layout, config) !== undefined);
  if (older.length === 0) return undefined;
  const own = installedPackage(root, "typescript");
  const [obstacle] =
    own && own.major < 7 && !untrusted ? older.flatMap((config) => obstacleIn(view, config) ?? []) : [];
  if (obstacle)
    return {
      server: "typescript-language-server",
      reason: `the project is on TypeScript ${own!.version}, and ${obstacle}`,
    };
  const names = listed(
    older.map(({ file }) => displayPath(root, file)),
    3,
  );
  const version = own && own.major < 7 ? `TypeScript ${own.version}` : "a TypeScript older than 7";
  return {
    server: "tsc",
    reason: `the project is written for ${version}, so the server is shown an equivalent of ${names}`,
  };
}

/** The configs that govern files under a root. */
function projectsUnder(layout: Layout, root: string): Config[] {
  const inside = layout.projects.filter(({ file }) => isInside(root, file));
  return inside.length > 0 ? inside : layout.configsAbove(path.join(root, "file")).slice(0, 1);
}

/** What of a config no equivalent can express. */
export function obstacleIn(view: View, config: Config): string | undefined {
  const { options, file } = config;
  const layout = layoutOf(view);
  const effective = { ...(majorFor(layout, config) < 6 ? olderDefaults(config) : {}), ...options };
  const [option] = [
    ...LENIENCIES.filter((name) => options[name] === true),
    ...(options.moduleResolution === "classic" ? ["moduleResolution: classic"] : []),
    ...(options.checkJs === true ? ["checkJs"] : []),
  ];
  const name = displayPath(layout.root, file);
  if (option)
    return `${name} sets ${option}, which TypeScript 7 ${option === "checkJs" ? "judges by other rules" : "lacks"}`;
  const calls = effective.esModuleInterop === false && callsNamespace(view, config);
  return calls ? `${name} lets \`import * as\` be called, which TypeScript 7 does not` : undefined;
}

/** What an older compiler rejects under a config, that 7 cannot be told to, and that a file may do. */
export function laxityFor(layout: Layout, config: Config, file: () => ParsedFile): string | undefined {
  if (majorFor(layout, config) >= 6 || path.basename(config.file) === "jsconfig.json") return undefined;
  const options = { ...olderDefaults(config), ...config.options };
  const isSynthetic =
    options.allowSyntheticDefaultImports ??
    (options.esModuleInterop === true || options.moduleResolution === "bundler");
  const iterates = /^es[35]$/.test(options.target ?? "") && options.downlevelIteration !== true;
  if (iterates && file().all("own.iteration").length > 0) return "iteration for an ES5 target";
  const isFromPackage = ({ start }: Run) => {
    const statement = file().around("import", start)!;
    const [specifier] = file().all("import.path", statement.start, statement.end);
    return !file().at("import.namespace", start) && specifier && !isRelative(file().textOf(file().unquoted(specifier)));
  };
  return !isSynthetic && file().all("import.default").some(isFromPackage)
    ? "default imports without esModuleInterop"
    : undefined;
}

const namespaceCalls = new WeakMap<object, boolean>();

/** The search is made once for each text of the config: a server is not swapped because a source was edited. */
function callsNamespace(view: View, config: Config): boolean {
  const calls = (file: ParsedFile) =>
    file.all("import.namespace").some((name) => {
      const isCalled = (use: Run) => file.isCall(use) && !file.isMember(use.start);
      return file.around("import.all", name.start) && file.occurrences(file.textOf(name)).some(isCalled);
    });
  const isOwn = (file: string) =>
    SOURCE.test(file) && isInside(path.dirname(config.file), file) && /\*\s*as\b/.test(view.read(file).text);
  return remember(namespaceCalls, view.workspace.tree.files.get(config.file) ?? config, () =>
    view.filesWith("as").some((file) => isOwn(file) && calls(parse(view.read(file), syntax))),
  );
}

function removedOptions(options: Options): string[] {
  const values = { target: /^es[35]$/, module: /^(none|amd|umd|system)$/, moduleResolution: /^(node|node10|classic)$/ };
  return [
    ...[...DROPPED, ...LENIENCIES].filter((name) => options[name] !== undefined && !/^(tsBuild|ignore)/.test(name)),
    ...["esModuleInterop", "allowSyntheticDefaultImports", "alwaysStrict"].filter((name) => options[name] === false),
    ...Object.entries(values).flatMap(([name, pattern]) => (pattern.test(String(options[name])) ? name : [])),
  ];
}

/** What TypeScript 5 assumed, where 6 and 7 assume something else. */
function olderDefaults({ file, options }: Config): Options {
  const isNode = /^node(1[68]|20|next)$/.test(options.module ?? "");
  // An editor reads a jsconfig.json with defaults of its own, and nothing compiles it.
  if (path.basename(file) === "jsconfig.json")
    return { strict: false, types: ["*"], noUncheckedSideEffectImports: false };
  const target = options.target ?? (isNode ? (options.module === "nodenext" ? "esnext" : "es2022") : "es5");
  const module = options.module ?? (/^es[35]$/.test(target) ? "commonjs" : "es2015");
  const resolution = isNode
    ? module === "nodenext"
      ? module
      : "node16"
    : module === "preserve"
      ? "bundler"
      : "node10";
  return {
    strict: false,
    types: ["*"],
    noUncheckedSideEffectImports: false,
    libReplacement: true,
    esModuleInterop: isNode || module === "preserve",
    target,
    module,
    moduleResolution: resolution,
  };
}
