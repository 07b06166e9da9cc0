// The functions of `sys`. host/python/_boot.py adds most of its data.

import { beginTurn } from "../../eval/fuel";
import { chargeSteps, setWantedDepth, STEPS_PER_WALK } from "../../eval/limits";
import { interpreter, thread } from "../../eval/thread";
import { DEFAULT_STEPS_PER_TURN, threads } from "../../eval/threads";
import { Contents, heap } from "../../heap/blocks";
import { IMMORTAL_COUNT, isPointer, retain, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { forEachObject } from "../../heap/walk";
import { materializeAll } from "../../jit/frames";
import { ending } from "../system/exit";
import { startCallImported, startCallSpread, startCallVector, startImportAttribute } from "../../object/calls";
import { settle, wait } from "../../object/continuation";
import { Deferred, defineModule, Raised, Status } from "../../object/declarations";
import { raise, raiseException, raiseWith } from "../../object/errors";
import { clearLookupCache, invalidateType } from "../../object/lookup";
import { PyType, TypeFlag } from "../../object/type";
import { cast, Keywords, MISSING, None, PyObject, Vector } from "../../object/value";
import { dictDelete } from "../../types/dict/dict";
import { RecursionError, SystemExit, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { PyException } from "../../types/exceptions/structs";
import { MAX_STR_DIGITS_THRESHOLD, maxStrDigits, setMaxStrDigits } from "../../types/int/text";
import { addToModule, PyModule } from "../../types/module";
import { internOwned } from "../../types/str/intern";
import { PyStr, strType } from "../../types/str/string";
import { isTuple, PyTuple, tupleFrom } from "../../types/tuple/tuple";

/** The interpreter's own state and settings. */
export const sysModule = defineModule("sys");

/** Leave Python by raising SystemExit. */
@method
function exit(status: Value = None): Raised {
  if (!isTuple(status)) return raiseWith(SystemExit, status == None ? 0 : status);
  return raiseException(
    cast<PyException | null>(settle(startCallSpread(SystemExit.value, cast<PyTuple>(status), null))),
  );
}

/** Return the one shared copy of a string, which is quicker to look up. */
@method
function intern(string: PyStr): PyStr | null {
  if (string.type != strType) return raise(TypeError, `can't intern subclass of string`);
  return internOwned(retain(string));
}

/** Return whether a string is the shared copy. */
@method("_is_interned")
function isInterned(string: PyStr): bool {
  return string.isInterned;
}

/** Return False: no other process can attach a debugger. */
@method
function isRemoteDebugEnabled(): bool {
  return false;
}

/** Return how deep calls may nest. */
@method
function getrecursionlimit(): i32 {
  return interpreter.recursionLimit;
}

/** Set how deep calls may nest. */
@method
function setrecursionlimit(limit: i32): Status {
  if (limit < 1) return raise(ValueError, "recursion limit must be greater or equal than 1");
  // Compiled code has checked the old limit for the calls that it has inlined.
  materializeAll();
  const depth = thread.frame.depth;
  if (depth >= limit) {
    return raise(
      RecursionError,
      `cannot set the recursion limit to ${limit} at the recursion depth ${depth}: the limit is too low`,
    );
  }
  setWantedDepth(limit);
  return true;
}

function isImmortal(object: Value): bool {
  return !isPointer(object) || <usize>object < heap.start;
}

/** Return how many references there are to an object. Numbers and built-in constants have a fixed, huge count. */
@method
function getrefcount(object: Value): u32 {
  return isImmortal(object) ? IMMORTAL_COUNT * 3 : cast<PyObject>(object).refcount;
}

/** Return whether an object is never freed. */
@method("_is_immortal")
function checkImmortal(object: Value): bool {
  return isImmortal(object);
}

/** Return the most digits that an int may have as decimal text, or 0 for no limit. */
@method
function getIntMaxStrDigits(): i32 {
  return maxStrDigits();
}

/** Set the most digits that an int may have as decimal text. 0 lifts the limit. */
@method
@keywords
function setIntMaxStrDigits(maxdigits: i32): Status {
  if (maxdigits && maxdigits < MAX_STR_DIGITS_THRESHOLD) {
    return raise(ValueError, `maxdigits must be >= ${MAX_STR_DIGITS_THRESHOLD} or 0 for unlimited`);
  }
  setMaxStrDigits(maxdigits);
  return true;
}

/** Return the encoding that `str.encode` uses by default. */
@method
function getdefaultencoding(): Value {
  return "utf-8".value;
}

/** Return the encoding of file names. */
@method
function getfilesystemencoding(): Value {
  return "utf-8".value;
}

/** Return the error handler for file names. */
@method
function getfilesystemencodeerrors(): Value {
  return "surrogateescape".value;
}

/** Forget what has been looked up in classes. */
@method("_clear_internal_caches", "_clear_type_cache")
function clearInternalCaches(): void {
  clearLookupCache();
}

/** Return True: only one thread runs Python at a time. */
@method("_is_gil_enabled")
function isGilEnabled(): bool {
  return true;
}

/** Show a value at the interactive prompt, and keep it in `builtins._`. */
@method
function displayhook(object: Value): Deferred {
  return startCallImported("_sys", "display", object);
}

/** Call the function that PYTHONBREAKPOINT names, or else enter `pdb`. */
@method
function breakpointhook(args: Vector, count: i32, keywords: Keywords): Deferred {
  using enter = wait(startImportAttribute("_sys", "enter_debugger"));
  return enter ? startCallVector(enter, 0, args, count, keywords) : 0;
}

/** Return an object's size in bytes, without what it refers to. */
@method
@keywords
function getsizeof(object: Value, default_: Value = MISSING): Deferred {
  return startCallImported("_sys", "size_of", object, default_);
}

/** Pass an event to the audit hooks. The interpreter raises none of its own. */
@method
function audit(event: PyStr, args: Vector, count: i32): Deferred {
  using details: PyTuple | null = tupleFrom(args, count);
  return details ? startCallImported("_sys", "announce", event.value, details.value) : 0;
}

/** Add a function that `audit` calls. */
@method
@keywords
function addaudithook(hook: Value): Deferred {
  return startCallImported("_sys", "add_audit_hook", hook);
}

/** Return whether the program has ended, and its objects are being finalised. */
@method
function isFinalizing(): bool {
  return ending.isFinalizing;
}

@unmanaged
class Settings {
  switchInterval: f64;
  objectCount: i32;
}

const settings = staticData<Settings>();

/** Return the seconds that a thread is meant to run before another has a turn. */
@method
function getswitchinterval(): f64 {
  return settings.switchInterval;
}

/** Set the seconds that a thread is meant to run before another has a turn. */
@method
function setswitchinterval(interval: f64): Status {
  if (!(interval > 0)) return raise(ValueError, "switch interval must be strictly positive");
  settings.switchInterval = interval;
  threads.stepsPerTurn = <i32>max(min(ceil((interval / 0.005) * DEFAULT_STEPS_PER_TURN), 1e9), 10);
  beginTurn();
  return true;
}

function countObject(_address: usize): void {
  settings.objectCount++;
}

/** Return how many objects are in the heap. */
@method
function getallocatedblocks(): i32 {
  chargeSteps(STEPS_PER_WALK);
  settings.objectCount = 0;
  forEachObject(Contents.Leaf, countObject);
  forEachObject(Contents.Container, countObject);
  return settings.objectCount;
}

@moduleSetup
function setUp(module: PyModule): Status {
  settings.switchInterval = 0.005;
  return addToModule(module, "modules", retain(interpreter.modules.value));
}

/** Drop a class's `__dict__` and `__weakref__` descriptors, which would keep it alive in a copy of its namespace. */
@method("_clear_type_descriptors")
function clearTypeDescriptors(type: PyType): Status {
  if (type.has(TypeFlag.Immutable)) return raise(TypeError, "argument is immutable");
  invalidateType(type);
  return dictDelete(type.dict, "__dict__".value) >= 0 && dictDelete(type.dict, "__weakref__".value) >= 0;
}
