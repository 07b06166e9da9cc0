// The JIT's intermediate form: machine operations in SSA form, in the order in which they run.
//
// Control flow is structured. A label is reached only by jumps from before it, and a loop's header only by jumps from
// inside the loop. Each jump has an edge, whose own nodes run if it is taken, and which gives the label's phis.

/** A call's number is a place in the core's table, or that of another unit negated, or else this. */
export const OWN_UNIT = 0;

/** Numbered as Wasm has them. */
export const enum Type {
  Void = 0x40,
  Word = 0x7f,
  Long = 0x7e,
  Float = 0x7c,
}

export const enum Shape {
  /** These three are in no list of nodes. */
  Constant,
  Parameter,
  Phi,
  /** Its inputs, and then its operation's code. It may be left out, or computed where it is used. */
  Pure,
  /** The same, but it reads memory at the offset `number`, so it keeps its place. */
  Load,
  Store,
  /** Calls the helper `number`. If there is an `a`, it does so only if that is not 0, and otherwise gives `b`. */
  Call,
  /** These two take an address, or a value that may be tagged. */
  Retain,
  Release,
  /** Takes a slot from the page that the address `number` names, or else calls the allocator with its `inputs`. */
  Allocate,
  /** Takes its exit if its input is 0, or with no input always. */
  Guard,
  /** Spends a step, and takes its exit if there is no more fuel to be had. */
  Step,
  /** Puts its exit's site in the frame, before a call. */
  Announce,
  /** Leaves if the result of that call is 0. */
  Confirm,
  /** Takes its edge if its input is not 0, or with no input always. */
  Jump,
  Label,
  Loop,
  EndLoop,
  Return,
  /** An object that has not been allocated. Its fields are the registers from `number` on. */
  Virtual,
}

export interface Operation {
  readonly name: string;
  readonly shape: Shape;
  /** What a number stands for as an input. */
  readonly operand: Type;
  readonly type: Type;
  readonly code: readonly number[];
  readonly fold?: (left: number, right: number) => number;
  /** It traps unless a guard has come first. */
  readonly isPartial?: boolean;
}

/** What is known of a value or a condition. Any larger number is the address of an object's type. */
export const enum Kind {
  Unknown,
  /** Tagged, as is the next. A variable that has one of these kinds may also be unbound. */
  Int,
  Float,
  Uncounted,
  Object,
  False,
  True,
  FirstType,
}

/** How long a value lives without a reference of its own. */
export const enum Life {
  /** Until something is released. */
  Brief,
  /** Until Python runs. */
  Stable,
  /** For as long as the unit runs. */
  Lasting,
  Immortal,
}

/** A run of nodes, each of which comes before all that follows in it and in its descendants. */
export class Block {
  /** Its ancestors, outermost first, and then itself. */
  readonly chain: Block[];
  readonly depth: number;

  constructor(parent?: Block) {
    this.chain = parent ? parent.chain.slice() : [];
    this.depth = this.chain.push(this) - 1;
  }
}

/** What a guard or a branch has shown, which holds in its block's descendants. */
export interface Fact {
  readonly kind: number;
  readonly block: Block;
  readonly next: Fact | undefined;
}

export class Node {
  readonly shape: Shape;
  type: Type;
  /** A constant's value, unless it needs `wide`. */
  number = 0;
  wide: bigint | undefined = undefined;
  /** Those of a call, or the phis of a label or a loop. */
  inputs: Node[] | undefined = undefined;
  kind: number = Kind.Unknown;
  facts: Fact | undefined = undefined;
  life = Life.Brief;
  /** For an int: bounds on its value. */
  low = -Infinity;
  high = Infinity;
  /** The float in a tagged float, the condition in a bool, or the int in a tagged int. */
  unboxed: Node | undefined = undefined;
  /** For a load: the place that it reads, and that place's epoch then. */
  place = 0;
  epoch = 0;
  /** The nodes that were computed from this one are chained, so that none is computed twice. */
  firstUser: Node | undefined = undefined;
  nextUser: Node | undefined = undefined;
  /** What stands in for it: the value that a load would give, or a virtual object's allocation. */
  substitute: Node | undefined = undefined;
  /** The last register whose slot it was stored in. */
  slot = -1;
  exit: Exit | undefined = undefined;
  edge: Edge | undefined = undefined;
  /** Its `id`, until it is moved out of a loop. */
  position: number;
  uses = 0;
  local = -1;

  constructor(
    readonly id: number,
    readonly operation: Operation,
    readonly a: Node | undefined,
    readonly b: Node | undefined,
    readonly c: Node | undefined,
    public block: Block,
  ) {
    this.position = id;
    this.shape = operation.shape;
    this.type = operation.type;
  }
}

/** Stores what is not in its slot yet, and returns to the interpreter. */
export interface Exit {
  /** The position of its site among the unit's words. */
  readonly site: number;
  readonly stores: Node[];
  /** How many guards share it. They follow each other with no label between. */
  guards: number;
}

export interface Edge {
  readonly nodes: Node[];
  target: Node | undefined;
  values: Node[];
}

/** What it takes to move nodes out of a loop. */
export interface LoopFacts {
  readonly node: Node;
  /** Leaves just before the loop. Undefined if nothing is to be moved. */
  readonly exit: Exit | undefined;
  /** A bit for each place that may be written on the way round. */
  written: number;
  /** The last block that every way round goes through. */
  common: Block | undefined;
}

export interface Graph {
  body: Node[];
  /** Inner loops first. */
  readonly loops: LoopFacts[];
}

/** The listing that `-X jitlog=ssa` shows. */
export function describeGraph({ body }: Graph, helperName: (index: number) => string): string {
  const shown = (node: Node): string => (node.shape === Shape.Constant ? `${node.wide ?? node.number}` : `v${node.id}`);
  const describe = (node: Node, indent: string): string[] => {
    const { shape, edge, exit } = node;
    const operands = [node.a, node.b, node.c, ...(node.inputs ?? [])].filter((each) => each !== undefined).map(shown);
    let name = shape === Shape.Call ? `call ${helperName(node.number)}` : node.operation.name;
    if (shape === Shape.Load || shape === Shape.Store) name += `+${node.number}`;
    if (shape === Shape.Label || shape === Shape.Loop) name += `${node.id}:`;
    const result = node.type === Type.Void ? "" : `v${node.id} = `;
    const lines = [`${indent}${result}${name} ${operands.join(", ")}${exit ? ` (site ${exit.site})` : ""}`.trimEnd()];
    if (!edge) return lines;
    const arrival = `${indent}  to ${edge.target!.operation.name}${edge.target!.id}(${edge.values.map(shown).join(", ")})`;
    return [...lines, ...edge.nodes.flatMap((each) => describe(each, `${indent}  `)), arrival];
  };
  return body.flatMap((node) => describe(node, "  ")).join("\n");
}
