// What happens to a graph between building it and writing it out.
import { type Exit, type Graph, type Node, Shape, type Type } from "./graph.ts";

const isOptional = ({ shape }: Node): boolean => shape === Shape.Pure || shape === Shape.Load;

/** Counts the uses of each value that is needed, and drops the nodes and phis that are not. */
export function removeDeadCode(graph: Graph): void {
  const phiInputs = new Map<Node, Node[]>();
  const lists = new Set<Node[]>([graph.body]);
  const roots: Node[] = [];
  const edges = [];
  for (const nodes of lists) {
    for (const node of nodes) {
      if (!isOptional(node)) roots.push(node);
      if (node.exit) lists.add(node.exit.nodes);
      if (!node.edge) continue;
      lists.add(node.edge.nodes);
      edges.push(node.edge);
      node.edge.target!.phis.forEach((phi, index) => {
        if (!phiInputs.has(phi)) phiInputs.set(phi, []);
        phiInputs.get(phi)!.push(node.edge!.values[index]);
      });
    }
  }
  const waiting = roots.flatMap(({ inputs }) => inputs);
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    if (node.useCount++) continue;
    if (isOptional(node)) waiting.push(...node.inputs);
    else if (node.shape === Shape.Phi) waiting.push(...phiInputs.get(node)!);
  }
  for (const edge of edges) edge.values = edge.values.filter((_, index) => edge.target!.phis[index].useCount);
  for (const node of graph.body) if (node.phis.length) node.phis = node.phis.filter(({ useCount }) => useCount);
  for (const nodes of lists) {
    let kept = 0;
    for (const node of nodes) if (node.useCount || !isOptional(node)) nodes[kept++] = node;
    nodes.length = kept;
  }
}

/** Whether a value is computed where it is used, and so needs no local. What only an exit needs then costs nothing. */
export function isFolded(node: Node): boolean {
  return node.shape === Shape.Pure && (node.useCount === 1 || !node.inputs.length);
}

/**
 * Gives each value a local, sharing them between values whose lives do not overlap. Engines take time and stack for
 * each one. Returns their types, which follow those of the `reserved` locals.
 */
export function allocateLocals(graph: Graph, reserved: number): Type[] {
  interface Life {
    node: Node;
    start: number;
    end: number;
  }
  const lives = new Map<Node, Life>();
  const loops: { start: number; outsiders: Life[] }[] = [];
  const seenExits = new Map<Exit, Node[]>();
  let time = 0;
  let outsideExit: Node[] | undefined;
  let exitStart = 0;

  const define = (node: Node): void => {
    if (!lives.has(node)) lives.set(node, { node, start: time, end: time });
    lives.get(node)!.end = time;
  };
  const use = (node: Node): void => {
    if (isFolded(node)) return node.inputs.forEach(use);
    const life = lives.get(node);
    if (!life) return;
    life.end = time;
    if (life.start < exitStart) outsideExit?.push(node);
    // A value from before a loop is needed again on the next pass.
    loops.find(({ start }) => start > life.start)?.outsiders.push(life);
  };
  const walk = (nodes: Node[]): void => {
    for (const node of nodes) {
      if (isFolded(node)) continue;
      time++;
      node.inputs.forEach(use);
      if (node.exit && seenExits.has(node.exit)) {
        seenExits.get(node.exit)!.forEach(use);
      } else if (node.exit) {
        // Nothing outlives an exit, so its own values can be placed once, at its first guard.
        seenExits.set(node.exit, (outsideExit = []));
        exitStart = time;
        walk(node.exit.nodes);
        outsideExit = undefined;
      }
      if (node.edge) {
        walk(node.edge.nodes);
        time++;
        node.edge.values.forEach(use);
        node.edge.target!.phis.forEach(define);
      }
      if (node.shape === Shape.Loop) loops.push({ start: time, outsiders: [] });
      if (node.shape === Shape.EndLoop) for (const life of loops.pop()!.outsiders) life.end = time;
      if (node.type !== "void" && node.useCount) define(node);
    }
  };
  walk(graph.body);

  const types: Type[] = [];
  const busyUntil: number[] = [];
  for (const { node, start, end } of lives.values()) {
    let index = 0;
    while (index < types.length && (types[index] !== node.type || busyUntil[index] >= start)) index++;
    types[index] = node.type;
    busyUntil[index] = end;
    node.local = reserved + index;
  }
  return types;
}
