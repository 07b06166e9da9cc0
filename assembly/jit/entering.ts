// Going from the interpreter to compiled code, and back.

import { Frame, ReturnMode } from "../eval/frame";
import { fuel } from "../eval/fuel";
import { passYielded, suspendAtYield } from "../eval/instructions/generators";
import { Instruction } from "../eval/link";
import { DECLINE, Next, transfer, writeResult } from "../eval/operands";
import { hasSpareStack, takeRunResult } from "../eval/run";
import { interpreter, thread } from "../eval/thread";
import { deliver, popFrame, returnFrom } from "../eval/transfer";
import { CallInstruction, ForNextInstruction, Op, YieldInstruction } from "../generated/instructions";
import { Interrupt, interrupts, OPCODE_MASK, requestInterrupt } from "../heap/interrupts";
import { Owned } from "../heap/references";
import { refillReserve } from "../heap/reserve";
import { callerOf, currentFrame, materialize, ShadowFrame, Site } from "./frames";
import { compiled, CompiledUnit } from "./units";
import { PENDING } from "../object/value";

/** After this many failed guards, the host is asked what to do with a unit. */
const FAILURES_TOLERATED = 48;

@inline
export const MAX_INLINE_DEPTH = 6;

@external("krait", "unitFailed")
declare function hostUnitFailed(unit: usize): void;

/** Compiled code assumes that nothing is waiting, and that its inlined calls cannot go too deep. */
@inline
export function hasRoomFor(unit: CompiledUnit, start: usize, depth: i32): bool {
  return (
    interrupts.mask == OPCODE_MASK &&
    unit.stackSize <= compiled.end - start &&
    depth + MAX_INLINE_DEPTH < interpreter.recursionLimit &&
    hasSpareStack()
  );
}

@inline
export function mayEnter(unit: CompiledUnit, frame: Frame): bool {
  if (!unit.standsAside) return !frame.extras && hasRoomFor(unit, compiled.top, frame.depth) && refillReserve();
  unit.standsAside = 0;
  return false;
}

/** The unit that would run in place of an instruction. */
@inline
export function unitAt(pc: usize): CompiledUnit | null {
  const loop = changetype<ForNextInstruction>(pc);
  const opcode = <Op>loop.opcode;
  return changetype<CompiledUnit | null>(
    opcode == Op.EnterCompiled ? pc : opcode == Op.ForNextCompiled ? loop.unit : 0,
  );
}

/** Calls a unit whose part of the stack starts at `start`. */
@inline
export function callUnit(unit: CompiledUnit, frame: Frame, start: usize): Owned {
  const top = compiled.top;
  compiled.top = start + unit.stackSize;
  thread.nativeHeadroom--;
  const result = call_indirect<Owned>(unit.entry, frame);
  thread.nativeHeadroom++;
  compiled.top = top;
  return result;
}

/** The frame lends its arguments to the function's unit, and is left with the result in hand but not yet popped. */
function callFromFrame(unit: CompiledUnit, frame: Frame): Owned {
  const shadow = changetype<ShadowFrame>(compiled.top);
  shadow.callee = frame.callee;
  shadow.real = frame;
  shadow.previous = frame.caller;
  shadow.asFrame.depth = frame.depth;
  for (let index = 0; index < unit.parameterCount; index++) {
    shadow.asFrame.registers[index] = frame.registers[index];
    if ((unit.rebound >> index) & 1) frame.registers[index] = 0;
  }
  thread.frame = shadow.asFrame;
  const result = callUnit(unit, shadow.asFrame, compiled.top);
  if (result != PENDING) thread.frame = frame;
  return result;
}

@inline
function runUnit(unit: CompiledUnit, frame: Frame): Owned {
  if (unit.isFunction) return callFromFrame(unit, frame);
  frame.spill = compiled.top;
  return callUnit(unit, frame, compiled.top);
}

/** Suspends the frame if its unit has stopped at a yield. */
@inline
function suspendIfYielded(unit: CompiledUnit, frame: Frame): bool {
  const instruction = changetype<YieldInstruction>(frame.pc);
  if (unit.isFunction || <Op>instruction.opcode != Op.Yield) return false;
  suspendAtYield(frame, instruction);
  return true;
}

/** Runs a frame whose mode is Native. Gives its result, or PENDING if the interpreter has to go on with it. */
@inline
export function runCompiled(unit: CompiledUnit, frame: Frame): Owned {
  const result = runUnit(unit, frame);
  return result == PENDING || suspendIfYielded(unit, frame) ? result : popFrame(frame, result);
}

export function enterUnit(frame: Frame, unit: CompiledUnit): Next {
  const result = runUnit(unit, frame);
  if (result == PENDING) return thread.hasResult || thread.isUnwinding ? 0 : thread.frame.pc;
  if (suspendIfYielded(unit, frame)) return passYielded(frame, result);
  const mode = frame.returnMode;
  if (mode < <usize>ReturnMode.Count || frame.instance) return returnFrom(frame, result);
  popFrame(frame, result);
  writeResult(thread.frame, changetype<CallInstruction>(thread.frame.pc).destination, result);
  return mode;
}

@fastPath(Op.EnterCompiled)
function enterCompiled(frame: Frame, instruction: CompiledUnit): Next {
  if (!mayEnter(instruction, frame)) return instruction.target;
  return transfer(enterUnit(frame, instruction));
}

@fastPath(Op.ForNextCompiled)
function enterCompiledLoop(frame: Frame, instruction: ForNextInstruction): Next {
  if (!mayEnter(changetype<CompiledUnit>(instruction.unit), frame)) return DECLINE;
  return transfer(enterUnit(frame, changetype<CompiledUnit>(instruction.unit)));
}

/** Leaves before an instruction, which looks at its operands afresh if a guard has failed. */
export function leaveUnit(site: Site): Owned {
  const unit = site.unit;
  thread.frame.pc = changetype<usize>(site) + 1;
  const instruction = changetype<Instruction>(materialize(thread.frame).pc);
  fuel.remaining += site.stepsSpent;
  if (fuel.remaining < 0) requestInterrupt(Interrupt.Fuel);
  if (unitAt(instruction.address) == unit) unit.standsAside = 1;
  if (site.failures < 0) return PENDING;
  if (instruction.countdown & 15 && !(site.failures & 7)) instruction.countdown &= 15;
  site.failures++;
  unit.failures++;
  if (unit.failures % FAILURES_TOLERATED == 0) hostUnitFailed(changetype<usize>(unit));
  return PENDING;
}

/** Leaves after a call that gave 0. Its real outcome, which may be a value after all, is in `thread.result`. */
export function leaveAfterCall(): Owned {
  const result = takeRunResult();
  const mode = compiled.resultMode;
  compiled.resultMode = ReturnMode.Finish;
  if (result == PENDING) callerOf(thread.pendingFrame);
  else currentFrame();
  const next = deliver(result, mode, null);
  if (next) thread.frame.pc = next;
  return PENDING;
}
