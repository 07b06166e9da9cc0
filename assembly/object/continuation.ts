// How a native hands a Python call to the loop, and is resumed with its result.
//
// Starting a Python call only pushes its frame, and gives PENDING. A native with work left first tries to run the frame
// on the spot, which is quickest. If too many are doing that already, or the run has to pause meanwhile, each native on
// the way back to the loop saves its variables in a Continuation, which joins a chain on that frame, innermost first.
// When the frame ends, the loop resumes them in turn. So the Wasm stack stays shallow, and a run can pause.

import { runPendingFrame, runUnlessPaused } from "../eval/run";
import { thread } from "../eval/thread";
import { allocateFromReserve, freeInline } from "../heap/allocator";
import { Owned } from "../heap/references";
import { Deferred } from "./declarations";
import { PENDING } from "./value";

//  0 next | 4 entry | 8 point | 16 variables
@unmanaged
export class Continuation {
  next: Continuation | null;
  /** (record, point, result): Deferred */
  entry: u32;
  /** Which wait to resume at. 0 while the function is running. */
  point: i32;
}

/** The result of a Deferred, with the loop running any Python. The build makes the function resumable here. */
@inline
export function wait(result: Deferred): Owned {
  return result == PENDING ? runUnlessPaused() : result;
}

/** The result of a Deferred, running any Python on the Wasm stack. A run cannot pause meanwhile: prefer `wait`. */
@inline
export function settle(result: Deferred): Owned {
  return result == PENDING ? runPendingFrame() : result;
}

/** For code that deals with PENDING itself. */
@inline
export function begin(result: Deferred): Owned {
  return result;
}

@inline
export function save<T>(record: usize, offset: usize, variable: T): void {
  store<T>(record + offset, variable);
}

@inline
export function suspendAgain(record: usize, point: i32): void {
  const continuation = changetype<Continuation>(record);
  continuation.next = null;
  continuation.point = point;
  store<usize>(thread.continuationLink, record);
  thread.continuationLink = record;
}

@cold
export function suspend(entry: u32, size: usize, point: i32): usize {
  const record = allocateFromReserve(size);
  changetype<Continuation>(record).entry = entry;
  suspendAgain(record, point);
  return record;
}

/** Passes a frame's result along its chain. If that starts another frame, the rest of the chain moves to it. */
@inline
export function resumeContinuations(chain: Continuation | null, result: Owned): Owned {
  while (chain) {
    const current: Continuation = chain;
    const point = current.point;
    chain = current.next;
    current.point = 0;
    result = call_indirect<Owned>(current.entry, current, point, result);
    if (!current.point) freeInline(changetype<usize>(current));
    if (result == PENDING) {
      store<Continuation | null>(thread.continuationLink, chain);
      break;
    }
  }
  return result;
}
