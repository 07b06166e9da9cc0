// The functions of `sys`. host/python/_boot.py adds most of its data.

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

/** Return how deep calls may nest. */
@method
function getrecursionlimit(): i32 {
  return interpreter.recursionLimit;
}

/** Set how deep calls may nest. */
@method
function setrecursionlimit(limit: i32): Status {
  if (limit < 1) return raise(ValueError, "recursion limit must be greater or equal than 1");
  const depth = thread.frame.depth;
  if (depth >= limit) {
    return raise(
      RecursionError,
      `cannot set the recursion limit to ${limit} at the recursion depth ${depth}: the limit is too low`,
    );
  }
  interpreter.recursionLimit = limit;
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
    return raise(ValueError, `maxdigits must be 0 or larger than ${MAX_STR_DIGITS_THRESHOLD}`);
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

@moduleSetup
function setUp(module: PyModule): Status {
  return addToModule(module, "modules", retain(interpreter.modules.value));
}
