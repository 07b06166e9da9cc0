// What the builder knows at one point of the code: what is in each register, and which facts have been checked.
import type { Kind, Node } from "./graph.ts";
import type { Code, Instruction } from "./heap.ts";

/**
 * A register, as the interpreter would have it. Compiled code puts off both storing it and counting its reference.
 * One that is not owned is borrowed from another register, or from wherever it was loaded. It is retained only if
 * something that can free objects comes before its end, so most pairs of retain and release are never emitted.
 */
export interface Register {
  /** Undefined if it has not been loaded from the frame. */
  readonly value?: Node;
  readonly isOwned: boolean;
  /** The frame holds it, and so owns it. */
  readonly isStored: boolean;
}

export const IN_FRAME: Register = { isOwned: true, isStored: true };

/** A function whose code is being built. All but the outermost are inlined, and have no frame in memory. */
export interface Activation {
  readonly code: Code;
  /** Where its registers start among the state's. An inlined one has two more: its function and its instance. */
  readonly base: number;
  readonly caller?: Activation;
  readonly call?: Instruction;
  readonly returnMode?: number;
}

export class State {
  constructor(
    public registers: Register[],
    /** Values by how they were computed, so that nothing is computed twice. */
    readonly computed = new Map<string, Node>(),
    /** Values by where they were loaded from, while nothing can have changed them. */
    public loaded = new Map<string, Node>(),
    /** Conditions that guards have checked. */
    readonly checked = new Set<Node>(),
    readonly kinds = new Map<Node, Kind>(),
    /** An object may have died since the last safe point, and have a finaliser to run. */
    public mayInterrupt = false,
  ) {}

  copy(): State {
    const { registers, computed, loaded, checked, kinds, mayInterrupt } = this;
    return new State(
      [...registers],
      new Map(computed),
      new Map(loaded),
      new Set(checked),
      new Map(kinds),
      mayInterrupt,
    );
  }

  kindOf(value: Node): Kind | undefined {
    return this.kinds.get(value) ?? value.kind;
  }

  /** Keeps only the facts that hold in another state too. */
  intersect(other: State): void {
    for (const [key, node] of this.computed) if (other.computed.get(key) !== node) this.computed.delete(key);
    for (const [key, node] of this.loaded) if (other.loaded.get(key) !== node) this.loaded.delete(key);
    for (const node of this.checked) if (!other.checked.has(node)) this.checked.delete(node);
    for (const [node, kind] of this.kinds) if (other.kinds.get(node) !== kind) this.kinds.delete(node);
    this.mayInterrupt ||= other.mayInterrupt;
  }
}
