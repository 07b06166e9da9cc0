// Making the interpreter's frames from those of compiled code.
//
// Compiled code keeps each register in a slot of its own, but in its own form: borrowed, unboxed, or not there at all.
// Before a call, and when it leaves, it sets the frame's `pc` to a Site plus 1, which says what the slots mean there.
// Anything that needs the real frames then makes them, and the code leaves as soon as the call comes back.
// host/jit/exits.ts writes the sites.

import { PyCode } from "../eval/code";
import { claimFrame, Frame, registerOffset, ReturnMode, stockFrame } from "../eval/frame";
import { fuel } from "../eval/fuel";
import { GeneratorState, generatorType, PyGenerator } from "../eval/generator";
import { newGenerator } from "../eval/instructions/generators";
import { beginTermination, noteHeapExcess } from "../eval/limits";
import { write } from "../eval/operands";
import { HandlerState, thread, ThreadState } from "../eval/thread";
import { MakeGeneratorInstruction, Op, YieldInstruction } from "../generated/instructions";
import { DEBUG } from "../generated/options";
import { heap } from "../heap/blocks";
import { Owned, release, retain, Value } from "../heap/references";
import { reserve, spendReserve } from "../heap/reserve";
import { staticData } from "../heap/static-data";
import { compiled, CompiledUnit } from "./units";
import { clearError, takeError } from "../object/errors";
import { allocateObject } from "../object/memory";
import { PyType, TypeFlag } from "../object/type";
import { cast, PyObject, tagInt, Vector } from "../object/value";
import { PyDict } from "../types/dict/dict";
import { newFloat } from "../types/float/float";
import { functionType, newFunction, PyFunction } from "../types/functions/callables";

//  8 callee | 12 real | 20 previous | 24 pc | 40 depth | 72 registers
/** Stands for a Frame on the compiled code's own stack. It shares these of a Frame's fields, and owns nothing. */
@unmanaged
export class ShadowFrame extends PyObject {
  callee: PyFunction;
  /** The frame that the interpreter made for the call, or that has been made since. */
  real: Frame | null;
  unused: usize;
  previous: Frame;
  pc: usize;

  @inline
  get asFrame(): Frame {
    return changetype<Frame>(this);
  }
}

//  0 unit | 4 failures | 8 objects | 12 objectCount | 13 frameCount | 14 stepsSpent | 15 addedDepth | 16 frames
@unmanaged
export class Site {
  unit: CompiledUnit;
  /** How often a guard has failed here, or -1 if leaving here is no failure. */
  failures: i32;
  /** The offset of the objects that have not been allocated, each after those that it holds. */
  objects: u32;
  objectCount: u8;
  frameCount: u8;
  /** By the instruction, which is going to be run again. */
  stepsSpent: u8;
  /** What the code added to the frame's depth for its inlined calls. */
  addedDepth: u8;
}

/** Where a value is: the low bits of a word, which has the place that it goes to next, and then an operand. */
export const enum Source {
  Slot,
  /** The operand itself. */
  Small,
  /** The two words that follow. */
  Wide,
  Float,
  Object,
  Borrowed = 8,
}

/** How a field of an object is stored. */
export const enum FieldForm {
  Value,
  Pointer,
  Long,
  Word,
  /** The address just after the field. */
  Following,
}

/** What an unboxed float holds while its variable is unbound: a NaN that arithmetic never makes. */
const UNBOUND_FLOAT_BITS: u64 = 0x7ff4000000000001;
const MAX_OBJECTS = 256;

@unmanaged
class SiteReader {
  cursor: usize;
  registers: Vector;
  registerCount: u32;
  spill: Vector;
  /** Where the last value that was read goes. */
  place: u32;

  word(): u32 {
    this.cursor += 4;
    return load<u32>(this.cursor - 4);
  }

  value(): Owned {
    const word = this.word();
    const operand = word >> 16;
    const source = word & 7;
    this.place = (word >> 4) & 0xfff;
    let value = <Value>operand;
    if (source == Source.Object) return retain(objects[operand]);
    if (source == Source.Wide) {
      value = load<Value>(this.cursor);
      this.cursor += 8;
    } else if (source != Source.Small) {
      value = operand < this.registerCount ? this.registers[operand] : this.spill[operand - this.registerCount];
    }
    if (source != Source.Float) return word & Source.Borrowed ? retain(value) : value;
    if (<u64>value == UNBOUND_FLOAT_BITS) return 0;
    let boxed = newFloat(reinterpret<f64>(value));
    while (!boxed && findMemory()) boxed = newFloat(reinterpret<f64>(value));
    return boxed;
  }
}

