// A frame's variables by name.

import { CodeFlag, LocalKind } from "../../eval/code";
import { extrasOf, Frame, rootFrame } from "../../eval/frame";
import { thread } from "../../eval/thread";
import { Owned, release, retain, Value } from "../../heap/references";
import { currentFrame, upToDate } from "../../jit/frames";
import { succeeded } from "../../object/attributes";
import { startCallImported } from "../../object/calls";
import { settle } from "../../object/continuation";
import { builtinsModule, runtimeModule } from "../../object/core-modules";
import { Deferred, Truth } from "../../object/declarations";
import { raise } from "../../object/errors";
import { hasType, valueOf } from "../../object/value";
import { dictSet, newDict, PyDict } from "../dict/dict";
import { startDictUpdate } from "../dict/update";
import { SystemError } from "../exceptions/hierarchy";
import { cellType, PyCell } from "../functions/callables";
import { listAppend, newList } from "../list/list";
import { equalStrings, PyStr } from "../str/string";

/** Where a local's value is kept: in its register, or in the cell there. */
function placeOf(frame: Frame, index: i32): usize {
  const value = upToDate(frame).registers[index];
  const isShared = (frame.code.localKinds.at(index) & (LocalKind.Cell | LocalKind.Free)) != 0;
  if (isShared && hasType(value, cellType)) return <usize>value + offsetof<PyCell>("contents");
  return frame.registers.skip(index).address;
}

function isHidden(frame: Frame, index: i32): bool {
  return (frame.code.localKinds.at(index) & LocalKind.Hidden) != 0;
}

function isInComprehension(frame: Frame): bool {
  for (let index = 0; index < frame.code.localCount; index++) {
    if (isHidden(frame, index) && load<Value>(placeOf(frame, index))) return true;
  }
  return false;
}

/** Whether `f_locals` is a view of registers, and not the frame's namespace. */
function keepsLocalsInRegisters(frame: Frame): bool {
  return !frame.namespace || frame.code.has(CodeFlag.Optimized) || isInComprehension(frame);
}

/** A new dict of the frame's variables. A comprehension's come later, and hide others of the same name. */
function snapshotLocals(frame: Frame): PyDict | null {
  const isFunction = frame.code.has(CodeFlag.Optimized);
  using locals = newDict();
  if (!locals) return null;
  if (!isFunction && frame.namespace && !succeeded(settle(startDictUpdate(locals, frame.namespace)))) return null;
  for (let pass = <i32>!isFunction; pass < 2; pass++) {
    for (let index = 0; index < frame.code.localCount; index++) {
      const value = load<Value>(placeOf(frame, index));
      if (!value || <i32>isHidden(frame, index) != pass) continue;
      if (!dictSet(locals, frame.code.localName(index).value, value)) return null;
    }
  }
  const extras = frame.extras;
  if (extras && extras.extraLocals && !succeeded(settle(startDictUpdate(locals, valueOf(extras.extraLocals)))))
    return null;
  return locals;
}

/** What `locals()` gives in a frame. */
export function localsOfFrame(frame: Frame): Owned {
  return keepsLocalsInRegisters(frame) ? valueOf(snapshotLocals(frame)) : retain(frame.namespace);
}

@getter("f_locals")
function getLocals(self: Frame): Deferred {
  if (!keepsLocalsInRegisters(self)) return retain(self.namespace);
  return startCallImported("_frames", "FrameLocalsProxy", self.value);
}

/** Return a new dict of a frame's variables. */
@method(runtimeModule)
function frameLocals(frame: Frame): PyDict | null {
  return snapshotLocals(frame);
}

/** Return the dict of a frame's variables that are not its code's. */
@method(runtimeModule)
function extraLocals(frame: Frame): Value {
  const extras = extrasOf(frame);
  if (extras && !extras.extraLocals) extras.extraLocals = newDict();
  return extras ? valueOf(extras.extraLocals) : 0;
}

/** Set one of a frame's variables. Return False if its code has none of that name. */
@method(runtimeModule)
function setLocal(frame: Frame, name: PyStr, value: Value): Truth {
  let found = -1;
  for (let index = 0; index < frame.code.localCount; index++) {
    if (!equalStrings(frame.code.localName(index), name)) continue;
    if (isHidden(frame, index) ? load<Value>(placeOf(frame, index)) != 0 : found < 0) found = index;
  }
  if (found < 0) return 0;
  const extras = extrasOf(frame);
  if (!extras) return -1;
  if (!extras.overwritten) extras.overwritten = newList();
  const place = placeOf(frame, found);
  const old = load<Value>(place);
  if (!extras.overwritten || (old && !listAppend(extras.overwritten!, old))) return -1;
  store<Value>(place, retain(value));
  release(old);
  return 1;
}

/** The frame that called the native that is running. */
function callingFrame(): Frame | null {
  if (thread.frame == rootFrame) return raise(SystemError, "there is no current frame");
  return currentFrame();
}

/** Return the current scope's variables: in a function, as a new dict. */
@method(builtinsModule)
function locals(): Owned {
  const frame = callingFrame();
  return frame ? localsOfFrame(frame) : 0;
}

/** Return the current module's variables. */
@method(builtinsModule)
function globals(): Value {
  const frame = callingFrame();
  return frame ? frame.globals.value : 0;
}
