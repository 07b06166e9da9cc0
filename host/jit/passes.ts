// What happens to a graph between building it and writing it out.
import { type Edge, type Graph, type LoopFacts, type Node, Shape } from "./graph.ts";
import { Place } from "./state.ts";

/**
 * Moves what is the same on every pass to before its loop: guards, and the loads and values that they lead to. Only
 * nodes that every pass runs are moved, and in their order, so each load still follows the guards that made it safe.
 */
export function hoistInvariants(graph: Graph): void {
  for (const loop of graph.loops) {
    // A loop that calls Python has nothing that stays the same.
    if (loop.exit && loop.common && !(loop.written & (1 << Place.Type))) hoistFrom(graph.body, loop);
  }
}

function hoistFrom(body: Node[], { node: header, exit, written, common }: LoopFacts): void {
  const start = body.indexOf(header);
  const before = body[start - 1];
  const isInvariant = (input: Node | undefined): boolean => !input || input.position < header.id;
  // An item is read after a check of the length, and an attribute after one of the shape.
  let changing = written | (1 << Place.Volatile);
  if (written & (1 << Place.Length)) changing |= 1 << Place.Item;
  if (written & (1 << Place.Shape)) changing |= -1 << Place.Attribute;
  const moved: Node[] = [];
  const kept: Node[] = [];
  let end = start + 1;
  for (let depth = 0; depth >= 0; end++) {
    const node = body[end];
    const { shape, block } = node;
    depth += Number(shape === Shape.Loop) - Number(shape === Shape.EndLoop);
    const isCandidate = !depth && common!.chain[block.depth] === block && isInvariant(node.a);
    // What follows such a branch may depend on the way that it went.
    if (isCandidate && shape === Shape.Jump && node.a) break;
    const moves =
      isCandidate &&
      (shape === Shape.Pure
        ? isInvariant(node.b) && isInvariant(node.c) && !node.operation.isPartial
        : shape === Shape.Load
          ? !(changing & (1 << node.place))
          : shape === Shape.Guard && node.a);
    (moves ? moved : kept).push(node);
    if (!moves) continue;
    node.position = header.id - 1;
    node.block = before.block;
    if (node.exit) node.exit = exit;
  }
  // The label that sets the loop's phis comes just before it, and so does the jump to that label.
  body.splice(start - 2, end - start + 2, ...moved, body[start - 2], before, header, ...kept);
}

const isOptional = ({ shape }: Node): boolean => shape === Shape.Pure || shape === Shape.Load;

/** Counts the uses of each value that is needed, and the guards of each exit. A value with no uses is never emitted. */
export function countUses({ body }: Graph): void {
  const waiting: Node[] = [];
  const edges = new Map<Node, Edge[]>();
  const needInputs = ({ a, b, c }: Node): void => {
    if (a) waiting.push(a);
    if (b) waiting.push(b);
    if (c) waiting.push(c);
  };
  const scan = (nodes: Node[]): void => {
    for (let index = 0; index < nodes.length; index++) {
      const node = nodes[index];
      if (isOptional(node)) continue;
      needInputs(node);
      const { exit, edge } = node;
      if (node.shape === Shape.Call || node.shape === Shape.Allocate) waiting.push(...node.inputs!);
      if (exit && !exit.guards++) scan(exit.stores);
      if (!edge) continue;
      scan(edge.nodes);
      if (!edges.get(edge.target!)?.push(edge)) edges.set(edge.target!, [edge]);
    }
  };
  scan(body);
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    if (node.uses++) continue;
    if (isOptional(node)) needInputs(node);
    if (node.shape !== Shape.Phi) continue;
    // A phi's inputs are the labels that set it.
    for (const label of node.inputs!)
      for (const { values } of edges.get(label) ?? []) waiting.push(values[node.number]);
  }
}