const reader = staticData<SiteReader>();
const savedThread = memory.data(offsetof<ThreadState>(), 8);
const objects = changetype<Vector>(memory.data(MAX_OBJECTS * 8, 8));

/** After an allocation has failed although the limit was lifted. */
function findMemory(): bool {
  clearError();
  spendReserve();
  return true;
}

/** A function with no closure and no defaults, whose reference to its globals is for the caller to supply. */
export function newBareFunction(code: PyCode, globals: PyDict): usize {
  const made = newFunction(code, globals);
  if (made) globals.refcount--;
  else clearError();
  return changetype<usize>(made);
}

function readObject(): Owned {
  const type = changetype<PyType>(reader.word());
  const counts = reader.word();
  const first = reader.word();
  const second = reader.word();
  if (type == generatorType) return readGenerator(changetype<PyCode>(first));
  let object: usize = 0;
  do {
    if (type == functionType) object = newBareFunction(changetype<PyCode>(first), changetype<PyDict>(second));
    else object = changetype<usize>(allocateObject<PyObject>(type, first, second));
  } while (!object && findMemory());
  if (type.has(TypeFlag.Heap)) retain(type);
  for (let index: u32 = 0; index < counts; index++) {
    const value = reader.value();
    const field = object + ((reader.place >> 3) << 2);
    const form = reader.place & 7;
    if (form == FieldForm.Value || form == FieldForm.Long) store<i64>(field, value);
    else store<u32>(field, form == FieldForm.Following ? field + 4 : <u32>value);
  }
  return <Value>object;
}

/** Its frame stands at a yield, or else has not started or is about to be given its place. */
function readGenerator(code: PyCode): Owned {
  const frame = newFrame(cast<PyFunction>(reader.value()), code, null, 0, ReturnMode.Finish);
  readRegisters(frame, true);
  const instruction = changetype<YieldInstruction>(frame.pc);
  const isSuspended = <Op>instruction.opcode == Op.Yield;
  const resumeAt = isSuspended ? instruction.following : changetype<MakeGeneratorInstruction>(instruction).following;
  while (!newGenerator(frame, resumeAt)) findMemory();
  const generator = changetype<PyGenerator>(frame.generator);
  if (isSuspended) generator.state = GeneratorState.Suspended;
  if (isSuspended) generator.sentTo = instruction.destination;
  return generator.value;
}

/** Where the handler states of the generators above a frame link to those below. */
function handlerLinkAbove(frame: Frame): usize {
  let link = changetype<usize>(thread) + offsetof<ThreadState>("handlerState");
  for (let above = thread.frame; above != frame; above = above.caller) {
    const isShadow = isCompiledFrame(above) && changetype<Site>(above.pc - 1).unit.isFunction;
    if (!isShadow && above.generator) link = changetype<usize>(above.generator) + offsetof<PyGenerator>("outerState");
  }
  return link;
}

/**
 * Starts a native that compiled code was standing in for, as if the run had to pause at once. So it pushes the frame
 * that it waits for, if that is a generator's, and saves the rest of its work on that frame. Gives the frame.
 */
function restartNative(
  entry: u32,
  caller: Frame,
  compiledFrame: Frame,
  subject: Value,
  first: Value,
  second: Value,
): Frame {
  const link = handlerLinkAbove(compiledFrame);
  const state = changetype<usize>(thread);
  const steps = fuel.remaining;
  memory.copy(savedThread, state, offsetof<ThreadState>());
  thread.handlerState = load<HandlerState>(link);
  thread.frame = caller;
  thread.isUnwinding = true;
  fuel.remaining = i32.MAX_VALUE;
  while (!call_indirect<Owned>(entry, subject, first, second)) findMemory();
  const frame = thread.pendingFrame;
  const handlerState = thread.handlerState;
  memory.copy(state, savedThread, offsetof<ThreadState>());
  store<HandlerState>(link, handlerState);
  fuel.remaining = steps;
  return frame;
}

