// What failed guards have taught. A key names one guess: that of an instruction's code, or one of those below.
import type { Code, Instruction } from "./code.ts";

/** How much an instruction's code may take for granted. Each failure costs a level. */
export const enum Level {
  Confident,
  Cautious,
  /** It is left to the interpreter's handler. */
  General,
}

/** That what is the same on each pass of a loop can be checked before the first. */
export const hoistingKey = (header: Instruction): number => header.address + 1;
/** That a local always holds the same kind of number. */
export const variableKey = (code: Code, local: number): number => code.field("instructions") + local * 4 + 2;
/** That an instruction that has not run yet never will. */
export const coldKey = (instruction: Instruction): number => instruction.address + 3;
export const isVariableKey = (key: number): boolean => (key & 3) === 2;
export const isColdKey = (key: number): boolean => (key & 3) === 3;

export interface Advice {
  readonly levels: ReadonlyMap<number, Level>;
  readonly compilesColdCode: boolean;
  /** Floats have turned up that cannot be tagged, so each is checked where it is made. */
  readonly checksFloatsEarly: boolean;
  /** Guards on ints keep failing, so none is counted on to fit a tag. */
  readonly expectsLargeInts: boolean;
  /** For testing: says whether a guard is to fail, now and then, for no reason. */
  readonly failsAtRandom?: () => boolean;
}
