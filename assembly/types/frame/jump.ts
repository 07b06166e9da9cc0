// Setting `f_lineno`. The host plans the jump with the verifier's help: see host/compiler/bytecode/jumps.ts.

import { CodeFlag, LocalKind, locationAt } from "../../eval/code";
import { Frame, registerOffset, SPENT } from "../../eval/frame";
import { executeLeaveHandler } from "../../eval/instructions/exceptions";
import { instructionAfter } from "../../eval/link";
import { write } from "../../eval/operands";
import { TraceEvent, tracing } from "../../eval/tracing";
import { Op } from "../../generated/instructions";
import { Owned, release, retain, Value } from "../../heap/references";
import { toInt32 } from "../../object/conversions";
import { Status } from "../../object/declarations";
import { raise, raiseWith, swallowError, warn } from "../../object/errors";
import { allocateBytes } from "../../object/memory";
import { None, tagInt, typeOf, untagInt, Vector } from "../../object/value";
import { callHost } from "../../system/host";
import { AttributeError, OverflowError, RuntimeWarning, ValueError } from "../exceptions/hierarchy";
import { intType } from "../int/int";
import { itemCountOf, itemsOf } from "../list/list";
import { isStr } from "../str/string";
import { tupleOf } from "../tuple/tuple";

function checkMovable(frame: Frame): Status {
  if (!tracing.isInCallback) return raise(ValueError, "f_lineno can only be set in a trace function");
  const event = tracing.event;
  if (event == TraceEvent.Start) return raise(ValueError, "can't jump from the 'call' trace event of a new frame");
  const isAtYield = event == TraceEvent.Yield && frame.pc != 0 && load<u8>(frame.pc) == <u8>Op.Yield;
  if (tracing.frame == frame && (event == TraceEvent.Line || event == TraceEvent.Jump || isAtYield)) return true;
  return raise(ValueError, "can only jump from a 'line' trace event");
}

function planJump(frame: Frame, line: i32): Owned {
  const code = frame.code;
  const stars = <i32>code.has(CodeFlag.VariablePositional) + <i32>code.has(CodeFlag.VariableKeywords);
  const parameterCount = tagInt(code.argumentCount + code.keywordOnlyCount + stars);
  using numbers = tupleOf(
    tagInt(locationAt(code, frame.pc).index),
    tagInt(line),
    tagInt(code.firstLine),
    parameterCount,
  );
  if (!numbers) return 0;
  const kinds = code.localKinds.value;
  using plan = callHost(
    "planJump",
    numbers.value,
    code.bytecode.value,
    kinds,
    code.exceptionTable.value,
    code.positions.value,
  );
  if (isStr(plan)) return raiseWith(ValueError, plan);
  return plan;
}

function numberAt(numbers: Value, index: i32): i32 {
  return <i32>untagInt(itemsOf(numbers)[index]);
}

function warnOfUnbound(frame: Frame): Status {
  let count = 0;
  for (let local = 0; local < frame.code.localCount; local++) count += <i32>!frame.registers[local];
  return !count || warn(RuntimeWarning, `assigning None to ${count} unbound local${count == 1 ? "" : "s"}`);
}

/** The compiler leaves out the check of a local that is bound on every path, and a jump takes none of them. */
function bindLocals(frame: Frame, assumedBound: Value): void {
  for (let local = 0; local < frame.code.localCount; local++) {
    const isPlain = frame.code.localKinds.at(local) == LocalKind.Variable;
    if (isPlain && !frame.registers[local]) frame.registers[local] = None;
  }
  for (let index = 0; index < itemCountOf(assumedBound); index++) {
    const local = numberAt(assumedBound, index);
    if (!frame.registers[local]) frame.registers[local] = None;
  }
}

function moveTemporaries(frame: Frame, moves: Value, handled: i32): Status {
  const count = itemCountOf(moves) >> 1;
  using kept = allocateBytes((<i64>count + 1) << 3);
  if (!kept) return false;
  const values = changetype<Vector>(kept);
  if (handled >= 0) release(executeLeaveHandler(frame.registers[handled]));
  for (let index = 0; index < count; index++) values[index] = retain(frame.registers[numberAt(moves, index * 2)]);
  for (let index = frame.code.localCount; index < frame.registerCount; index++)
    write(frame, registerOffset(index), SPENT);
  for (let index = 0; index < count; index++) frame.registers[numberAt(moves, index * 2 + 1)] = values[index];
  return true;
}

@setter("f_lineno")
function setLine(self: Frame, line: Value): Status {
  if (!line) return raise(AttributeError, "cannot delete attribute");
  if (typeOf(line) != intType) return raise(ValueError, "lineno must be an integer");
  if (!checkMovable(self)) return false;
  const number = toInt32(line);
  if (swallowError(OverflowError)) return raise(ValueError, "lineno out of range");
  const from = self.pc;
  using plan = planJump(self, number);
  if (!plan || !warnOfUnbound(self)) return false;
  if (self.pc != from) return raise(ValueError, "the frame was moved while the jump was being made");
  if (!moveTemporaries(self, itemsOf(plan)[1], numberAt(plan, 2))) return false;
  bindLocals(self, itemsOf(plan)[3]);
  self.pc = self.code.instructions;
  for (let index = numberAt(plan, 0); index; index--) self.pc = instructionAfter(self.pc);
  return true;
}
