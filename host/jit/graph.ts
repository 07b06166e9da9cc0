// The JIT's intermediate form: machine operations in SSA form, in the order in which they run.
//
// Control flow is structured. A label is reached only by jumps from before it, and a loop's header only by jumps from
// inside the loop. Each jump has an edge, whose own nodes run if it is taken, and which gives the label's phis.

export type Type = "i32" | "i64" | "f64" | "void";

export const enum Shape {
  /** Its inputs, and then `code`. It depends on nothing else, so it may be left out or computed where it is used. */
  Pure,
  /** The same, but it reads memory, so it stays in its place. */
  Load,
  /** The same, but it has an effect. */
  Effect,
  /** A call of `helper`. With `isConditional`, only if its first input is not 0. */
  Call,
  Parameter,
  Phi,
  /** These two take an address, or a value that may be tagged. */
  Retain,
  Release,
  /** Takes `exit` if its input is 0, or with no input always. */
  Guard,
  /** Takes `edge` if its input is not 0, or with no input always. */
  Jump,
  Label,
  Loop,
  EndLoop,
  Return,
}

/** What is known of a value. A number is the address of its static type. */
export type Kind = "int" | "float" | "uncounted" | "object" | number;

export class Node {
  code: readonly number[] = [];
  constant?: bigint | number;
  kind?: Kind;
  /** An object that the value is likely to be. */
  hint?: number;
  /** For a tagged float, the number in it. */
  unboxed?: Node;
  /** For an unboxed float: it may stand for an unbound variable. */
  mayBeUnbound = false;
  helper?: string;
  isConditional = false;
  exit?: Exit;
  edge?: Edge;
  /** Of a label or a loop. */
  phis: Node[] = [];
  useCount = 0;
  local = -1;

  constructor(
    readonly id: number,
    readonly name: string,
    readonly shape: Shape,
    readonly type: Type,
    readonly inputs: Node[],
  ) {}
}

/** Writes the state back, and returns to the interpreter. */
export interface Exit {
  id: number;
  nodes: Node[];
}

export interface Edge {
  nodes: Node[];
  target?: Node;
  values: Node[];
}

export interface Graph {
  body: Node[];
}

/** The listing that `-X jitlog=ssa` shows. */
export function describeGraph({ body }: Graph): string {
  const shown = (node: Node): string => (node.constant === undefined ? `v${node.id}` : String(node.constant));
  const exits = new Set<Exit>();
  const describe = (nodes: Node[], indent: string): string[] =>
    nodes.flatMap((node) => {
      const { edge, exit } = node;
      if (exit) exits.add(exit);
      const result = node.type === "void" ? "" : `v${node.id} = `;
      const name = node.shape === Shape.Label || node.shape === Shape.Loop ? `${node.name}${node.id}:` : node.name;
      const operands = [...node.inputs, ...node.phis].map(shown).join(", ");
      const line = `${indent}${result}${name} ${operands}${exit ? ` else exit${exit.id}` : ""}`.trimEnd();
      if (!edge) return [line];
      const arrival = `${indent}  to ${edge.target!.name}${edge.target!.id}(${edge.values.map(shown).join(", ")})`;
      return [line, ...describe(edge.nodes, `${indent}  `), arrival];
    });
  const lines = describe(body, "  ");
  for (const exit of exits) lines.push(`  exit${exit.id}:`, ...describe(exit.nodes, "    "));
  return lines.join("\n");
}
