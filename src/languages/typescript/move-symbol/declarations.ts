import * as ts from "typescript/ast";
import { invalid } from "../../../base/errors.js";
import { listed } from "../../../base/words.js";
import type { Run } from "../../../workspace/syntax.js";
import { WHOLE } from "./clauses.js";
import { isExported, namesOf, statementOf, type Module } from "./module.js";
import { runOf, spliced, withComments, type Splice } from "./text.js";
import { hasModifier, isAssignment } from "./uses.js";

/** One statement that moves, or one declarator of a statement whose others stay. */
export interface Piece extends Run {
  node: ts.Node;
  names: string[];
}

/** What moves with some top-level names: overloads, merged declarations, and the members that are assigned to them. */
export function piecesOf(module: Module, names: readonly string[]): Piece[] {
  const nodes = new Set(names.flatMap((name) => module.declarations.get(name)!));
  for (const name of names) {
    if (module.exports.get(WHOLE)?.local === name) {
      throw invalid(`${name} is all that its module exports, so it cannot move alone.`, "Use move_file.");
    }
  }
  const declaredBy = (node: ts.Node) =>
    [...module.declarations].flatMap(([name, own]) => (own.includes(node) ? name : []));
  for (const together of [...nodes].map(declaredBy)) {
    if (together.every((name) => names.includes(name))) continue;
    throw invalid(`${listed(together)} are declared together.`, "Name them all in `symbols`, or declare them apart.");
  }
  const extensible = names.filter((name) => module.declarations.get(name)!.some(isCallable));
  for (const each of module.statements) if (extensible.includes(extendedBy(each) ?? "")) nodes.add(each);

  const pieces = new Map<ts.Node, Piece>();
  for (const node of [...nodes].sort((a, b) => a.pos - b.pos)) {
    const statement = statementOf(node);
    const parts = ts.isVariableStatement(statement) ? [...statement.declarationList.declarations] : [statement];
    if (!parts.every((each) => nodes.has(each))) pieces.set(node, { node, names: namesOf(node), ...runOf(node) });
    else pieces.set(statement, { node: statement, names: parts.flatMap(declaredBy), ...withComments(statement) });
  }
  return [...pieces.values()];
}

/** The pieces as they will stand in their new file. `exportOf` gives the keywords that a name should have. */
export function textOf(
  module: Module,
  pieces: readonly Piece[],
  splices: readonly Splice[],
  exportOf: (name: string) => "" | "export " | "export default ",
): string {
  const { text, eol } = module.source;
  const parts = pieces.map((piece, index) => {
    const { node, names } = piece;
    const statement = statementOf(node);
    const wanted = names.map(exportOf).find(Boolean) ?? "";
    const marked = exportSplices(statement, wanted);
    let own = spliced(text, [...marked, ...splices], piece);
    if (ts.isVariableDeclaration(node)) {
      const head = { start: statement.getStart(), end: (node.parent as ts.VariableDeclarationList).declarations.pos };
      own = `${spliced(text, marked, head)} ${spliced(text, splices, piece)}${text[statement.end - 1] === ";" ? ";" : ""}`;
    }
    const gap = text.slice(pieces[index - 1]?.end, piece.start);
    return index === 0 ? own : (/^\s*\n\s*$/.test(gap) ? gap : eol + eol) + own;
  });
  return parts.join("");
}

/** Gives a statement these keywords of export, in the place of those that it has. */
export function exportSplices(statement: ts.Node, keywords: string): Splice[] {
  const { ExportKeyword, DefaultKeyword } = ts.SyntaxKind;
  const modifiers = statement.getModifiers() ?? [];
  const own = modifiers.filter(({ kind }) => kind === ExportKeyword || kind === DefaultKeyword);
  const { text } = statement.getSourceFile();
  if (isExported(statement)) {
    const isSame = keywords.includes("default") === hasModifier(statement, DefaultKeyword) && keywords !== "";
    return isSame
      ? []
      : [{ start: own[0]!.getStart(), end: ts.skipTrivia(text, own.at(-1)!.end, false, true), text: keywords }];
  }
  const decorators = ts.isClassDeclaration(statement) ? statement.modifiers?.filter(ts.isDecorator) : undefined;
  const start = decorators?.length ? ts.skipTrivia(text, decorators.at(-1)!.end) : statement.getStart();
  return keywords === "" ? [] : [{ start, end: start, text: keywords }];
}

/** A function or a class, or a variable that may hold one, as `memo(…)` does. */
function isCallable(node: ts.Node): boolean {
  if (!ts.isVariableDeclaration(node)) return ts.isFunctionDeclaration(node) || ts.isClassDeclaration(node);
  const { initializer } = node;
  if (!initializer) return false;
  if (ts.isCallExpression(initializer)) return initializer.arguments.some(ts.isFunctionLike);
  return ts.isFunctionLike(initializer) || ts.isClassExpression(initializer);
}

/** For `a.b = …` and `a.prototype.b = …`, the `a`. */
function extendedBy(statement: ts.Node): string | undefined {
  if (!ts.isExpressionStatement(statement) || !isAssignment(statement.expression)) return undefined;
  let owner: ts.Node = statement.expression.left;
  while (ts.isPropertyAccessExpression(owner) || ts.isElementAccessExpression(owner)) owner = owner.expression;
  return owner !== statement.expression.left && ts.isIdentifier(owner) ? owner.text : undefined;
}
