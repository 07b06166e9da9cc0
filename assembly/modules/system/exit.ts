// What happens when the program ends.

import { fuel } from "../../eval/fuel";
import { chargeSteps, STEPS_PER_WALK } from "../../eval/limits";
import { startQueuedFinalizers } from "../../eval/run";
import { Contents } from "../../heap/blocks";
import { hasFinalizerToRun, isFinalized, queueFinalizer } from "../../heap/finalizers";
import { isPointer, LayoutFlag, layoutOf, Own, release, retain, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { forEachObject } from "../../heap/walk";
import { systemModule } from "./module";
import { succeeded } from "../../object/attributes";
import { isCallable, keywordsToDict, startCallSpread } from "../../object/calls";
import { wait } from "../../object/continuation";
import { Deferred, defineModule, showRepr, Status } from "../../object/declarations";
import { raise, reportUnraisable, restoreError, takeError } from "../../object/errors";
import { equals } from "../../object/operators";
import { cast, Keywords, None, valueOf, Vector } from "../../object/value";
import { PyDict } from "../../types/dict/dict";
import { TypeError } from "../../types/exceptions/hierarchy";
import { listAppend, listAppendOwned, newList, PyList } from "../../types/list/list";
import { PyTuple, tupleFrom, tupleOf } from "../../types/tuple/tuple";

/** Functions to call when the program ends, the latest first. */
export const atexitModule = defineModule("atexit");

@unmanaged
class Ending {
  /** Each is a function, its positional arguments and its keywords. */
  callbacks: Own<PyList | null>;
  isFinalizing: bool;
  /** During a walk of the heap. */
  found: PyList | null;
  count: i32;
}

export const ending = staticData<Ending>();

/** Have a function called at exit with these arguments, and return the function. */
@method(atexitModule)
@signature("func, /, *args, **kwargs")
function register(args: Vector, count: i32, keywords: Keywords): Value {
  if (!count) return raise(TypeError, "register() takes at least 1 argument (0 given)");
  if (!isCallable(args[0])) return raise(TypeError, "the first argument must be callable");
  if (!ending.callbacks) ending.callbacks = newList();
  using positional = tupleFrom(args.skip(1), count - 1);
  using named = keywordsToDict(keywords, args.skip(count));
  if (!ending.callbacks || !positional || !named) return 0;
  return listAppendOwned(ending.callbacks!, valueOf(tupleOf(args[0], positional.value, named.value))) ? args[0] : 0;
}

/** Cancel every call of a function at exit. */
@method(atexitModule)
function unregister(func: Value): Status {
  using callbacks = retain(ending.callbacks);
  for (let index = 0; callbacks && index < callbacks.length; index++) {
    using callback: Value = retain(callbacks.items[index]);
    const same = callback == None ? 0 : equals(cast<PyTuple>(callback).items[0], func);
    if (same < 0) return false;
    // The comparison may have cancelled it already.
    if (!same || callbacks.items[index] != callback) continue;
    callbacks.items[index] = None;
    release(callback);
  }
  return true;
}

/** Cancel all the calls. */
@method(atexitModule, "_clear")
function clearCallbacks(): void {
  using callbacks = ending.callbacks;
  ending.callbacks = null;
}

/** Return how many calls are due. */
@method(atexitModule, "_ncallbacks")
function countCallbacks(): i32 {
  const callbacks = ending.callbacks;
  let count = 0;
  for (let index = 0; callbacks && index < callbacks.length; index++) count += <i32>(callbacks.items[index] != None);
  return count;
}

/** Make the calls now. */
@method(atexitModule, "_run_exitfuncs")
function runCallbacks(): Deferred {
  using callbacks: PyList | null = retain(ending.callbacks);
  if (!callbacks) return None;
  for (let index: i32 = callbacks.length - 1; index >= 0; index--) {
    using callback: Value = retain(callbacks.items[index]);
    if (callback == None) continue;
    const parts: Vector = cast<PyTuple>(callback).items;
    const result = wait(startCallSpread(parts[0], cast<PyTuple>(parts[1]), cast<PyDict>(parts[2])));
    if (succeeded(result)) continue;
    if (fuel.isTerminating) return 0;
    const error = takeError();
    const message = `Exception ignored in atexit callback ${showRepr(parts[0])}`;
    restoreError(error);
    reportUnraisable(message, None);
  }
  clearCallbacks();
  return None;
}

function noteFinalizable(address: usize): void {
  const layout = layoutOf(address);
  if (!(layout.flags & LayoutFlag.Finalizer) || isFinalized(address)) return;
  if (layout.needsFinalizing && !call_indirect<bool>(layout.needsFinalizing, address)) return;
  const found = ending.found;
  if (found) listAppend(found, <Value>address);
  else ending.count++;
}

/** Return the objects that have a finaliser still to run. From now on `sys.is_finalizing()` is true. */
@method(systemModule)
function beginFinalizing(): PyList | null {
  chargeSteps(STEPS_PER_WALK);
  ending.isFinalizing = true;
  // A walk must not allocate, so the first one only counts.
  ending.count = 0;
  forEachObject(Contents.Container, noteFinalizable);
  const found = newList(ending.count);
  ending.found = found;
  if (found && ending.count) forEachObject(Contents.Container, noteFinalizable);
  ending.found = null;
  return found;
}

/** Run an object's finaliser now, unless it has run already. */
@method(systemModule)
function finalize(object: Value): Deferred {
  if (isPointer(object) && hasFinalizerToRun(<usize>object)) queueFinalizer(<usize>object);
  return startQueuedFinalizers();
}