/** Makes the frame of the next inlined call. */
function readInlined(caller: Frame, compiledFrame: Frame): Frame {
  const code = changetype<PyCode | null>(reader.word());
  const native = reader.word();
  const detail = reader.word();
  const subject = reader.value();
  const first = reader.value();
  if (code) {
    const frame = newFrame(
      cast<PyFunction>(subject),
      code,
      caller,
      caller.depth + 1,
      native ? ReturnMode.Finish : detail,
    );
    frame.instance = cast<PyObject | null>(first);
    readRegisters(frame, true);
    return native ? restartNative(native, caller, compiledFrame, frame.value, <Value>detail, 0) : frame;
  }
  const second = reader.value();
  const frame = restartNative(native, caller, compiledFrame, subject, first, second);
  frame.pc = reader.word();
  release(subject);
  return frame;
}

/** Consumes a reference to the function. */
function newFrame(callee: PyFunction, code: PyCode, previous: Frame | null, depth: i32, returnMode: usize): Frame {
  while (!code.spareFrames && !stockFrame(code)) findMemory();
  const frame = claimFrame(callee, code);
  frame.previous = previous;
  frame.depth = depth;
  frame.returnMode = returnMode;
  // A spent temporary reads as 0, which would hide one that a site has wrongly left out.
  if (DEBUG)
    for (let index = code.localCount; index < code.registerCount; index++) frame.registers[index] = tagInt(0xdead);
  return frame;
}

function readRegisters(frame: Frame, holdsReferences: bool): void {
  frame.pc = reader.word();
  for (let count = reader.word(); count; count--) {
    const value = reader.value();
    if (holdsReferences) write(frame, registerOffset(reader.place), value);
    else frame.registers[reader.place] = value;
  }
}

@inline
export function isCompiledFrame(frame: Frame): bool {
  return (frame.pc & 1) != 0;
}

/** Gives the innermost of the frames that one of compiled code stands for. Whatever led to it has to lead there now. */
export function materialize(frame: Frame): Frame {
  const site = changetype<Site>(frame.pc - 1);
  const code = site.unit.code;
  const isShadow = site.unit.isFunction != 0;
  const limit = heap.limit;
  const used = heap.used;
  const exception = takeError();
  const wasOpen = reserve.isOpen;
  heap.limit = usize.MAX_VALUE;
  reserve.isOpen = true;
  reader.registers = frame.registers;
  reader.registerCount = code.registerCount;
  reader.spill = isShadow ? frame.registers.skip(code.registerCount) : changetype<Vector>(frame.spill);
  reader.cursor = changetype<usize>(site) + site.objects;
  for (let index = 0; index < <i32>site.objectCount; index++) objects[index] = readObject();
  reader.cursor = changetype<usize>(site) + offsetof<Site>();
  frame.depth -= site.addedDepth;
  let innermost = frame;
  if (isShadow) {
    const shadow = changetype<ShadowFrame>(frame);
    if (!shadow.real) shadow.real = newFrame(retain(shadow.callee), code, frame.caller, frame.depth, ReturnMode.Native);
    shadow.pc = 0;
    innermost = changetype<Frame>(shadow.real);
  }
  readRegisters(innermost, isShadow);
  for (let count = <i32>site.frameCount; count > 1; count--) innermost = readInlined(innermost, frame);
  for (let index = 0; index < <i32>site.objectCount; index++) cast<PyObject>(objects[index]).refcount--;
  if (thread.frame == frame) thread.frame = innermost;
  if (thread.underNative == frame) thread.underNative = innermost;
  reserve.isOpen = wasOpen;
  heap.limit = limit;
  heap.wasRefused = heap.used > max(limit, used);
  if (noteHeapExcess()) beginTermination();
  thread.exception = exception;
  return innermost;
}

/** `thread.frame`, for code that looks inside it. */
@inline
export function currentFrame(): Frame {
  return isCompiledFrame(thread.frame) ? materialize(thread.frame) : thread.frame;
}

/** `frame.caller`, for code that looks inside it. */
export function callerOf(frame: Frame): Frame {
  if (isCompiledFrame(frame.caller)) frame.previous = materialize(frame.caller);
  return frame.caller;
}

export function materializeAll(): void {
  if (compiled.top == compiled.stack) return;
  for (let frame = currentFrame(); frame.previous;) frame = callerOf(frame);
}

/** Call before looking at the registers or the place of a frame that may be running. */
@inline
export function upToDate(frame: Frame): Frame {
  if (isCompiledFrame(frame)) materializeAll();
  return frame;
}
