// Running the loop, for the host or for a native, and the work that it does between instructions.

import { Frame, pendingOn, ReturnMode, trimSpareFrames } from "./frame";
import { fuel, refuel, startInterruptHandler } from "./fuel";
import { suspendChain } from "./generator";
import { beginTermination } from "./limits";
import { Next } from "./operands";
import { DEFAULT_NATIVE_HEADROOM, hasNativeRoom } from "./stack";
import { thread } from "./thread";
import { traceInstruction } from "./trace-events";
import { deliver, divert } from "./transfer";
import { interpret } from "../generated/loop";
import { heap } from "../heap/blocks";
import { collectGarbage, isFullCollectionDue, scheduleCollection, youngSize } from "../heap/collector";
import { CALLBACK_ENTRY, dequeueFinalization, hasQueuedFinalizations } from "../heap/finalizers";
import { Interrupt, interrupts, requestInterrupt, SAFE_POINT_BIT, takeInterrupt } from "../heap/interrupts";
import { Owned, release, Value } from "../heap/references";
import { isReserveLow, isReserveNearlyGone } from "../heap/reserve";
import { WeakLink } from "../heap/weak-links";
import { mayEnter, runCompiled, unitAt } from "../jit/entering";
import { materializeAll } from "../jit/frames";
import { succeeded } from "../object/attributes";
import { startCall } from "../object/calls";
import { begin, wait } from "../object/continuation";
import { Deferred, Raised, showRepr, Status } from "../object/declarations";
import { errorOccurred, raiseMemoryError, reportUnraisable, restoreError, takeError } from "../object/errors";
import { lookupType } from "../object/lookup";
import { Slot, startSlot } from "../object/slots";
import { cast, None, orNone, PENDING, typeOf } from "../object/value";

/** The loop and the natives under it take this many times the stack of an ordinary native call. */
export const RUN_STACK_UNITS = 4;
/** Python runs on the spot, where a continuation would do, only while there is this much headroom. */
@inline
export const SPARE_HEADROOM = DEFAULT_NATIVE_HEADROOM - 1200;

/**
 * Runs until the frame that native code entered has a result, or the run is to pause. Leaving the loop and entering it
 * again, as each refuelling does, lets the engine swap in its optimised code.
 */
@inline
export function runInterpreter(): bool {
  while (!thread.hasResult) {
    if (fuel.wantsPause && !thread.nativeRuns) return false;
    interpret(thread.frame, thread.frame.pc);
  }
  thread.hasResult = false;
  return true;
}

export function enterLoop(result: Owned): void {
  const next = deliver(result, ReturnMode.Native, null);
  if (next) thread.frame.pc = next;
}

@inline
export function takeRunResult(): Owned {
  const result = thread.result;
  thread.result = 0;
  return result;
}

/** Runs the frame that was just pushed, and its continuations, on top of the native that asked. */
@cold
export function runPendingFrame(): Owned {
  thread.nativeHeadroom -= RUN_STACK_UNITS;
  thread.nativeRuns++;
  const outer = thread.underNative;
  thread.underNative = thread.pendingFrame.previous;
  // The natives in between may have saved themselves for a pause that now has to wait.
  thread.isUnwinding = false;
  enterLoop(PENDING);
  runInterpreter();
  thread.underNative = outer;
  thread.nativeRuns--;
  if (fuel.wantsPause) requestInterrupt(Interrupt.Fuel);
  thread.nativeHeadroom += RUN_STACK_UNITS;
  return takeRunResult();
}

@inline
export function hasSpareStack(): bool {
  return thread.nativeHeadroom >= SPARE_HEADROOM && hasNativeRoom();
}

/** Runs the top frame, whose mode is Native, to its result. PENDING means that the caller has to save itself. */
@inline
export function runFrame(frame: Frame): Owned {
  const unit = unitAt(frame.pc);
  const result = unit && mayEnter(unit, frame) ? runCompiled(unit, frame) : PENDING;
  return result == PENDING ? finishInInterpreter(frame) : result;
}

/** The same for a frame that may have calls under way, or have ended already with `thread.result`. */
export function finishInInterpreter(frame: Frame): Owned {
  return thread.hasResult || hasSpareStack() ? interpretFrame(frame) : begin(pendingOn(frame));
}

