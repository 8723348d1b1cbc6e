import { objectionsTo } from "../../analysis/conventions.js";
import { ancestorsOf } from "../../analysis/linked.js";
import { goTo, resolveName } from "../../analysis/navigate.js";
import { declarationAt, isContainer } from "../../analysis/outline.js";
import { findReferences, workbenchOf, type References } from "../../analysis/references.js";
import { groupBy } from "../../base/collections.js";
import { invalid, LspError } from "../../base/errors.js";
import type { FlowRules, Problem } from "../../languages/types.js";
import type { Servers } from "../../registry/servers.js";
import type { Snapshot } from "../../registry/snapshot.js";
import { callOf, valueOf, variableOf, type Node } from "../../workspace/flow.js";
import { sentencesOf } from "../../workspace/gaps.js";
import { comparePlaces, placeKey, type Place } from "../../workspace/source.js";
import type { View } from "../../workspace/view.js";
import { planDelete } from "../declarations.js";
import { withoutOrphanedImports } from "../orphans.js";
import type { Plan } from "../plan.js";
import { applyEdits } from "../workspace-edit.js";
import { bindingOf, isLocal, mentionsOf, spellings } from "../../workspace/bindings.js";
import { expressionAt, impossible, nodeAt, problemAt, requireParsed, reshapingFor, treeOf } from "./code.js";
import { Effects } from "./effects.js";
import { withNeededImports } from "./imports.js";
import { inlineCall } from "./inline-call.js";
import { inlineVariable, type Inlined } from "./inline-variable.js";
import { removalOf, spliced } from "./values.js";

/** What is inlined, and where. */
interface Subject {
  rules: FlowRules;
  /** The name in its declaration. */
  declared: Node;
  /** The function, if it is one. */
  callable: Node | undefined;
  uses: Node[];
  /** It was named at its declaration, which goes with all its uses. */
  isWhole: boolean;
  found: References;
}

/** Inlines a variable or a function: at its declaration everywhere, and at a use only there. */
export async function planInline(servers: Servers, target: Place): Promise<Plan> {
  const { flow, inlines } = await reshapingFor(servers, target.file, "inline");
  const subject = await subjectAt(servers, flow!, target);
  const { rules, declared, callable, uses, isWhole, found } = subject;
  const variable = variableOf(declared)!;
  const removes = isWhole && isLocal(declared);
  const inlined = callable
    ? await inlineCalls(servers, subject, inlines?.function)
    : await inlineVariable(
        new Effects(servers, rules),
        { binding: declared, variable, uses, isWhole, removes },
        inlines?.variable,
      );
  const files = [...new Set(uses.map(({ source }) => source.file))];
  const plan: Plan = { ...inlined, gaps: isWhole ? found.gaps : [], mayOrphan: [...files, declared.source.file] };
  const imported = await withNeededImports(servers, rules, plan, callable ?? valueOf(variable)!, uses);
  const isLeft = isWhole && (callable !== undefined || (!removes && !inlines?.variable));
  return isLeft ? withoutDeclaration(servers, subject, imported) : imported;
}

