// A frame is an ordinary object in the heap, so a generator or a traceback keeps one by holding a reference, and the
// depth of recursion is bounded only by memory. An ended frame that nobody holds waits on its code for the next call.

import { CodeFlag, locationAt, PyCode } from "./code";
import { spendStep } from "./fuel";
import { PyGenerator } from "./generator";
import { linkCode } from "./link";
import { write } from "./operands";
import { interpreter, thread } from "./thread";
import { AddressList } from "../heap/address-list";
import { Contents } from "../heap/blocks";
import { copyBytes, zeroWords } from "../heap/bytes";
import { clearValueAt, Own, Owned, release, releaseInline, retain, Value } from "../heap/references";
import { staticData } from "../heap/static-data";
import { callerOf, isCompiledFrame, upToDate } from "../jit/frames";
import { Continuation } from "../object/continuation";
import { Deferred, defineType, Status } from "../object/declarations";
import { allocateObject, newInstance } from "../object/memory";
import { clearValues, PENDING, PyObject, Vector, visitValues } from "../object/value";
import { PyDict } from "../types/dict/dict";
import { PyFunction } from "../types/functions/callables";
import { PyList } from "../types/list/list";
import { PyTuple } from "../types/tuple/tuple";

/** What a consumed temporary holds. An unbound local holds 0. */
@inline
export const SPENT: Value = 1;
/** A code object that has needed more frames than this gives its spare ones back at the next collection. */
const SPARE_FRAME_ALLOWANCE = 32;

/** What happens to a frame's result. Any larger number is the address to go on from, once the result is stored. */
export const enum ReturnMode {
  /** Complete the caller's instruction with it. This is always right in place of an address or of the next two. */
  Finish,
  ForNext,
  Delegate,
  /** Like Finish, for the left operand's method of a binary operator, which may give NotImplemented. */
  Operator,
  /** Leave the loop: native code or the host is waiting. */
  Native,
  /** Drop it, and run the caller's instruction, which an interrupt came before. */
  Interrupt,
  Count,
}

//  0 refcount | 4 type | 8 callee | 12 code | 16 globals | 20 previous | 24 pc | 28 returnMode | ... | 72 registers
//
// After the registers come room for the arguments that the frame passes to natives, and constants. It owns neither.
@unmanaged
export class Frame extends PyObject {
  callee: Own<PyFunction>;
  /** These two are borrowed from the function. */
  code: PyCode;
  globals: PyDict;
  /** The caller, while the frame is running. */
  previous: Frame | null;
  /** The current instruction. The loop writes it before anything that can raise or call. */
  pc: usize;
  returnMode: usize;
  continuation: Continuation | null;
  /** The generator that owns the frame. */
  generator: PyGenerator | null;
  depth: i32;
  registerCount: i32;
  /** The mapping of a module, a class body or `exec`. A frame with one does not return by the fast path. */
  namespace: Owned;
  /** For an `__init__` that the loop called: the instance, which is the real result. */
  instance: Own<PyObject | null>;
  /** The caller, once the frame has ended but is still referred to. */
  back: Own<Frame | null>;
  extras: Own<FrameExtras | null>;
  /** While compiled code works in the frame: its other slots. See jit/frames.ts. */
  spill: usize;

  @inline
  get registers(): Vector {
    return changetype<Vector>(changetype<usize>(this) + offsetof<Frame>());
  }

  @inline
  get outgoing(): Vector {
    return this.registers.skip(this.registerCount);
  }

  @inline
  get caller(): Frame {
    return changetype<Frame>(this.previous);
  }

  visitContents(): void {
    if (!isCompiledFrame(this)) visitValues(this.registers, this.registerCount);
  }

  clearContents(): void {
    clearValues(this.registers, this.registerCount);
  }
}

export const frameType = defineType<Frame>("frame");

/** Stands below the first real frame of a thread. It has no code. */
export const rootFrame = staticData<Frame>();
/** Owns its code objects. */
const overstocked = staticData<AddressList>();

@inline
export function registerOffset(index: i32): u32 {
  return offsetof<Frame>() + (index << 3);
}

@inline
export function registerIndex(offset: u32): i32 {
  return (offset - offsetof<Frame>()) >> 3;
}

/** What introspection attaches to a frame. */
@unmanaged
export class FrameExtras extends PyObject {
  /** The frame's own trace function, or 0. */
  tracer: Owned;
  /** Variables that were set through `f_locals` but are not the code's. */
  extraLocals: Own<PyDict | null>;
  /** Values that were overwritten through `f_locals`. An instruction may still be borrowing them. */
  overwritten: Own<PyList | null>;
  /** What the instruction at `tracedPc` is waiting for: an iterator, or a native callee with its first argument. */
  watched: Owned;
  /** The last instruction that the tracer saw, or 0 if it has not been told that the frame was entered. */
  tracedPc: usize;
  /** The last instruction that was reported singly, since that was asked for. */
  steppedPc: usize;
  skipsLines: bool;
  tracesOpcodes: bool;
}

