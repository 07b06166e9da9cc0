// The rest of the work of natives whose calls of Python compiled code has inlined: see `restartNative`.
// Each takes the generator or the frame that it waits for, and then the state that it had reached, which it consumes.

import { Frame, pendingOn } from "../eval/frame";
import { PyGenerator, startSend } from "../eval/generator";
import { executeNot } from "../eval/instructions/conditions";
import { read } from "../eval/operands";
import { thread } from "../eval/thread";
import {
  BinaryInstruction,
  CallInstruction,
  CompareInstruction,
  ContainsInstruction,
  genericFormOf,
  Op,
} from "../generated/instructions";
import { Owned, retain, Value } from "../heap/references";
import { startCall } from "../object/calls";
import { wait } from "../object/continuation";
import { Deferred } from "../object/declarations";
import { raiseStopIterationFor } from "../object/iteration";
import { startCompare, startSequenceOperator } from "../object/operators";
import { startTruth } from "../object/protocols";
import { startCheckResult } from "../object/slot-dispatch";
import { isReflectedSlot, Slot } from "../object/slots";
import { ABSENT, cast, None, NotImplemented } from "../object/value";
import { PyList, startListExtend } from "../types/list/list";
import { startSetUpdate } from "../types/set/algebra";
import { PySet } from "../types/set/set";

export function restartLoop(generator: Value, _first: Value, _second: Value): Deferred {
  return startSend(cast<PyGenerator>(generator), None);
}

export function restartList(generator: Value, list: Owned, _second: Value): Deferred {
  using items: Value = list;
  const extended = wait(startListExtend(cast<PyList>(items), generator));
  return extended ? retain(items) : 0;
}

export function restartSet(generator: Value, set: Owned, _second: Value): Deferred {
  using items: Value = set;
  const updated = wait(startSetUpdate(cast<PySet>(items), generator));
  return updated ? retain(items) : 0;
}

/** For a native that makes a list of its one argument first. */
export function restartWithList(generator: Value, list: Owned, _second: Value): Deferred {
  using items = wait(restartList(generator, list, 0));
  const caller: Frame = thread.frame;
  const callee: Value = read(caller, changetype<CallInstruction>(caller.pc).callee);
  const self: Value = read(caller, changetype<CallInstruction>(caller.pc).self);
  return !items ? 0 : self ? startCall(callee, self, items) : startCall(callee, items);
}

/** For `next`, whose default is still in the caller's registers. */
export function restartNext(generator: Value, _first: Value, _second: Value): Deferred {
  const item = wait(startSend(cast<PyGenerator>(generator), None));
  if (item != ABSENT) return item;
  const call: CallInstruction = changetype<CallInstruction>(thread.frame.pc);
  return call.count > 1 ? retain(read(thread.frame, call.item(1))) : raiseStopIterationFor(generator);
}

/** For the special method of a slot, whose operands are still in the caller's registers. */
export function restartSlot(frame: Value, detail: Value, _second: Value): Deferred {
  const slot: Slot = <Slot>detail;
  const returned = wait(pendingOn(cast<Frame>(frame)));
  const instruction: CompareInstruction = changetype<CompareInstruction>(thread.frame.pc);
  if (isReflectedSlot(slot) && returned == NotImplemented) {
    const binary = changetype<BinaryInstruction>(instruction);
    return startSequenceOperator(
      read(thread.frame, binary.left),
      read(thread.frame, binary.right),
      0,
      Slot.Add + binary.operator,
    );
  }
  const opcode: Op = genericFormOf(instruction.opcode);
  using result = wait(
    slot > Slot.GreaterEqual ? startCheckResult(returned, slot) : startRestOfComparison(returned, slot, instruction),
  );
  if (!result) return 0;
  const isNegated: bool =
    opcode == Op.Not || (opcode == Op.Contains && !changetype<ContainsInstruction>(instruction).expected);
  if (isNegated) return executeNot(result);
  return opcode == Op.JumpIf || opcode == Op.JumpIfCompare ? startTruth(result) : retain(result);
}

/** Consumes what was returned by the operator's own method, by `__eq__` for `!=`, or else by the mirrored method. */
function startRestOfComparison(returned: Owned, slot: Slot, instruction: CompareInstruction): Deferred {
  using result: Value = returned;
  const operator: Slot = instruction.operator;
  const isNegated: bool = slot == Slot.Equal && operator == Slot.NotEqual;
  if (result != NotImplemented) return result && isNegated ? executeNot(result) : retain(result);
  const attempts: i32 = slot == operator || isNegated ? 1 : 2;
  return startCompare(read(thread.frame, instruction.left), read(thread.frame, instruction.right), operator, attempts);
}