async function subjectAt(servers: Servers, rules: FlowRules, target: Place): Promise<Subject> {
  const { snapshot } = servers;
  const pointed = nodeAt(snapshot, rules, target);
  const name = `\`${snapshot.textAt(target)}\``;
  const declared = pointed && (await declaredName(servers, rules, pointed));
  const variable = declared && variableOf(declared);
  const value = variable && valueOf(variable)?.unwrapped;
  const callable = declared?.is("title") ? declared.parent : rules.calls && value?.is("function") ? value : undefined;
  if (!pointed || !declared || !(variable ?? callable?.child("body")) || callable?.is("type")) {
    throw invalid(
      `${name} at ${snapshot.show(target)} is neither a function with a body nor a variable that is declared with its value.`,
      "Point at one of those in the project, or at a use of one.",
    );
  }
  const found = await findReferences(servers, declared.place);
  const listed = found.references.flatMap((place) => nodeAt(snapshot, rules, place) ?? []);
  const inStrings = rules.inString ? listed.flatMap((each) => each.closest("string") ?? []) : [];
  const mentions = [...new Set([...listed, ...(isLocal(declared) ? mentionsOf(rules, declared) : [])])].filter(
    (each) => each !== declared && each.is("name", "member", "title") && !snapshot.inImportOrExport(each.place),
  );
  const write = mentions.find((each) => !each.is("title") && expressionAt(each).is("assigned", "updated", "binding"));
  if (write) throw impossible(`${name} is changed at ${snapshot.show(write.place)}, so it has no one value`);
  const other = mentions.find((each) => each.is("title"))?.place ?? (callable && (await relativeOf(servers, declared)));
  if (other) throw impossible(`${name} is also declared at ${snapshot.show(other)}, so its uses may mean either`);

  const isWhole = pointed === declared || snapshot.inImportOrExport(target);
  const beyond =
    isWhole &&
    found.references.find(
      (each) =>
        snapshot.owns(each.file) && snapshot.parse(each.file).grammar?.embeds && !snapshot.inImportOrExport(each),
    );
  if (beyond)
    throw impossible(
      `${name} is used at ${snapshot.show(beyond)}, in a component, where nothing is inlined`,
      "Inline it at each of its other uses instead.",
    );
  const all = [...mentions, ...new Set(inStrings)].filter(
    (each) => !each.is("outer") && !snapshot.excluded.has(each.place),
  );
  const uses = isWhole
    ? all.sort((a, b) => comparePlaces(a.place, b.place))
    : [pointed.is("name", "member") ? pointed : pointed.closest("string")!];
  if (uses.length === 0) throw withoutUses(snapshot, name, found);
  for (const each of [declared, ...uses]) requireParsed(snapshot, each);
  // A local variable that has only this use would be left unused, which some compilers refuse.
  const isLast = !callable && isLocal(declared) && all.length === 1;
  return { rules, declared, callable, uses, isWhole: isWhole || isLast, found };
}

function withoutUses({ root, excluded }: Snapshot, name: string, found: References): LspError {
  const gaps = excluded.removedFrom(found.gaps);
  if (gaps.length === 0) return invalid(`${name} has no use to inline.`, "To remove it, use delete_symbol.");
  return new LspError("incomplete", {
    message: `No use of ${name} was found to inline, but it may have some. ${sentencesOf(root, gaps).join(" ")}`,
    remedy: "Remove the cause, or inline those by hand.",
  });
}

async function declaredName(servers: Servers, rules: FlowRules, name: Node): Promise<Node | undefined> {
  const { snapshot } = servers;
  const binding = name.is("name") ? bindingOf(rules, name) : undefined;
  if (name.is("title") || (binding && (isLocal(binding) || variableOf(binding)) && !binding.closest("import")))
    return binding ?? name;
  const [definition] = await resolveName(snapshot, await servers.for(name.source.file), name.place);
  if (definition && !snapshot.owns(definition.file)) {
    throw new LspError("outside_root", {
      message: `\`${name.text}\` is declared in ${definition.file}, which is not part of the project.`,
      remedy: "Only the project's own declarations can be inlined.",
    });
  }
  return definition && nodeAt(snapshot, rules, definition);
}

/** A method that overrides this one, which a call may reach instead. */
async function relativeOf(servers: Servers, declared: Node): Promise<Place | undefined> {
  const isMethod = declared.parent!.chain.slice(1, 3).some((each) => each.is("members"));
  if (!isMethod || !servers.slotFor(declared.source.file).supports("implementation")) return undefined;
  return (await goTo(servers, "implementation", declared.place)).find(
    (each) => placeKey(each) !== placeKey(declared.place),
  );
}

