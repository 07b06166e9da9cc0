// Compiled code, as the core sees it: how it is installed, entered and left. See docs/jit.md.
//
// A unit is a Wasm function (frame): Owned. It gives the result if the frame has returned and been popped. Otherwise it
// gives PENDING, with everything written back, for the interpreter to go on in `thread.frame`.

import { PyCode } from "../eval/code";
import { claimFrame, copyClosure, Frame, linkFrame, ReturnMode, stockFrame } from "../eval/frame";
import { fuel, grantFuel, refuel } from "../eval/fuel";
import { executeJumpIfContains } from "../eval/instructions/conditions";
import { executeForNext } from "../eval/instructions/loops";
import { Instruction } from "../eval/link";
import { Next, putRegister, transfer, writeResult } from "../eval/operands";
import { hasSpareStack, runFrame, runUnlessPaused, takeRunResult } from "../eval/run";
import { interpreter, thread } from "../eval/thread";
import { deliver, divert } from "../eval/transfer";
import { CallInstruction, JumpInstruction, Op } from "../generated/instructions";
import { step } from "../generated/loop";
import { free, tryAllocate } from "../heap/allocator";
import { Contents, heap } from "../heap/blocks";
import { Interrupt, interrupts, OPCODE_MASK, requestInterrupt } from "../heap/interrupts";
import { Owned, retain, Value } from "../heap/references";
import { begin } from "../object/continuation";
import { clearError } from "../object/errors";
import { cast, PENDING, PyObject } from "../object/value";
import { newFloat } from "../types/float/float";
import { PyFunction } from "../types/functions/callables";

/** After this many failed guards, the host is asked what to do with a unit. */
const FAILURES_TOLERATED = 64;

//  0 header | 4 target | 8 entry | 12 failures | 16 next
/** An instruction that enters compiled code in place of `target`. It lives as long as its code object. */
@unmanaged
export class CompiledUnit extends JumpInstruction {
  /** A function table index. */
  entry: u32;
  failures: i32;
  next: CompiledUnit | null;
}

@external("krait", "unitFailed")
declare function hostUnitFailed(unit: usize, pc: usize): void;

@external("krait", "forgetCode")
declare function hostForgetCode(serial: u32): void;

/** The host then points the code's `entry`, or a loop's jumps, at it. Gives null if there is no memory. */
export function newUnit(code: PyCode, target: usize, entry: u32): CompiledUnit | null {
  const unit = changetype<CompiledUnit | null>(tryAllocate(offsetof<CompiledUnit>(), Contents.Bytes));
  if (!unit) return null;
  store<u32>(changetype<usize>(unit), Op.EnterCompiled);
  unit.target = target;
  unit.entry = entry;
  unit.failures = 0;
  unit.next = code.units;
  code.units = unit;
  return unit;
}

/** The instruction that a jump's target stands for. */
export function uncompiled(target: usize): usize {
  const unit = changetype<CompiledUnit>(target);
  return <Op>unit.opcode == Op.EnterCompiled ? unit.target : target;
}

export function freeUnits(code: PyCode): void {
  if (code.isKnownToHost) hostForgetCode(code.serial);
  code.isKnownToHost = false;
  for (let unit = code.units; unit; unit = code.units) {
    code.units = unit.next;
    free(changetype<usize>(unit));
  }
}

/** Compiled code assumes that nothing is waiting, nobody is watching, and that inlined calls cannot go too deep. */
@inline
export function mayEnterCompiled(frame: Frame): bool {
  return (
    interrupts.mask == OPCODE_MASK &&
    !frame.extras &&
    hasSpareStack() &&
    frame.depth + MAX_INLINE_DEPTH < interpreter.recursionLimit
  );
}

@inline
export const MAX_INLINE_DEPTH = 4;

@inline
export function callUnit(unit: CompiledUnit, frame: Frame): Owned {
  thread.nativeHeadroom--;
  const result = call_indirect<Owned>(unit.entry, frame);
  thread.nativeHeadroom++;
  return result;
}

export function enterUnit(frame: Frame, unit: CompiledUnit): Next {
  const mode = frame.returnMode;
  const result = callUnit(unit, frame);
  if (result == PENDING) return thread.hasResult || thread.isUnwinding ? 0 : thread.frame.pc;
  if (mode < <usize>ReturnMode.Count) return deliver(result, mode, null);
  writeResult(thread.frame, changetype<CallInstruction>(thread.frame.pc).destination, result);
  return mode;
}

@fastPath(Op.EnterCompiled)
function enterCompiled(frame: Frame, instruction: CompiledUnit): Next {
  if (!mayEnterCompiled(frame)) return instruction.target;
  return transfer(enterUnit(frame, instruction));
}

// Leaving a unit.

export function putBorrowed(frame: Frame, offset: u32, value: Value): void {
  putRegister(frame, offset, retain(value));
}