function interpretFrame(frame: Frame): Owned {
  thread.nativeHeadroom -= RUN_STACK_UNITS;
  const isFinished = runInterpreter();
  thread.nativeHeadroom += RUN_STACK_UNITS;
  if (isFinished) return takeRunResult();
  thread.isUnwinding = true;
  return begin(pendingOn(frame));
}

/** Runs the frame that was just pushed. PENDING again means that the native has to save itself after all. */
@cold
export function runUnlessPaused(): Owned {
  const frame = thread.pendingFrame;
  if (thread.isUnwinding || frame.continuation || errorOccurred() || frame != thread.frame) return PENDING;
  frame.returnMode = ReturnMode.Native;
  return runFrame(frame);
}

function startFinalization(entry: usize): Deferred {
  const object: Value = <Value>(entry & ~CALLBACK_ENTRY);
  const isCallback: bool = (entry & CALLBACK_ENTRY) != 0;
  using callback: Owned = isCallback ? cast<WeakLink>(object).callback : 0;
  if (isCallback) cast<WeakLink>(object).callback = 0;
  const finalize: u32 = typeOf(object).slot(Slot.Finalize);
  if (isCallback ? !callback : !finalize) return None;
  const result = wait(isCallback ? startCall(callback, object) : startSlot(finalize, Slot.Finalize, object));
  if (succeeded(result) || fuel.isTerminating) return None;
  const error = takeError();
  const culprit = isCallback ? callback : orNone(lookupType(typeOf(object), "__del__"));
  const message = `Exception ignored while calling ${isCallback ? "weakref callback" : "deallocator"} ${showRepr(culprit)}`;
  restoreError(error);
  reportUnraisable(message, None);
  return None;
}

/** Runs the queued finalisers and callbacks in order, and those that they cause. Gives None. */
export function startQueuedFinalizers(): Deferred {
  if (thread.isRunningFinalizers) return None;
  thread.isRunningFinalizers = true;
  while (hasQueuedFinalizations() && !fuel.isTerminating) {
    const entry: usize = dequeueFinalization();
    const done = wait(startFinalization(entry));
    release(done);
    release(<Value>(entry & ~CALLBACK_ENTRY));
  }
  thread.isRunningFinalizers = false;
  return None;
}

/** Collects cycles. It does not run the finalisers that this queues. */
export function collectCycles(isFull: bool): i32 {
  materializeAll();
  trimSpareFrames();
  return collectGarbage(isFull);
}

/** A collection cannot be cut short, so the host refuses one that would run far past a call's time limit. */
@external("krait", "mayCollect")
declare function hostMayCollect(bytes: usize): bool;

function collectWhatIsDue(): void {
  const isFull = isFullCollectionDue() && hostMayCollect(heap.used);
  if (isFull || hostMayCollect(youngSize())) collectCycles(isFull);
  else scheduleCollection();
}

function refuelBetweenInstructions(): Status {
  fuel.isBetweenInstructions = true;
  const status = refuel();
  fuel.isBetweenInstructions = false;
  return status;
}

function raiseForLowReserve(): Raised {
  if (isReserveNearlyGone()) beginTermination();
  return raiseMemoryError();
}

/** Runs in place of a safe point's instruction while an interrupt is waiting, and of any while tracing. */
export function serviceInterrupts(frame: Frame, pc: usize): Next {
  frame.pc = pc;
  if (frame.generator) suspendChain(frame.generator!);
  if (!(load<u16>(pc) & interrupts.mask & SAFE_POINT_BIT)) return traceInstruction(frame);
  if (takeInterrupt(Interrupt.Deoptimize)) {
    materializeAll();
    if (isReserveLow()) return divert(raiseForLowReserve());
  }
  if (takeInterrupt(Interrupt.Fuel)) return fuel.remaining >= 0 || refuelBetweenInstructions() ? 0 : divert(0);
  if (takeInterrupt(Interrupt.Signal)) return deliver(begin(startInterruptHandler()), ReturnMode.Interrupt, null);
  if (takeInterrupt(Interrupt.Collect)) collectWhatIsDue();
  if (!takeInterrupt(Interrupt.Finalize)) return pc;
  return deliver(begin(startQueuedFinalizers()), ReturnMode.Interrupt, null);
}
