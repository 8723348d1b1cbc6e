// The files that the load test rewrites. Every version names its project, owner and number, so no two answer alike.
import fs from "node:fs";
import path from "node:path";
import { benchCache, run } from "../corpora.js";

interface Parts {
  folder: string;
  name: string;
  tag: string;
  /** Blank lines, which move all that follows. */
  gap: string;
  calls: number;
  broken: boolean;
}

interface Dialect {
  common: string;
  library: (parts: Parts) => string;
  user: (parts: Parts) => string;
}

export type Extension = keyof typeof DIALECTS;

const DIALECTS = {
  ts: {
    common: "export function Shared(tag: string) {\n  return tag;\n}\n",
    library: ({ gap, tag, name }) => `${gap}/** ${tag} */\nexport function ${name}(tag: string) {\n  return tag;\n}\n`,
    user: ({ gap, tag, name, calls, broken }) =>
      `import { Shared } from "../common/common.js";\nimport { ${name} } from "./library.js";\n${gap}` +
      `${name}(Shared("${tag}"));\n`.repeat(calls) +
      (broken ? `void missing_${tag};\n` : ""),
  },
  py: {
    common: "def Shared(tag: str):\n    return tag\n",
    library: ({ gap, tag, name }) => `${gap}def ${name}(tag: str):\n    """${tag}"""\n    return tag\n`,
    user: ({ folder, gap, tag, name, calls, broken }) =>
      `from common.common import Shared\nfrom ${folder}.library import ${name}\n${gap}` +
      `${name}(Shared("${tag}"))\n`.repeat(calls) +
      (broken ? `print(missing_${tag})\n` : ""),
  },
  go: {
    common: "package common\n\nfunc Shared(tag string) string { return tag }\n",
    library: ({ folder, gap, tag, name }) =>
      `package ${folder}\n\n${gap}// ${tag}\nfunc ${name}(tag string) string { return tag }\n`,
    user: ({ folder, gap, tag, name, calls, broken }) =>
      `package ${folder}\n\nimport "example.com/load/common"\n\n${gap}` +
      `var _ = ${name}(common.Shared("${tag}"))\n`.repeat(calls) +
      (broken ? `var _ = missing_${tag}\n` : ""),
  },
} satisfies Record<string, Dialect>;

export const EXTENSIONS = Object.keys(DIALECTS) as Extension[];

/** A repository in three languages. It is removed when the process ends. */
export class LoadProject {
  readonly root = fs.realpathSync(fs.mkdtempSync(path.join(benchCache, "load-")));
  readonly modules: Module[] = [];

  constructor(readonly label: string) {
    process.once("exit", () => fs.rmSync(this.root, { recursive: true, force: true }));
    run(this.root, "git", "init", "--quiet");
    const files = {
      "package.json": '{ "type": "module" }',
      "tsconfig.json": '{ "compilerOptions": { "module": "nodenext", "lib": ["es5"], "types": [], "noEmit": true } }',
      "pyproject.toml": "",
      "go.mod": "module example.com/load\n\ngo 1.21\n",
    };
    for (const [file, text] of Object.entries(files)) fs.writeFileSync(path.join(this.root, file), text);
    fs.mkdirSync(path.join(this.root, "common"));
    for (const extension of EXTENSIONS) fs.writeFileSync(this.common(extension), DIALECTS[extension].common);
  }

  common(extension: Extension): string {
    return path.join(this.root, "common", `common.${extension}`);
  }
}

/** One client's two files in one language: a function, and calls of it and of the project's `Shared`. */
export class Module {
  readonly library: string;
  readonly user: string;
  version = 0;
  renamed = false;

  constructor(
    readonly project: LoadProject,
    readonly seat: number,
    readonly extension: Extension,
  ) {
    const directory = path.join(project.root, `seat${seat}`);
    fs.mkdirSync(directory, { recursive: true });
    this.library = path.join(directory, `library.${extension}`);
    this.user = path.join(directory, `user.${extension}`);
    project.modules.push(this);
    this.rewrite();
  }

  /** Both names are of one length, so a rename moves nothing that another client asks about. */
  get name(): string {
    return `${this.renamed ? "Salut" : "Greet"}${this.seat}`;
  }

  at(version = this.version) {
    const parts = {
      folder: `seat${this.seat}`,
      name: this.name,
      tag: `${this.project.label}_seat${this.seat}_v${version}_`,
      gap: "\n".repeat(version % 5),
      calls: 1 + (version % 3),
      broken: version % 4 === 3,
    };
    const { library, user } = DIALECTS[this.extension];
    return { ...parts, library: library(parts), user: user(parts) };
  }

  /** One file is written in place. The other is replaced whole, as other clients may be reading it. */
  rewrite(): void {
    const { library, user } = this.at(++this.version);
    fs.writeFileSync(this.library, library);
    const staged = path.join(this.project.root, ".git", "staged");
    fs.writeFileSync(staged, user);
    fs.renameSync(staged, this.user);
  }
}
