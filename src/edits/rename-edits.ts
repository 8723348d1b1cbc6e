import { RenameRequest } from "vscode-languageserver-protocol";
import { resolveName, spelling } from "../analysis/navigate.js";
import { reachOf } from "../analysis/reach.js";
import type { References } from "../analysis/references.js";
import { groupBy, remember } from "../base/collections.js";
import { ignoreRefusal, RequestRefused } from "../client/channel.js";
import type { Move, Problem } from "../languages/types.js";
import type { Call, Server } from "../registry/call.js";
import { comparePoints, placeKey, type Edit, type Place, type Source } from "../workspace/source.js";
import { sameName } from "../workspace/syntax.js";
import { wholeWord } from "../workspace/view.js";
import { stepsOf } from "./workspace-edit.js";

/** The edits of one rename, gathered from as many requests as it takes to cover every reference. */
interface Gathered {
  edits: Map<string, Edit[]>;
  moves: Move[];
  problems: Problem[];
}

export async function gather(
  call: Call,
  origin: Place,
  found: References,
  oldName: string,
  newName: string,
): Promise<Gathered> {
  const all: Gathered = { edits: new Map(), moves: [], problems: [] };
  const own = await call.server(origin.file);
  const serverOf = (file: string) => (own.slot.placement.choice.spec.servesAnyRoot ? own : call.server(file));
  const spelled = found.references.filter(
    (each) => call.owns(each.file) && sameName(spelling(call, each), oldName, own.language.syntax),
  );
  const isCovered = (place: Place) => covers(all.edits, place);
  const add = ({ file, start, end }: Place, newText = newName) =>
    remember(all.edits, file, () => []).push({ range: { start, end }, newText });

  try {
    merge(all, await ask(call, own, origin, oldName, newName));
  } catch (error) {
    if (!(error instanceof RequestRefused)) throw error;
    // The preview still shows what was asked for, with the server's objection as the reason why it fails.
    if (spelled.length === 0) throw error;
    for (const site of spelled) add(site);
    const message = `${own.name} refuses this rename: ${error.reason.replace(/\s*\n\s*/g, " ")}`;
    return { ...all, problems: [{ ...origin, message }] };
  }
  if (all.edits.size + all.moves.length + found.derived.length === 0) return all;

  const longhandAt = (site: Place) => {
    const text = call.scan(site.file);
    return text.keyForm(site) === "shorthand" ? text.syntax.keys?.longhand(newName, oldName) : undefined;
  };
  for (const site of found.derived.filter((each) => spelled.includes(each) && !isCovered(each)))
    add(site, longhandAt(site));

  // A server stops at a barrel, and knows nothing of other projects. Each reference that is left is renamed in turn.
  const declared = new Set([origin, ...found.declarations].map(placeKey));
  const handedOver = handoversIn(
    call,
    spelled.map(({ file }) => file),
    oldName,
  );
  for (const site of spelled) {
    if (isCovered(site)) continue;
    const server = await serverOf(site.file);
    const leadsHere =
      handedOver.has(placeKey(site)) ||
      (await resolveName(call, server, site)).some(
        (each) => declared.has(placeKey(each)) || handedOver.has(placeKey(each)) || isCovered(each),
      );
    if (!leadsHere) continue;
    // Asked at a shorthand, a server renames the variable, and not the member.
    const longhand = handedOver.has(placeKey(site)) ? undefined : longhandAt(site);
    if (longhand && (await reachOf(call, own, origin)) === "member") {
      add(site, longhand);
      continue;
    }
    const more = await ask(call, server, site, oldName, newName).catch(ignoreRefusal);
    // A clash means that the first edits kept the old name on purpose, as they do for a shorthand property.
    if (more && !merge(all, more)) continue;
    if (!isCovered(site) && all.moves.length === 0) add(site);
  }
  const echo = echoOf(call, origin, oldName);
  if (echo && !isCovered(echo)) add(echo);
  return all;
}

/** The string in a declaration such as `T = TypeVar("T")`, which no server counts as a reference. */
function echoOf(call: Call, { file, end }: Place, name: string): Place | undefined {
  const { source, syntax } = call.scan(file);
  const from = source.offsetAt(end);
  const lead = syntax.echo?.exec(source.text.slice(from, from + 200))?.[0];
  if (lead === undefined) return undefined;
  const start = from + lead.length;
  return source.text.startsWith(name + lead.at(-1), start) ? source.place(start, start + name.length) : undefined;
}

