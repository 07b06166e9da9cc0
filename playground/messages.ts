// What the page and its workers say to each other.

export interface Failure {
  summary: string;
  traceback: string;
  line?: number;
  column?: number;
}

export interface Instruction {
  /** Only for the first of a line. */
  line: number | null;
  offset: number;
  name: string;
  baseName: string;
  operands: string;
  isTarget: boolean;
}

export interface Listing {
  /** The program's functions, and its variables. */
  functions: string[];
  names: string[];
  chosen: string | null;
  instructions: Instruction[];
}

export interface Inspected {
  /** The 64 bits that stand for it. */
  value: bigint;
  text: string;
  type: string;
  /** The nearest class that has a struct in the core. */
  nativeType: string;
  /** There are none for a value that is not a pointer. */
  bytes?: Uint8Array;
}

/** The page keeps no more output than this. */
export const MAX_LENGTH = 50_000;
export const MAX_PARTS = 500;

export type Written = [kind: "output" | "error", text: string];

export type ToPython =
  | { kind: "run"; source: string }
  | { kind: "stop" }
  | { kind: "shown" }
  | { kind: "line"; text: string | null }
  | { kind: "list"; name: string }
  | { kind: "inspect"; expression: string };

export type FromPython =
  | { kind: "ready" }
  | { kind: "written"; parts: Written[] }
  | { kind: "ask"; prompt: string }
  | { kind: "jit"; message: string; milliseconds: number }
  | { kind: "ended"; milliseconds: number; wasStopped: boolean; failure?: Failure }
  | { kind: "listing"; listing: Listing }
  | { kind: "inspected"; object: Inspected | string };

export interface Heat {
  source: string;
  calls: number;
}

/** The time of each call, and the last one's result. */
export interface Timing {
  milliseconds: number[];
  result: string;
}

export type HeatResult = Timing | { error: string };
