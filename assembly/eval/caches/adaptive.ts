// When an instruction looks at its operands and rewrites itself.
//
// The generic handler counts down each time that it runs, which is at first and whenever a specialised form declines.
// Each attempt doubles the next wait, so a site that never settles costs little.

import { Instruction } from "../link";
import { isPointer, Value } from "../../heap/references";
import { typeOf } from "../../object/value";
import { floatType } from "../../types/float/float";
import { intType } from "../../types/int/int";

/** The low four bits are the number of attempts, and the rest is the wait. */
@inline
export const FIRST_COUNTDOWN: u16 = 1 << 4;
const MAX_BACKOFF: u32 = 10;

@inline
export function isDueToSpecialize(instruction: Instruction): bool {
  const countdown = <u32>instruction.countdown;
  if (countdown >= 16) {
    instruction.countdown = <u16>(countdown - 16);
    return false;
  }
  instruction.countdown = <u16>(((<u32>16) << countdown) | min(countdown + 1, MAX_BACKOFF));
  return true;
}

/** What a cache tells the JIT of an operand: its type, which may die, or 1 for an int with no tag and 2 for such a float. */
@inline
export function observedType(value: Value): u32 {
  const type = typeOf(value);
  return isPointer(value) && (type == intType || type == floatType)
    ? 1 + <u32>(type == floatType)
    : changetype<u32>(type);
}
