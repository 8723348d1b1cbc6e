import * as ts from "typescript/ast";
import type { Link } from "../imports/links.js";

/** Stands for the module itself, where an import takes no one name out of it. */
export const WHOLE = "*";

/** A statement that takes names from another module, or lists the names that this one exports. */
export interface Clause {
  /** The statement. For `require` it is one declarator, and for `@import` the tag. */
  node: ts.Node;
  verb: "import" | "export" | "require" | "@import";
  /** Nothing for `export { a }`. */
  specifier: ts.StringLiteral | undefined;
  typeOnly: boolean;
  /** The braces. */
  list: ts.Node | undefined;
  entries: Entry[];
  /** `export * from`. */
  star: boolean;
  /** What follows the specifier, such as ` with { type: "json" }`. */
  attributes: string;
}

export interface Entry {
  clause: Clause;
  node: ts.Node;
  /** The name in the other module, or `WHOLE`. */
  taken: string;
  /** The name that it is given here. */
  given: string;
  typeOnly: boolean;
}

export function clausesIn(tree: ts.SourceFile): Clause[] {
  return [...tree.statements, tree.endOfFileToken].flatMap((node) => {
    if (node.flags & ts.NodeFlags.Reparsed) return [];
    const tags = (node.jsDoc ?? []).flatMap((comment) => [...(comment.tags ?? [])]).filter(ts.isJSDocImportTag);
    const own = ts.isVariableStatement(node) && !node.modifiers?.length ? node.declarationList.declarations : [node];
    return [...tags, ...own].flatMap((each) => clauseOf(each) ?? []);
  });
}

export function kindOf({ verb, node }: Pick<Clause, "verb"> & { node?: ts.Node }): Link["kind"] {
  return verb === "require" || (node && ts.isImportEqualsDeclaration(node)) ? "require" : "static";
}

/** The string in `require("a")`. */
export function required(node: ts.Node | undefined): ts.StringLiteral | undefined {
  if (!node || !ts.isCallExpression(node) || !ts.isIdentifier(node.expression)) return undefined;
  const [first] = node.arguments;
  return node.expression.text === "require" && first && ts.isStringLiteral(first) ? first : undefined;
}

function clauseOf(node: ts.Node): Clause | undefined {
  const clause: Clause = {
    node,
    verb: "import",
    specifier: undefined,
    typeOnly: false,
    list: undefined,
    entries: [],
    star: false,
    attributes: "",
  };
  const add = (part: ts.Node, taken: string, given: string, typeOnly = false) =>
    clause.entries.push({ clause, node: part, taken, given, typeOnly: typeOnly || clause.typeOnly });
  const addAll = (list: ts.NamedImports | ts.NamedExports) => {
    clause.list = list;
    for (const each of list.elements) add(each, (each.propertyName ?? each.name).text, each.name.text, each.isTypeOnly);
  };

  if (ts.isImportDeclaration(node) || ts.isJSDocImportTag(node) || ts.isExportDeclaration(node)) {
    const { moduleSpecifier, attributes } = node;
    if (moduleSpecifier && !ts.isStringLiteral(moduleSpecifier)) return undefined;
    clause.specifier = moduleSpecifier;
    if (attributes) clause.attributes = ` ${attributes.getText()}`;
  }
  if (ts.isImportDeclaration(node) || ts.isJSDocImportTag(node)) {
    const { name, namedBindings, phaseModifier } = node.importClause ?? {};
    if (ts.isJSDocImportTag(node)) clause.verb = "@import";
    clause.typeOnly = phaseModifier === ts.SyntaxKind.TypeKeyword || clause.verb === "@import";
    if (name) add(name, "default", name.text);
    if (namedBindings && ts.isNamedImports(namedBindings)) addAll(namedBindings);
    else if (namedBindings) add(namedBindings, WHOLE, namedBindings.name.text);
  } else if (ts.isExportDeclaration(node)) {
    const { exportClause, isTypeOnly } = node;
    Object.assign(clause, { verb: "export", typeOnly: isTypeOnly, star: !exportClause });
    if (exportClause && ts.isNamedExports(exportClause)) addAll(exportClause);
    else if (exportClause) add(exportClause, WHOLE, exportClause.name.text);
  } else if (ts.isImportEqualsDeclaration(node) && ts.isExternalModuleReference(node.moduleReference)) {
    const { expression } = node.moduleReference;
    if (!ts.isStringLiteral(expression) || node.modifiers?.length) return undefined;
    Object.assign(clause, { specifier: expression, typeOnly: node.isTypeOnly });
    add(node.name, WHOLE, node.name.text);
  } else if (ts.isVariableDeclaration(node) && node.initializer) {
    const { name, initializer } = node;
    const member = ts.isPropertyAccessExpression(initializer) ? initializer : undefined;
    Object.assign(clause, { verb: "require", specifier: required(member?.expression ?? initializer) });
    if (!clause.specifier) return undefined;
    if (ts.isIdentifier(name)) add(name, member?.name.text ?? WHOLE, name.text);
    else if (member || !ts.isObjectBindingPattern(name)) return undefined;
    else {
      clause.list = name;
      for (const each of name.elements) {
        const [key, value] = [each.propertyName ?? each.name, each.name];
        if (each.dotDotDotToken || each.initializer || !key || !value) return undefined;
        if (!ts.isIdentifier(key) || !ts.isIdentifier(value)) return undefined;
        add(each, key.text, value.text);
      }
    }
  } else return undefined;
  return clause;
}
