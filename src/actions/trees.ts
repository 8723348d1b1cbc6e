import { mapLimited } from "../base/async.js";
import { limits } from "../base/limits.js";
import { gapAt, type Gap, type Results } from "../workspace/gaps.js";
import { placeKey, type Place } from "../workspace/source.js";

export interface Branch<Node> {
  node: Node;
  /** It is its own ancestor, so it is not followed again. */
  cycle: boolean;
  children: Branch<Node>[];
}

/** Follows a relation from a place, level by level, asking about each place once. */
export async function grow<Node extends Place>(
  root: Node,
  depth: number,
  next: (node: Node) => Promise<Results<Node>>,
): Promise<Results<Branch<Node>>> {
  const known = new Map<string, Promise<Results<Node>>>();
  const gaps: Gap[] = [];
  const top: Branch<Node> = { node: root, cycle: false, children: [] };
  let level = [{ branch: top, ancestors: [placeKey(root)] }];
  let size = 0;
  for (let levels = Math.max(1, depth); levels > 0 && level.length > 0; levels--) {
    const grown = await mapLimited(
      level,
      async ({ branch, ancestors }) => {
        if (size > limits.treeNodes) {
          const cause = `The tree was cut off past ${limits.treeNodes} nodes.`;
          gaps.push(...gapAt([branch.node], "limit", cause, "Ask for a smaller depth."));
          return [];
        }
        const key = placeKey(branch.node);
        if (!known.has(key)) known.set(key, next(branch.node));
        const { found: nodes, gaps: own } = await known.get(key)!;
        gaps.push(...own);
        size += nodes.length;
        branch.children = nodes.map((node) => ({ node, cycle: ancestors.includes(placeKey(node)), children: [] }));
        const open = branch.children.filter(({ cycle }) => !cycle);
        return open.map((child) => ({ branch: child, ancestors: [...ancestors, placeKey(child.node)] }));
      },
      4,
    );
    level = grown.flat();
  }
  return { found: top.children, gaps };
}

/** A tree as the rows of an indented list. */
export function flattened<Node>(
  nodes: readonly Node[],
  childrenOf: (node: Node) => readonly Node[],
  level = 0,
): { node: Node; level: number }[] {
  return nodes.flatMap((node) => [{ node, level }, ...flattened(childrenOf(node), childrenOf, level + 1)]);
}
