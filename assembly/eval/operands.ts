// Reading and writing the operands of linked instructions, and the vocabulary of fast paths.

import { Frame, SPENT } from "./frame";
import { thread } from "./thread";
import { Owned, releaseInline, retain, Value } from "../heap/references";
import { PyObject, Vector } from "../object/value";

/** The address of the instruction to run next, in `thread.frame`. 0 leaves the loop. */
export type Next = usize;

// The build pastes each @fastPath function into the loop's switch, and turns its returns into jumps. It returns the
// next instruction of the same frame, or one of these three.

/** The generic handler runs instead. A fast path declines before it has any effect. */
@inline
export const DECLINE: Next = 0;
/** Goes on in another frame. */
export declare function switchTo(frame: Frame, pc: usize): Next;
/** Goes on wherever a function outside the loop says. */
export declare function transfer(next: Next): Next;

@inline
export function readRegister(frame: Frame, offset: u32): Value {
  return load<Value>(changetype<usize>(frame) + offset);
}

/** Writes over a register that holds no reference. */
@inline
export function putRegister(frame: Frame, offset: u32, value: Owned): void {
  store<Value>(changetype<usize>(frame) + offset, value);
}

/** A source's value, borrowed. */
@inline
export function read(frame: Frame, source: u32): Value {
  return readRegister(frame, source & ~1);
}

/** Ends the use of a source whose value has been read. */
@inline
export function consume(frame: Frame, source: u32, value: Value): void {
  if (source & 1) {
    putRegister(frame, source - 1, SPENT);
    releaseInline(value);
  }
}

/** Ends the use of a source whose value has been read, and gives a reference to that value. */
@inline
export function keep(frame: Frame, source: u32, value: Value): Owned {
  if (source & 1) putRegister(frame, source - 1, SPENT);
  else retain(value);
  return value;
}

@inline
export function take(frame: Frame, source: u32): Owned {
  return keep(frame, source, read(frame, source));
}

@inline
export function write(frame: Frame, destination: u32, value: Owned): void {
  const old = readRegister(frame, destination);
  putRegister(frame, destination, value);
  releaseInline(old);
}

/** For a destination that may be nothing. */
@inline
export function writeResult(frame: Frame, destination: u32, value: Owned): void {
  let old = value;
  if (destination) {
    old = readRegister(frame, destination);
    putRegister(frame, destination, value);
  }
  releaseInline(old);
}

@inline
export function consumeSource(frame: Frame, source: u32): void {
  if (source & 1) write(frame, source - 1, SPENT);
}

/** Ends the use of a source whose value something else is known to keep alive. */
@inline
export function consumeLasting(frame: Frame, source: u32, object: PyObject): void {
  if (source & 1) {
    putRegister(frame, source - 1, SPENT);
    object.refcount--;
  }
}

/** `list` is the address of the first of `count` sources. */
@inline
export function consumeSources(frame: Frame, list: usize, count: i32): void {
  for (let index = 0; index < count; index++) consumeSource(frame, load<u32>(list + (index << 2)));
}

/** Lends the values of a list of sources side by side, leaving room for one more before them. */
@inline
export function gatherSources(frame: Frame, list: usize, count: i32): Vector {
  const items = frame.outgoing.skip(1);
  for (let index = 0; index < count; index++) items[index] = read(frame, load<u32>(list + (index << 2)));
  return items;
}

/** Moves or copies the values of a list of sources to `target`. */
@inline
export function takeSources(frame: Frame, list: usize, count: i32, target: Vector): void {
  for (let index = 0; index < count; index++) target[index] = take(frame, load<u32>(list + (index << 2)));
}

export function writePair(frame: Frame, destination: u32, callable: Owned): void {
  write(frame, destination, callable);
  write(frame, destination + 8, thread.methodSelf);
  thread.methodSelf = 0;
}