async function ask(call: Call, server: Server, place: Place, oldName: string, newName: string): Promise<Gathered> {
  const answer = await server.request(RenameRequest.type, { ...server.at(place), newName }, place.file);
  const gathered: Gathered = { edits: new Map(), moves: [], problems: [] };
  const { renameText } = server.language.refactorings ?? {};
  for (const step of stepsOf(server, answer)) {
    if (step.kind === "move") gathered.moves.push({ from: step.from, to: step.to });
    if (step.kind !== "edit" || step.edits.length === 0) continue;
    const move = gathered.moves.find(({ to }) => step.file.startsWith(to) && !call.view.find(step.file));
    const file = move ? move.from + step.file.slice(move.to.length) : step.file;
    const source = call.view.read(file);
    const handedOver = handoversIn(call, [file], oldName);
    for (const { range, newText } of step.edits.flatMap((edit) => narrowed(source, edit, oldName, newName))) {
      const replaced = source.slice(range);
      const isPlain = replaced === oldName && handedOver.has(placeKey({ file, ...range }));
      const text = isPlain ? newName : (renameText?.(newText, replaced, newName) ?? newText);
      remember(gathered.edits, file, () => []).push({ range, newText: text });
      if (sameName(replaced, oldName, server.language.syntax)) continue;
      if (replaced.includes(oldName) || (replaced === "" && text.includes(newName))) continue;
      const message = `${server.name} would replace "${replaced}" here, which is not the name "${oldName}".`;
      gathered.problems.push({ file, ...range, message });
    }
  }
  return gathered;
}

function handoversIn(call: Call, files: string[], name: string): Set<string> {
  return new Set([...new Set(files)].flatMap((file) => call.scan(file).handovers(name).flat()).map(placeKey));
}

/** Adds the edits that are new. If one clashes with an earlier edit, adds none and returns false. */
function merge(all: Gathered, more: Gathered): boolean {
  const fresh: [string, Edit][] = [];
  for (const [file, edits] of more.edits) {
    const byLine = groupBy(all.edits.get(file) ?? [], ({ range }) => range.start.line);
    for (const edit of edits) {
      const earlier = byLine.get(edit.range.start.line)?.find(({ range }) => touches(range, edit.range));
      if (earlier && earlier.newText !== edit.newText) return false;
      if (!earlier) fresh.push([file, edit]);
    }
  }
  for (const [file, edit] of fresh) remember(all.edits, file, () => []).push(edit);
  all.moves.push(...more.moves.filter(({ from }) => !all.moves.some((move) => move.from === from)));
  all.problems.push(...more.problems);
  return true;
}

export function covers(edits: ReadonlyMap<string, Edit[]>, place: Place): boolean {
  return edits.get(place.file)?.some(({ range }) => touches(range, place)) === true;
}

function touches(a: Edit["range"], b: Edit["range"]): boolean {
  return comparePoints(a.start, b.end) <= 0 && comparePoints(b.start, a.end) <= 0;
}

/** Some servers send one edit for all that lies between two names. It is cut down to the names, line ends apart. */
export function narrowed(source: Source, edit: Edit, oldName: string, newName: string): Edit[] {
  const old = source.slice(edit.range);
  if (old === oldName) return [edit];
  const base = source.offsetAt(edit.range.start);
  const plain = (text: string) => text.replaceAll("\r", "");
  const edits: Edit[] = [];
  let [rest, from] = [plain(edit.newText), 0];
  for (const { index } of old.matchAll(wholeWord(oldName))) {
    const between = plain(old.slice(from, index));
    if (!rest.startsWith(between)) return [edit];
    rest = rest.slice(between.length);
    const renamed = wholeWord(newName).exec(rest)?.index === 0;
    if (!renamed && !rest.startsWith(oldName)) return [edit];
    const { start, end } = source.place(base + index, base + index + oldName.length);
    if (renamed) edits.push({ range: { start, end }, newText: newName });
    rest = rest.slice((renamed ? newName : oldName).length);
    from = index + oldName.length;
  }
  return rest === plain(old.slice(from)) ? edits : [edit];
}