/** Inlines one call at a time, the last first, so that each of the others is still the same occurrence of its name. */
async function inlineCalls(servers: Servers, subject: Subject, titles: RegExp[] | undefined): Promise<Inlined> {
  const { rules, declared, callable, uses, isWhole } = subject;
  const { snapshot } = servers;
  const name = `\`${declared.text}\``;
  const value = uses.find((each) => !callOf(each));
  if (value)
    throw impossible(
      `${name} is used at ${snapshot.show(value.place)} without being called`,
      "Inline it at each call instead.",
    );
  if (isWhole && uses.some((each) => each.root === declared.root && callable!.holds(each)))
    throw impossible(`${name} calls itself`);
  const isGenerator = callable!
    .all((each) => each !== callable && each.is("deferred"))
    .some((each) => each.is("framed") && each.is("effect"));
  if (
    rules.calls
      ? callable!.is("special", "accessor", "initializer") || isGenerator
      : callable!.is("special") && !rules.hasOwnership
  )
    throw impossible(`a call of ${name} does more than run its body, as it is decorated, asynchronous or the like`);

  let view = snapshot.view;
  const objections: { use: Node; why: string }[] = [];
  for (const [index, use] of uses.toReversed().entries()) {
    servers.report(`Inlining call ${index + 1} of ${uses.length}`);
    const now = counterpartOf(view, rules, use);
    const effects = new Effects(servers.on(view), rules);
    const inlined = await inlineCall(
      effects,
      callableOf(declarationIn(view, rules, declared)),
      callOf(now)!,
      now,
      titles,
    );
    objections.push(...inlined.problems.map(({ message }) => ({ use, why: message.slice(0, -1) })));
    ({ view } = inlined);
  }
  return { view, problems: objections.map(({ use, why }) => problemAt(view, use, why)) };
}

function counterpartOf(view: View, rules: FlowRules, name: Node): Node {
  const callsIn = (node: Node) => spellings(node, name.text).filter((each) => !each.closest("import"));
  return callsIn(treeOf(view.read(name.source.file), rules))[callsIn(name).indexOf(name)]!;
}

/** The name of a declaration in a later text. It is told from its namesakes by the text of what it declares. */
function declarationIn(view: View, rules: FlowRules, declared: Node): Node {
  const holderOf = (name: Node) => variableOf(name) ?? name.parent!;
  const twinsIn = (node: Node) =>
    spellings(node, declared.text).filter(
      (each) => each.is("title", "binding") && holderOf(each).text === holderOf(declared).text,
    );
  const twin = twinsIn(treeOf(view.read(declared.source.file), rules))[twinsIn(declared).indexOf(declared)];
  if (twin) return twin;
  throw impossible(`the engine's edit changes the declaration of \`${declared.text}\` too`);
}

function callableOf(declared: Node): Node {
  return declared.is("title") ? declared.parent! : valueOf(variableOf(declared)!)!.unwrapped;
}

/** Deletes the declaration as delete_symbol does, which also finds whatever still names it. */
async function withoutDeclaration(servers: Servers, { rules, declared, found }: Subject, given: Plan): Promise<Plan> {
  const plan = withoutOrphanedImports(servers, { ...given, problems: [] });
  const now = declarationIn(plan.view, rules, declared);
  const current = servers.on(plan.view);
  const declaration = isLocal(now) ? undefined : await declarationAt(current, now.place);
  if (!declaration) {
    const { source } = spliced(rules, now.source, [removalOf(rules, variableOf(now) ?? now.parent!)]);
    return { ...given, view: plan.view.with([[source.file, source]]) };
  }
  const deleted = await planDelete(current, declaration);
  const reasons = await reasonsToKeep(servers, declared, found);
  const problems: Problem[] = [
    ...(given.problems ?? []),
    ...(deleted.problems ?? []),
    ...reasons.map((why) => problemAt(deleted.view, declared, why.replace(/\.$/, ""))),
  ];
  return { ...given, view: deleted.view, problems, gaps: [...(given.gaps ?? []), ...(deleted.gaps ?? [])] };
}

/** What relies on a declaration without a reference to it. A convention that holds it to its name needs it too. */
async function reasonsToKeep(servers: Servers, declared: Node, { references }: References): Promise<string[]> {
  const { snapshot } = servers;
  const { parent } = (await declarationAt(servers, declared.place)) ?? {};
  const ancestors =
    parent && isContainer(parent) && declared.closest("members") ? await ancestorsOf(servers, parent) : [];
  const overrides = ancestors.some(({ children }) => children.some(({ name }) => name === declared.text));
  if (overrides || declared.parent!.is("implicit"))
    return [
      `\`${declared.text}\` overrides another method or is found without a call, so it can be inlined only at its calls`,
    ];
  const newName = `${declared.text}Inlined`;
  const edits = [...groupBy(references, ({ file }) => file)].map(
    ([file, own]) => [file, own.map((range) => ({ range, newText: newName }))] as const,
  );
  const renamed = applyEdits(snapshot.view, new Map(edits));
  return objectionsTo(snapshot, workbenchOf(servers), declared.place, { references, newName, renamed });
}
