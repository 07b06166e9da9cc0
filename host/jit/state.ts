// What the builder knows at one point of the code.
import type { Code, Instruction } from "./code.ts";
import { Block, type Node } from "./graph.ts";

/**
 * Compiled code puts off both storing a register and counting its reference. One that is not owned is borrowed from
 * another register, or from wherever it was loaded. It is retained only if something that can free it comes before its
 * end, so most pairs of retain and release are never emitted.
 */
export const enum Flag {
  Borrowed = 0,
  Owned = 1,
  /** Its slot has its bits. */
  Stored = 2,
  /** A frame gets it from its function's closure. */
  Implied = 4,
}

/** Memory in different places never overlaps. */
export const enum Place {
  /** A load from here is never reused or moved. */
  Volatile,
  Immutable,
  /** Only Python can change what is here. */
  Type,
  Length,
  Items,
  Item,
  Shape,
  Cell,
  Iterator,
  /** Eight of these, by address. */
  Variable,
  /** Twelve of these, by offset. */
  Attribute = Variable + 8,
  Count = Attribute + 12,
}

export const variablePlace = (address: number): Place => Place.Variable + ((address >>> 3) & 7);
export const attributePlace = (offset: number): Place => Place.Attribute + ((offset >>> 3) % 12);

/** A function whose code is being built. All but the outermost are inlined, and have no frame. */
export interface Activation {
  readonly code: Code;
  /** Where its registers start among the state's. An inlined one has two more: its function and its instance. */
  readonly base: number;
  readonly depth: number;
  readonly caller?: Activation;
  readonly call?: Instruction;
  /** With `restart`, this is the slot whose method it is. */
  readonly returnMode: number;
  /** The native that the call is being made for: see assembly/jit/restarts.ts. */
  readonly restart?: number;
  readonly generator?: Node;
  /** The address of the globals that its function is expected to have. */
  readonly globals: number;
  /** For each local, the Kind that it is held to whenever it is assigned. */
  readonly kinds: number[];
}

export class State {
  constructor(
    /** The registers of each activation, and the fields of virtual objects. */
    readonly values: Node[] = [],
    readonly flags: Flag[] = [],
    /** For each place, a number that changes whenever it may have been written. */
    readonly epochs: number[] = Array<number>(Place.Count).fill(0),
    public block = new Block(),
    /** An object may have died since the last safe point, and have a finaliser to run. */
    public mayInterrupt = false,
  ) {}

  /** The state on one side of a branch. */
  branch(): State {
    return new State(
      this.values.slice(),
      this.flags.slice(),
      this.epochs.slice(),
      new Block(this.block),
      this.mayInterrupt,
    );
  }
}
