import type { Reader, TopLevel, Variant } from "../languages/types.js";
import type { Snapshot } from "../registry/snapshot.js";
import { Graph } from "./graph.js";

/** Where the platform decides which of several modules an import leads to, a server follows one of them at most. */
export class Variants {
  readonly reader: Reader;

  constructor(
    private readonly snapshot: Snapshot,
    graph = new Graph(snapshot),
  ) {
    this.reader = {
      view: snapshot.view,
      parse: (file, view = snapshot.view) => snapshot.on(view).parse(file),
      importsIn: (file) => graph.importsIn(file),
    };
  }

  /** What may take the place of a declaration on another platform. Some of these files only hand the name on. */
  counterpartsOf(declared: TopLevel): TopLevel[] {
    const isDefault = this.#defaultOf(declared.file) === declared.name;
    const defaults = (group: Variant[]) =>
      isDefault && group.some(({ file }) => file === declared.file)
        ? group.map(({ file }) => ({ file, name: this.#defaultOf(file) }))
        : [];
    const namesIn = (group: Variant[]) =>
      group.flatMap((variant) => (this.#leadsTo(variant, declared) ? this.#namesOf(declared.name, variant.file) : []));
    const named = (group: Variant[]) => {
      const names = [...new Set(namesIn(group))];
      return group.flatMap(({ file, name }) => (name ? [name] : names).map((each) => ({ file, name: each })));
    };
    return this.#groupsOf(declared)
      .flatMap((group) => named([...group, ...defaults(group)]))
      .flatMap((variant) => this.#originsOf(variant))
      .filter(({ file, name }) => file !== declared.file || name !== declared.name);
  }

  /** The other modules that export a declaration's name, and that are imported in the place of its whole file. */
  modulesInPlaceOf(declared: TopLevel): string[] {
    const others = this.#groupsOf(declared)
      .filter((group) => group.some(({ file, name }) => file === declared.file && name === undefined))
      .flatMap((group) => group.map(({ file }) => file));
    const isDefault = this.#defaultOf(declared.file) === declared.name;
    const names = others.length > 0 ? this.#namesOf(declared.name, declared.file) : [];
    const exportsIt = (file: string) => isDefault || names.some((name) => this.#exporters(file, name).length > 0);
    return [...new Set(others)].filter((file) => file !== declared.file && exportsIt(file));
  }

  /** Whether to import a variant is to get a declaration. */
  provides(variant: Variant, { file, name }: TopLevel): boolean {
    return (variant.name ?? name) === name && this.#exporters(variant.file, name).includes(file);
  }

  #groupsOf(declared: TopLevel): Variant[][] {
    const near = this.#rulesFor(declared.file)?.groupsFor(this.reader, declared) ?? [];
    return near.filter((group) => group.some((variant) => this.#leadsTo(variant, declared)));
  }

  /** Whether to import a variant is to get a declaration, under its name or under an alias. */
  #leadsTo({ file, name }: Variant, declared: TopLevel): boolean {
    if (!this.provides({ file }, declared)) return false;
    return name === undefined || this.#namesOf(declared.name, file).includes(name);
  }

  /** The name of what a file exports as its default, which each variant may call as it likes. */
  #defaultOf(file: string): string | undefined {
    const text = this.snapshot.parse(file);
    const [name] = text.all("export.default");
    return name && text.textOf(name);
  }

  /** A name, and the aliases that it is given on its way out of a module. */
  #namesOf(name: string, module: string): string[] {
    const names = new Set([name]);
    for (const each of names) {
      const aliases = this.#exporters(module, each).flatMap((file) => this.snapshot.parse(file).aliases());
      for (const { original, alias } of aliases) if (original === each) names.add(alias);
    }
    return [...names];
  }

  /** The files that export a module's name, and those that export what it is an alias of. */
  #originsOf(start: TopLevel): TopLevel[] {
    const keyOf = ({ file, name }: TopLevel) => `${name} ${file}`;
    const asked = new Map([[keyOf(start), start]]);
    const origins: TopLevel[] = [];
    for (const { file: module, name } of asked.values()) {
      for (const file of this.#exporters(module, name)) {
        origins.push({ file, name });
        for (const { original, alias } of this.snapshot.parse(file).aliases())
          if (alias === name) asked.set(keyOf({ file, name: original }), { file, name: original });
      }
    }
    return origins;
  }

  /** The files that export a name, among a module and those that it takes the name from. */
  #exporters(module: string, name: string): string[] {
    const reached = new Set([module]);
    const exporters: string[] = [];
    for (const file of reached) {
      const text = this.snapshot.parse(file);
      const isExported = this.#rulesFor(file)?.exports(text, name);
      if (isExported) exporters.push(file);
      const words = isExported ? text.occurrences(name) : [];
      const naming = words.flatMap(({ start }) => text.around("import", start) ?? []);
      if (naming.length + text.all("import.all").length === 0) continue;
      for (const { start, passes, targets } of this.reader.importsIn(file)) {
        const isSource = passes === "names" || naming.some((each) => each.start <= start && start < each.end);
        if (isSource) for (const target of targets) reached.add(target);
      }
    }
    return exporters;
  }

  #rulesFor(file: string) {
    return this.snapshot.languageOf(file)?.symbols?.variants;
  }
}