const frameExtrasType = defineType<FrameExtras>("frame_extras");

export function extrasOf(frame: Frame): FrameExtras | null {
  if (!upToDate(frame).extras) frame.extras = newInstance<FrameExtras>(frameExtrasType);
  // The fast return would leave them for the next call.
  if (frame.returnMode >= <usize>ReturnMode.Count) frame.returnMode = ReturnMode.Finish;
  return frame.extras;
}

/** The line that a frame is at, or 0. */
export function lineOfFrame(frame: Frame): i32 {
  return locationAt(frame.code, upToDate(frame).pc).line;
}

/** The nearest running frame from `frame` outwards that is not hidden. */
export function visibleFrame(frame: Frame): Frame | null {
  while (frame != rootFrame && frame.code.has(CodeFlag.Hidden)) frame = callerOf(frame);
  return frame == rootFrame ? null : frame;
}

/** Makes sure that the code has a spare frame. */
export function stockFrame(code: PyCode): Status {
  if (!code.instructions && !linkCode(code)) return false;
  const frame = allocateObject<Frame>(frameType, code.frameSize, Contents.Container);
  if (!frame) return false;
  zeroWords(changetype<usize>(frame) + 8, registerOffset(code.registerCount) - 8);
  copyBytes(changetype<usize>(frame) + code.constantsOffset, code.executable, code.frameConstantCount << 3);
  frame.code = code;
  frame.registerCount = code.registerCount;
  frame.previous = code.spareFrames;
  code.spareFrames = frame;
  code.framesMade++;
  if (code.framesMade == SPARE_FRAME_ALLOWANCE && overstocked.push(changetype<usize>(code))) retain(code);
  return true;
}

export function freeSpareFrames(code: PyCode): void {
  for (let frame = code.spareFrames; frame; frame = code.spareFrames) {
    code.spareFrames = frame.previous;
    release(frame);
  }
  code.framesMade = 0;
}

export function trimSpareFrames(): void {
  while (overstocked.length) {
    using code = changetype<PyCode>(overstocked.pop());
    freeSpareFrames(code);
  }
}

/** Takes a spare frame, which must exist, for a call. It consumes a reference to the function. */
@inline
export function claimFrame(callee: PyFunction, code: PyCode): Frame {
  const frame = changetype<Frame>(code.spareFrames);
  code.spareFrames = frame.previous;
  frame.callee = callee;
  frame.globals = callee.globals;
  if (code.freeCount) copyClosure(frame);
  return frame;
}

@inline
function copyClosure(frame: Frame): void {
  const code = frame.code;
  const cells = changetype<PyTuple>(frame.callee.closure).items;
  const target = frame.registers.skip(code.localCount - code.freeCount);
  for (let index = 0; index < code.freeCount; index++) target[index] = retain(cells[index]);
}

@inline
export function hasRoomAbove(caller: Frame): bool {
  return caller.depth < interpreter.recursionLimit;
}

/** Makes a frame the running one. */
@inline
export function linkFrame(frame: Frame, caller: Frame, returnMode: usize): void {
  frame.previous = caller;
  frame.depth = caller.depth + 1;
  frame.returnMode = returnMode;
  thread.frame = frame;
  spendStep();
}

/** Pushes a frame for the loop to enter at its `pc`. */
@inline
export function pushFrame(frame: Frame): Deferred {
  linkFrame(frame, thread.frame, ReturnMode.Finish);
  return pendingOn(frame);
}

/** The frame must have no continuations yet. */
@inline
export function pendingOn(frame: Frame): Deferred {
  thread.pendingFrame = frame;
  thread.continuationLink = changetype<usize>(frame) + offsetof<Frame>("continuation");
  return PENDING;
}

/** Ends a frame that nobody else holds, and whose temporaries are spent. */
@inline
export function recycleFrame(frame: Frame): void {
  const code = frame.code;
  const callee = frame.callee;
  const end = changetype<usize>(frame) + registerOffset(code.localCount);
  for (let local = frame.registers.address; local < end; local += 8) clearValueAt(local);
  frame.callee = changetype<PyFunction>(0);
  frame.previous = code.spareFrames;
  code.spareFrames = frame;
  releaseInline(callee);
}

/** Ends any frame. One that is still referred to keeps its locals. */
export function retireFrame(frame: Frame): void {
  const end = frame.outgoing.address;
  for (let temporary = frame.registers.skip(frame.code.localCount).address; temporary < end; temporary += 8) {
    if (load<Value>(temporary) != SPENT) write(frame, temporary - changetype<usize>(frame), SPENT);
  }
  if (frame.refcount == 1 && !frame.namespace && !frame.extras) return recycleFrame(frame);
  if (frame.refcount > 1 && frame.previous) frame.back = retain(visibleFrame(callerOf(frame)));
  frame.previous = null;
  release(frame);
}
