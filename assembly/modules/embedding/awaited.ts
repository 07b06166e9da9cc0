// Whether a call's result is about to be awaited. A host function then gives a coroutine, and otherwise it waits.

import { Frame, registerOffset, rootFrame } from "../../eval/frame";
import { Instruction, instructionAfter } from "../../eval/link";
import { read } from "../../eval/operands";
import { CallInstruction, fixedSizeOf, Op, OperandKind, operandKindsOf } from "../../generated/instructions";
import { Value } from "../../heap/references";
import { callerOf, currentFrame } from "../../jit/frames";
import { partialType } from "../functools/partial";
import { keywordCountOf } from "../../object/calls";
import { cast, hasType } from "../../object/value";
import { dictGetString } from "../../types/dict/dict";
import { functionType, PyFunction } from "../../types/functions/callables";
import { equalStrings, isStr, PyStr } from "../../types/str/string";

/** How many instructions may lie between a call and the use of its result. */
const MAX_DISTANCE = 400;

@inline
function isCall(pc: usize): bool {
  const opcode = changetype<Instruction>(pc).opcode;
  return <Op>opcode == Op.CallStar || operandKindsOf(opcode) == operandKindsOf(Op.Call);
}

/** Both kinds of call start with their destination and callee. */
@inline
function calleeAt(frame: Frame, pc: usize): Value {
  return read(frame, changetype<CallInstruction>(pc).callee);
}

function takesAwaitables(callee: Value): bool {
  if (!callee || !hasType(callee, functionType)) return false;
  const module = dictGetString(cast<PyFunction>(callee).globals, "__package__");
  if (!module || !isStr(module) || !equalStrings(cast<PyStr>(module), "asyncio")) return false;
  const name = cast<PyFunction>(callee).code.name;
  return (
    equalStrings(name, "gather") ||
    equalStrings(name, "wait_for") ||
    equalStrings(name, "create_task") ||
    equalStrings(name, "ensure_future") ||
    equalStrings(name, "shield") ||
    equalStrings(name, "as_completed") ||
    equalStrings(name, "run") ||
    equalStrings(name, "run_until_complete")
  );
}

/** Timeouts and names come by keyword, or after the first argument of anything but `gather`. */
function isAwaitableArgument(frame: Frame, pc: usize, source: u32): bool {
  const callee = calleeAt(frame, pc);
  const instruction = changetype<CallInstruction>(pc);
  if (!takesAwaitables(callee)) return false;
  if (<Op>instruction.opcode == Op.CallStar) return true;
  const positional = instruction.count - keywordCountOf(instruction.keywords);
  const count = equalStrings(cast<PyFunction>(callee).code.name, "gather") ? positional : min(positional, 1);
  for (let index = 0; index < count; index++) if (instruction.item(index) == source) return true;
  return false;
}

function consumes(pc: usize, source: u32): bool {
  const opcode = changetype<Instruction>(pc).opcode;
  let word = pc + 4;
  for (let kinds = operandKindsOf(opcode); kinds; kinds >>= 4, word += 4) {
    const kind = <OperandKind>(kinds & 15);
    if ((kind == OperandKind.Source || kind == OperandKind.Optional) && load<u32>(word) == source) return true;
  }
  for (word = pc + fixedSizeOf(opcode); word < instructionAfter(pc); word += 4) {
    if (load<u32>(word) == source) return true;
  }
  return false;
}

/** Follows a temporary, through any list that it joins, to `await` or to a function of asyncio's that awaits it. */
function flowsToAwait(frame: Frame, pc: usize, register: u32): bool {
  let isInList = false;
  for (let distance = 0; distance < MAX_DISTANCE; distance++) {
    pc = instructionAfter(pc);
    if (pc >= frame.code.handlers || register < registerOffset(frame.code.localCount)) return false;
    if (!consumes(pc, register | 1)) continue;
    const opcode = <Op>changetype<Instruction>(pc).opcode;
    if (isCall(pc)) return isAwaitableArgument(frame, pc, register | 1);
    if (opcode == Op.GetAwaitable) return !isInList;
    if (opcode == Op.Yield) {
      const caller = callerOf(frame);
      return caller != rootFrame && <Op>changetype<Instruction>(caller.pc).opcode == Op.CallStar
        ? takesAwaitables(calleeAt(caller, caller.pc))
        : false;
    }
    if (opcode != Op.ListAppend && opcode != Op.BuildList && opcode != Op.BuildTuple && opcode != Op.ListToTuple)
      return false;
    // The list is the first operand of each of these.
    register = load<u32>(pc, 4) & ~1;
    isInList = true;
  }
  return false;
}

export function isResultAwaited(callable: Value): bool {
  const frame = currentFrame();
  if (frame == rootFrame || !isCall(frame.pc)) return false;
  // A native such as `sum` may be what is calling.
  const callee = calleeAt(frame, frame.pc);
  if (callee != callable && !(callee && hasType(callee, partialType))) return false;
  return flowsToAwait(frame, frame.pc, changetype<CallInstruction>(frame.pc).destination);
}
