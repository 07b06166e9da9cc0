// Moving between frames: entering one that was pushed, delivering a result, and unwinding.

import { CodeFlag, locationAt } from "./code";
import { Frame, lineOfFrame, recycleFrame, retireFrame, ReturnMode } from "./frame";
import { fuel } from "./fuel";
import { finishGenerator } from "./generator";
import { startReflectedOperator } from "./instructions/arithmetic";
import { yieldDelegated } from "./instructions/generators";
import { beginTermination, noteHeapExcess } from "./limits";
import { findHandler } from "./link";
import { Next } from "./operands";
import { thread } from "./thread";
import { traceEnd, traceException, traceUnwindingStep } from "./trace-events";
import { TraceEvent, tracing } from "./tracing";
import { BinaryInstruction, finishBinary, finishInstruction } from "../generated/instructions";
import { Contents } from "../heap/blocks";
import { Own, Owned, release, retain } from "../heap/references";
import { lendIfFull } from "../heap/reserve";
import { begin, Continuation, resumeContinuations } from "../object/continuation";
import { defineType } from "../object/declarations";
import { errorOccurred, raise, takeError } from "../object/errors";
import { tryAllocateObject } from "../object/memory";
import { rejectInitializerResult } from "../object/slot-dispatch";
import { clearValues, None, NotImplemented, PENDING, PyObject, valueOf } from "../object/value";
import { MemoryError, SystemError } from "../types/exceptions/hierarchy";
import { PyException } from "../types/exceptions/structs";

/** From `finishYieldFrom`: the frame is to yield `thread.result`. */
@inline
export const YIELD_NOW: Next = 1;

//  0 refcount | 4 type | 8 next | 12 frame | 16 pc | 20 offset | 24 line
@unmanaged
export class PyTraceback extends PyObject {
  next: Own<PyTraceback | null>;
  @member("tb_frame")
  frame: Own<Frame>;
  /** The instruction's address, or 0 if a script gave `offset` and `line`. */
  pc: usize;
  offset: i32;
  line: i32;

  get sourceLine(): i32 {
    return this.pc ? locationAt(this.frame.code, this.pc).line : this.line;
  }
}

/** One frame that an exception has passed through, and a link to the next one in. */
export const tracebackType = defineType<PyTraceback>("traceback");

function addTraceback(frame: Frame): void {
  if (!errorOccurred()) raise(SystemError, "error return without exception set");
  if (thread.exception!.type == MemoryError) lendIfFull();
  if (frame.code.has(CodeFlag.Hidden) || fuel.isTerminating) return;
  const exception = changetype<PyException>(thread.exception);
  // A MemoryError for each frame would look through all the generators under it for its context.
  const entry = changetype<PyTraceback | null>(
    tryAllocateObject(tracebackType, offsetof<PyTraceback>(), Contents.Container),
  );
  if (entry) {
    entry.next = exception.traceback;
    entry.frame = retain(frame);
    entry.pc = frame.pc;
    exception.traceback = entry;
  } else if (noteHeapExcess()) {
    beginTermination();
  }
}

/** Enters the frame's handler for the exception that is being raised, or gives 0 if it has none. */
function enterHandler(frame: Frame): Next {
  const handler = fuel.isTerminating ? null : findHandler(frame.code, frame.pc);
  if (!handler) return 0;
  if (tracing.isOn) traceUnwindingStep(frame, TraceEvent.Handled, handler.target);
  clearValues(frame.registers.skip(handler.register), frame.registerCount - handler.register);
  frame.registers[handler.register] = valueOf(takeError());
  return handler.target;
}

/** What the caller gets from a frame that stops with `result`: for an `__init__`, that is the instance. */
export function resultForCaller(frame: Frame, result: Owned): Owned {
  const instance = frame.instance;
  if (!instance) return result;
  frame.instance = null;
  if (result == None) return instance.value;
  release(instance);
  return result ? rejectInitializerResult(result) : 0;
}

/** Pops a frame that has returned, or raised if `result` is 0. */
function endFrame(frame: Frame, result: Owned): Owned {
  if (tracing.isOn) traceEnd(frame, !result);
  thread.frame = frame.caller;
  const generator = frame.generator;
  result = generator ? finishGenerator(generator, result) : resultForCaller(frame, result);
  retireFrame(frame);
  return result;
}

@inline
export function takeContinuation(frame: Frame): Continuation | null {
  const chain = frame.continuation;
  frame.continuation = null;
  return chain;
}

/** Leaves the loop with the result that native code is waiting for. */
@inline
export function leaveWith(result: Owned): Next {
  thread.result = result;
  thread.hasResult = true;
  return 0;
}

/** Passes a result, which may be 0 or PENDING, along a chain and then to `thread.frame`. */
export function deliver(result: Owned, mode: usize, chain: Continuation | null): Next {
  while (true) {
    if (chain) result = resumeContinuations(chain, result);
    if (mode == ReturnMode.Operator && result == NotImplemented) {
      result = begin(startReflectedOperator(thread.frame));
      mode = ReturnMode.Finish;
    }
    const frame = thread.frame;
    let next: Next = 0;
    if (result == PENDING) {
      thread.pendingFrame.returnMode = mode;
      if (thread.isUnwinding) return 0;
      // An exception that is already set is being thrown into a generator.
      if (!errorOccurred()) return frame.pc;
    } else if (mode == ReturnMode.Native) {
      return leaveWith(result);
    } else if (result) {
      next = mode == ReturnMode.Interrupt ? frame.pc : finishInstruction(frame, result);
      if (next > YIELD_NOW) return next;
    }
    if (next != YIELD_NOW) {
      addTraceback(frame);
      if (tracing.isOn) traceException(frame);
      next = enterHandler(frame);
      if (next) return next;
    }
    mode = frame.returnMode;
    chain = takeContinuation(frame);
    result = next == YIELD_NOW ? yieldDelegated(frame) : endFrame(frame, 0);
  }
}

/** For an instruction whose handler gave 0 or PENDING. */
export function divert(result: Owned): Next {
  return deliver(result, ReturnMode.Finish, null);
}

/** Pops a frame that has returned, or raised if `result` is 0. Gives what its caller gets. */
@inline
export function popFrame(frame: Frame, result: Owned): Owned {
  if (!result || frame.refcount != 1 || frame.generator || frame.instance || frame.namespace || frame.extras) {
    return endFrame(frame, result);
  }
  thread.frame = frame.caller;
  recycleFrame(frame);
  return result;
}

export function returnFrom(frame: Frame, result: Owned): Next {
  const mode = frame.returnMode;
  const chain = takeContinuation(frame);
  result = popFrame(frame, result);
  if (mode == ReturnMode.Native && !chain) return leaveWith(result);
  if (mode != ReturnMode.Operator || !result || result == NotImplemented) return deliver(result, mode, chain);
  return finishBinary(thread.frame, changetype<BinaryInstruction>(thread.frame.pc), result);
}

/** Unwinds without a new traceback entry for this frame. */
export function unwindAgain(frame: Frame): Next {
  if (tracing.isOn) traceUnwindingStep(frame, TraceEvent.Reraise, frame.pc);
  const next = enterHandler(frame);
  if (next) return next;
  // Code that only tidies up has no line. The frame ends where the exception was raised.
  const raised = changetype<PyException>(thread.exception).traceback;
  if (raised && raised.frame == frame && raised.pc && !lineOfFrame(frame)) frame.pc = raised.pc;
  return returnFrom(frame, 0);
}
