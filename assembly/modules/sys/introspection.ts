// The part of `sys` that looks at frames and exceptions, and its hooks.

import { Frame, visibleFrame } from "../../eval/frame";
import { setTraceFunction, tracing, updateTracing } from "../../eval/tracing";
import { clearValueAt, Owned, retain, Value } from "../../heap/references";
import { callerOf, currentFrame } from "../../jit/frames";
import { sysModule } from "./module";
import { isCallable, startCallImported, startCallSpread } from "../../object/calls";
import { settle } from "../../object/continuation";
import { Deferred, Status } from "../../object/declarations";
import { handledException, raise } from "../../object/errors";
import { MISSING, None, orNone, typeName } from "../../object/value";
import { TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { asyncHooks } from "../../types/generators/asynchronous";
import { PyStr } from "../../types/str/string";
import { PyTuple, tupleOf } from "../../types/tuple/tuple";

function frameAtDepth(depth: i32): Frame | null {
  let frame = visibleFrame(currentFrame());
  for (; frame && depth > 0; depth--) frame = visibleFrame(callerOf(frame));
  return frame;
}

/** Return the frame that is `depth` calls out from the current one. */
@method(sysModule, "_getframe")
function getFrame(depth: i32 = 0): Value {
  const frame = frameAtDepth(depth);
  return frame ? frame.value : raise(ValueError, "call stack is not deep enough");
}

/** Return the name of the module of the frame that is `depth` calls out, or None. */
@method(sysModule, "_getframemodulename")
@keywords
function getFrameModuleName(depth: i32 = 0): Value {
  const frame = frameAtDepth(depth);
  return orNone(frame ? frame.callee.module : 0);
}

/** Return the exception that is being handled, or None. */
@method(sysModule)
function exception(): Value {
  return orNone(handledException());
}

/** Return the type, value and traceback of the exception that is being handled. */
@method(sysModule)
function excInfo(): PyTuple | null {
  const handled = handledException();
  return handled ? tupleOf(handled.type.value, handled.value, orNone(handled.traceback)) : tupleOf(None, None, None);
}

/** Print an exception and its traceback to `sys.stderr`. */
@method(sysModule, "excepthook", "__excepthook__")
function exceptHook(exctype: Value, value: Value, traceback: Value): Deferred {
  return startCallImported("_errors", "display_exception", value, traceback);
}

/** Print an exception that could not be raised, such as one in `__del__`. */
@method(sysModule, "unraisablehook", "__unraisablehook__")
function unraisableHook(unraisable: Value): Deferred {
  return startCallImported("_errors", "display_unraisable", unraisable);
}

/** Set the function that is told of each call, and that chooses a function to trace its lines. */
@method(sysModule)
function settrace(function_: Value): Status {
  return setTraceFunction(false, function_);
}

/** Return what `settrace` was given. */
@method(sysModule)
function gettrace(): Value {
  return orNone(tracing.tracer);
}

/** Set the function that is told of each call and return. */
@method(sysModule)
function setprofile(function_: Value): Status {
  return setTraceFunction(true, function_);
}

/** Return what `setprofile` was given. */
@method(sysModule)
function getprofile(): Value {
  return orNone(tracing.profiler);
}

/** Call a function with tracing on, from inside a trace function. */
@method(sysModule)
function callTracing(func: Value, args: PyTuple): Owned {
  const wasInCallback = tracing.isInCallback;
  tracing.isInCallback = false;
  updateTracing();
  const result = settle(startCallSpread(func, args, null));
  tracing.isInCallback = wasInCallback;
  updateTracing();
  return result;
}

function checkHook(hook: Value, name: PyStr): Status {
  if (orNone(hook) == None || isCallable(hook)) return true;
  return raise(TypeError, `callable ${name} expected, got ${typeName(hook)}`);
}

function setHook(field: usize, hook: Value): void {
  if (!hook) return;
  retain(hook);
  clearValueAt(field);
  store<Value>(field, hook == None ? 0 : hook);
}

/** Set the functions that are called when an async generator is first used, and when it is dropped unfinished. */
@method(sysModule)
@keywords
function setAsyncgenHooks(firstiter: Value = MISSING, finalizer: Value = MISSING): Status {
  if (!checkHook(finalizer, "finalizer") || !checkHook(firstiter, "firstiter")) return false;
  setHook(changetype<usize>(asyncHooks), firstiter);
  setHook(changetype<usize>(asyncHooks) + 8, finalizer);
  return true;
}

/** Return what `set_asyncgen_hooks` was given. */
@method(sysModule)
function getAsyncgenHooks(): Deferred {
  return startCallImported(
    "_frames",
    "asyncgen_hooks",
    orNone(asyncHooks.firstIteration),
    orNone(asyncHooks.finalizer),
  );
}

/** Set how many frames a new coroutine records in `cr_origin`. */
@method(sysModule)
@keywords
function setCoroutineOriginTrackingDepth(depth: i32): Status {
  if (depth < 0) return raise(ValueError, "depth must be >= 0");
  asyncHooks.originDepth = depth;
  return true;
}

/** Return how many frames a new coroutine records in `cr_origin`. */
@method(sysModule)
function getCoroutineOriginTrackingDepth(): i32 {
  return asyncHooks.originDepth;
}
