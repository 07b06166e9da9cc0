// The state of the interpreter, and of the thread that is running in it.

import { PyContext } from "./context";
import { Frame, rootFrame } from "./frame";
import { DEFAULT_NATIVE_HEADROOM } from "./stack";
import { initializeThreads } from "./threads";
import { AddressList } from "../heap/address-list";
import { interrupts, OPCODE_MASK } from "../heap/interrupts";
import { Own, Owned } from "../heap/references";
import { staticData } from "../heap/static-data";
import { Raised } from "../object/declarations";
import { raise } from "../object/errors";
import { PyDict } from "../types/dict/dict";
import { RecursionError } from "../types/exceptions/hierarchy";
import { PyException } from "../types/exceptions/structs";

/** What a thread or a generator is handling. A running generator's is linked in front of its caller's. */
@unmanaged
export class HandlerState {
  handled: PyException | null;
  outer: HandlerState | null;
}

@unmanaged
export class ThreadState {
  /** The innermost Python frame, or `rootFrame`. */
  frame: Frame;
  /** The exception that is being raised. */
  exception: Own<PyException | null>;
  handlerState: HandlerState;
  /** The thread's own HandlerState. */
  handled: Own<PyException | null>;
  noOuterState: usize;
  /** The frame that a PENDING stands for. */
  pendingFrame: Frame;
  /** Where the next Continuation joins its chain. */
  continuationLink: usize;
  /** How much further native code may recurse, if the engine's stack allows. See stack.ts. */
  nativeHeadroom: i32;
  /** The stack is known to be enough until the headroom falls to this. */
  nativeFloor: i32;
  /** How many natives are waiting on the Wasm stack for Python. A run can pause only when there are none. */
  nativeRuns: i32;
  /** The frame that called the innermost of those. */
  underNative: Frame | null;
  /** Set when the frame that native code entered has ended with `result`. */
  hasResult: bool;
  /** The run is to pause, and the natives that were running Python on the spot are saving themselves. */
  isUnwinding: bool;
  isRunningFinalizers: bool;
  result: Owned;
  /** The `self` that a method lookup found, on its way to the second register of a pair. */
  methodSelf: Owned;
  /** The values of context variables. Null until one is set. */
  context: Own<PyContext | null>;
  /** An AddressList. */
  reprItems: usize;
  reprCount: i32;
  reprCapacity: i32;

  /** The containers whose repr is being made. */
  get activeReprs(): AddressList {
    return changetype<AddressList>(changetype<usize>(this) + offsetof<ThreadState>("reprItems"));
  }
}

@unmanaged
export class InterpreterState {
  recursionLimit: i32;
  /** The dicts of `builtins` and `sys`, and `sys.modules`. */
  builtins: Own<PyDict>;
  sys: Own<PyDict>;
  modules: Own<PyDict>;
  /** The original builtins that calls are specialised for. */
  length: Owned;
  isInstance: Owned;
  listAppend: Owned;
}

export const thread = staticData<ThreadState>();
export const interpreter = staticData<InterpreterState>();

/** Completes a zeroed state. Its own HandlerState has a fixed address while it runs, whichever thread it is. */
export function initializeThreadState(state: ThreadState): void {
  state.frame = rootFrame;
  state.handlerState = changetype<HandlerState>(changetype<usize>(thread) + offsetof<ThreadState>("handled"));
  state.nativeHeadroom = DEFAULT_NATIVE_HEADROOM;
}

export function initializeThread(): void {
  interpreter.recursionLimit = 1000;
  initializeThreadState(thread);
  initializeThreads();
  interrupts.mask = OPCODE_MASK;
}

export function raiseRecursionError(): Raised {
  return raise(RecursionError, "maximum recursion depth exceeded");
}