/** What an unboxed float holds while its variable is unbound: a NaN that arithmetic never makes. */
@inline
export const UNBOUND_FLOAT_BITS: u64 = 0x7ff4000000000001;

export function putFloat(frame: Frame, offset: u32, number: f64): void {
  const limit = heap.limit;
  heap.limit = usize.MAX_VALUE;
  putRegister(frame, offset, reinterpret<u64>(number) == UNBOUND_FLOAT_BITS ? 0 : newFloat(number));
  heap.limit = limit;
}

/** Makes a real frame for a call that was inlined at `pc`. Its step has been spent already. */
export function restoreInlined(caller: Frame, pc: usize, callee: Value, mode: usize, instance: Value): Frame {
  const code = cast<PyFunction>(callee).code;
  const limit = heap.limit;
  heap.limit = usize.MAX_VALUE;
  if (!code.spareFrames && !stockFrame(code)) unreachable();
  heap.limit = limit;
  const frame = claimFrame(cast<PyFunction>(callee), code);
  frame.instance = cast<PyObject | null>(instance);
  caller.pc = pc;
  fuel.remaining++;
  linkFrame(frame, caller, mode);
  return frame;
}

export function leaveUnit(frame: Frame, pc: usize): Owned {
  frame.pc = pc;
  if (fuel.remaining < 0) requestInterrupt(Interrupt.Fuel);
  return PENDING;
}

/** Leaves because a guard has failed. The instruction looks at its operands afresh when the interpreter runs it. */
export function failUnit(frame: Frame, pc: usize, unit: CompiledUnit): Owned {
  const instruction = changetype<Instruction>(pc);
  if (instruction.countdown & 15) instruction.countdown = max<u16>(instruction.countdown & 15, 4);
  unit.failures++;
  if (unit.failures % FAILURES_TOLERATED == 0) hostUnitFailed(changetype<usize>(unit), pc);
  return leaveUnit(frame, pc);
}

function goOnAt(next: Next): Owned {
  if (next) thread.frame.pc = next;
  return PENDING;
}

/** Leaves after a call that gave 0. Its real outcome, which may be a value after all, is in `thread.result`. */
export function leaveAfterCall(frame: Frame, pc: usize): Owned {
  frame.pc = pc;
  return goOnAt(divert(takeRunResult()));
}

/** At a backward jump whose fuel has run out. If compiled code has to leave, an interrupt is waiting afterwards. */
export function refuelInPlace(): void {
  fuel.isInCompiledCode = true;
  if (!refuel()) {
    // The interpreter is told again, at the safe point that it goes on from.
    fuel.isInterruptOwed = !fuel.isTerminating;
    clearError();
    grantFuel(-1);
  }
  if (!fuel.isInCompiledCode || fuel.remaining < 0) requestInterrupt(Interrupt.Fuel);
  fuel.isInCompiledCode = false;
}

// Calls that can run Python. Each gives 0 if compiled code cannot go on.

@inline
function outcomeFor(frame: Frame, result: Owned): Owned {
  if (result != PENDING && !frame.extras) return result;
  thread.result = result;
  return 0;
}

export function stockSpareFrame(code: PyCode): void {
  // Code that has never run may have to be verified first, which is the interpreter's business.
  if (code.instructions && !stockFrame(code)) clearError();
}

/** Runs a frame that compiled code has given its function and its arguments. */
export function callFrame(frame: Frame, callee: Frame): Owned {
  callee.globals = callee.callee.globals;
  if (callee.code.freeCount) copyClosure(callee);
  linkFrame(callee, frame, ReturnMode.Native);
  callee.pc = callee.code.entry;
  return outcomeFor(frame, runFrame(callee));
}

export function callNativeEntry(frame: Frame, entry: u32, self: Value, count: i32): Owned {
  const result = call_indirect<Owned>(entry, self, frame.outgoing, count, 0);
  return outcomeFor(frame, result == PENDING ? runUnlessPaused() : result);
}

export function callNext(frame: Frame, iterator: Value): Owned {
  const result = begin(executeForNext(iterator));
  return outcomeFor(frame, result == PENDING ? runUnlessPaused() : result);
}

export function callContains(frame: Frame, item: Value, container: Value): Owned {
  const result = begin(executeJumpIfContains(item, container));
  return outcomeFor(frame, result == PENDING ? runUnlessPaused() : result);
}

/** Runs one instruction as the interpreter would, and any call that it makes. Gives the next, or 0 to leave. */
export function interpretOne(frame: Frame, pc: usize): Next {
  let next = step(frame, pc);
  const callee = thread.frame;
  if (next && callee != frame && callee.previous == frame && !callee.continuation && hasSpareStack()) {
    const mode = callee.returnMode;
    callee.returnMode = ReturnMode.Native;
    callee.pc = next;
    next = deliver(runFrame(callee), mode, null);
  }
  goOnAt(next);
  return next && thread.frame == frame && !frame.extras ? next : 0;
}
