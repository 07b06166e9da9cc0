// Work that waits for the interpreter's next safe point.
//
// The loop dispatches on `header & mask`. Normally the mask keeps only the opcode. While work is waiting it also keeps
// the instruction's safe-point bit, which sends the next safe point to the loop's default case. So no handler polls.

import { staticData } from "./static-data";

export const OPCODE_MASK: u32 = 0xff;
export const SAFE_POINT_BIT: u32 = 0x100;
/** Set in every instruction, and in the mask while a tracer wants to see them all. */
export const TRACE_BIT: u32 = 0x200;

export const enum Interrupt {
  Finalize = 1,
  Collect = 2,
  Fuel = 4,
  Signal = 8,
  /** Compiled code that is under way has assumed something that no longer holds. */
  Deoptimize = 16,
}

@unmanaged
export class Interrupts {
  mask: u32;
  waiting: u32;
}

export const interrupts = staticData<Interrupts>();

@inline
export function requestInterrupt(interrupt: Interrupt): void {
  interrupts.waiting |= interrupt;
  interrupts.mask |= SAFE_POINT_BIT;
}

/** Withdraws a request, and says whether there was one. */
export function takeInterrupt(interrupt: Interrupt): bool {
  const wasWaiting = (interrupts.waiting & interrupt) != 0;
  interrupts.waiting &= ~interrupt;
  if (!interrupts.waiting) interrupts.mask &= ~SAFE_POINT_BIT;
  return wasWaiting;
}
