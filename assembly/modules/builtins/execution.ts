// The builtins that make and run code.

import { encodeUtf8 } from "../../codecs/utf8";
import { startCode } from "../../eval/arguments";
import { codeType, PyCode } from "../../eval/code";
import { Frame, visibleFrame } from "../../eval/frame";
import { startImportAtLevel } from "../../eval/imports";
import { interpreter } from "../../eval/thread";
import { Owned, retain, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { currentFrame } from "../../jit/frames";
import { succeeded } from "../../object/attributes";
import { startCallImported, startCallVector } from "../../object/calls";
import { wait } from "../../object/continuation";
import { builtinsModule } from "../../object/core-modules";
import { char, Deferred, Status, statusResult } from "../../object/declarations";
import { raise } from "../../object/errors";
import { Slot } from "../../object/slots";
import {
  boolValue,
  cast,
  hasType,
  Keywords,
  MISSING,
  None,
  tagInt,
  typeName,
  typeOf,
  Vector,
} from "../../object/value";
import { callHost } from "../../system/host";
import { decodePath, toSystemPath } from "../../system/paths";
import { acquireBytes, isBytesLike } from "../../types/bytes/buffer";
import { bytesFrom, PyBytes } from "../../types/bytes/bytes";
import { dictGetString, dictSet, isDict, PyDict } from "../../types/dict/dict";
import { RuntimeError, SystemError, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { localsOfFrame } from "../../types/frame/locals";
import { builtinsFor, cellType } from "../../types/functions/callables";
import { maxStrDigits } from "../../types/int/text";
import { itemsOf } from "../../types/list/list";
import { equalStrings, exactString, isStr, PyStr } from "../../types/str/string";
import { isTuple, PyTuple, tupleOf, tupleType } from "../../types/tuple/tuple";

/** The `from __future__` flags that code passes on to what it compiles. */
const FUTURE_FLAGS = 0x1fe0000;
const OBSOLETE_NESTED_FLAG = 0x10;
const ONLY_AST = 0x400;
/** Every PyCF_ flag of the `ast` and `codeop` modules. */
const COMPILER_FLAGS = 0xf600;

@unmanaged
class Compilation {
  /** What `-O` asked for. */
  optimize: i32;
}

export const compilation = staticData<Compilation>();

function inheritedFutureFlags(): i32 {
  const frame = visibleFrame(currentFrame());
  return frame ? frame.code.flags & FUTURE_FLAGS : 0;
}

export function sourceBytes(source: Value, caller: PyStr): PyBytes | null {
  if (isStr(source)) return encodeUtf8(cast<PyStr>(source));
  if (!isBytesLike(source)) {
    return raise(
      TypeError,
      `${caller}() arg 1 must be a string, bytes or ${caller == "compile" ? "AST" : "code"} object`,
    );
  }
  using view = acquireBytes(source);
  return view ? bytesFrom(view.data, view.length) : null;
}

export function toFilename(value: Value): PyStr | null {
  using path: PyBytes | null = toSystemPath(value);
  return path ? decodePath(path) : null;
}

function compilerOptions(filename: PyStr, mode: PyStr, flags: i32, optimize: i32, featureVersion: i32): PyTuple | null {
  return tupleOf(filename.value, mode.value, tagInt(flags), tagInt(optimize), tagInt(featureVersion));
}

/** The source is bytes, or else a flattened tree. */
export function startCompile(
  source: Value,
  isDecoded: bool,
  filename: PyStr,
  mode: PyStr,
  flags: i32,
  optimize: i32,
  featureVersion: i32 = -1,
): Deferred {
  using options: PyTuple | null = compilerOptions(filename, mode, flags, optimize, featureVersion);
  if (!options) return 0;
  using reply: Owned = callHost("compile", source, boolValue(isDecoded), options.value, tagInt(maxStrDigits()));
  if (!reply || hasType(reply, codeType)) return reply;
  // A tree's second part is its values, where that of a result with a report is bytes.
  if (reply != None && isTuple(itemsOf(reply)[1])) return reply;
  if (reply != None) return startCallImported("_compiling", "finish", reply, filename.value);
  using decoded = wait(startCallImported("_compiling", "decode", source, filename.value));
  using encoded: PyBytes | null = decoded ? sourceBytes(decoded, "compile") : null;
  return encoded ? startCompile(encoded.value, true, filename, mode, flags, optimize, featureVersion) : 0;
}

function checkMode(mode: PyStr, wantsTree: bool): Status {
  if (equalStrings(mode, "exec") || equalStrings(mode, "eval") || equalStrings(mode, "single")) return true;
  if (!equalStrings(mode, "func_type")) {
    const last = wantsTree ? ", 'single' or 'func_type'" : " or 'single'";
    return raise(ValueError, `compile() mode must be 'exec', 'eval'${last}`);
  }
  if (!wantsTree) return raise(ValueError, "compile() mode 'func_type' requires flag PyCF_ONLY_AST");
  return true;
}

/** Compile source to a code object, for `exec` or `eval`. The mode is 'exec', 'eval' or 'single'. */
@method(builtinsModule)
@keywords
@keywordOnly("_featureVersion")
function compile(
  source: Value,
  filename: Value,
  mode: PyStr,
  flags: i32 = 0,
  dontInherit: bool = false,
  optimize: i32 = -1,
  _featureVersion: i32 = -1,
): Deferred {
  using name: PyStr | null = toFilename(filename);
  using exactMode: PyStr | null = name ? exactString(mode) : null;
  if (!name || !exactMode) return 0;
  if (flags & ~(FUTURE_FLAGS | OBSOLETE_NESTED_FLAG | COMPILER_FLAGS)) {
    return raise(ValueError, "compile(): unrecognised flags");
  }
  if (optimize < -1 || optimize > 2) return raise(ValueError, "compile(): invalid optimize value");
  if (!checkMode(mode, (flags & ONLY_AST) != 0)) return 0;
  if (!dontInherit) flags |= inheritedFutureFlags();
  if (optimize < 0) optimize = compilation.optimize;
  if (flags & ONLY_AST || !(isStr(source) || isBytesLike(source))) {
    using options = compilerOptions(name, exactMode, flags, optimize, flags & ONLY_AST ? _featureVersion : -1);
    return options ? startCallImported("_syntax_trees", "compile", source, options.value) : 0;
  }
  using bytes: PyBytes | null = sourceBytes(source, "compile");
  return bytes ? startCompile(bytes.value, isStr(source), name, exactMode, flags, optimize) : 0;
}

function startCodeOf(source: Value, mode: PyStr): Deferred {
  if (hasType(source, codeType)) return retain(source);
  using whole: PyBytes | null = sourceBytes(source, mode);
  if (!whole) return 0;
  let start: i32 = 0;
  while (mode == "eval" && start < whole.length && (whole.at(start) == char(" ") || whole.at(start) == char("\t")))
    start++;
  using text: PyBytes | null = start ? bytesFrom(whole.data + start, whole.length - start) : retain(whole!);
  if (!text) return 0;
  return startCompile(text.value, isStr(source), "<string>", mode, inheritedFutureFlags(), compilation.optimize);
}

function startInScope(source: Value, mode: PyStr, globals: Value, locals: Value, closure: PyTuple | null): Deferred {
  const frame: Frame | null = visibleFrame(currentFrame());
  if (globals == None && !frame) return raise(SystemError, "globals and locals cannot be NULL");
  using scope: PyDict = retain(globals == None ? frame!.globals : cast<PyDict>(globals));
  using namespace: Owned = locals != None ? retain(locals) : globals != None ? retain(globals) : localsOfFrame(frame!);
  if (!namespace) return 0;
  if (!dictGetString(scope, "__builtins__") && !dictSet(scope, "__builtins__".value, builtinsFor(scope))) return 0;
  using code = wait(startCodeOf(source, mode));
  if (!code) return 0;
  if (!hasType(code, codeType)) return raise(SystemError, "the compiler gave no code object");
  return startCode(cast<PyCode>(code), scope, namespace, closure);
}

function hasItems(value: Value): bool {
  return typeOf(value).slot(Slot.GetItem) != 0;
}

/** Return the value of an expression, given as source or as a code object. */
@method(builtinsModule, "eval")
@keywords("globals")
function evaluate(source: Value, globals: Value = None, locals: Value = None): Deferred {
  if (locals != None && !hasItems(locals)) return raise(TypeError, "locals must be a mapping");
  if (globals != None && !isDict(globals)) {
    const advice = "globals must be a real dict; try eval(expr, {}, mapping)";
    return raise(TypeError, hasItems(globals) ? advice : "globals must be a dict");
  }
  if (hasType(source, codeType) && cast<PyCode>(source).freeCount) {
    return raise(TypeError, "code object passed to eval() may not contain free variables");
  }
  return startInScope(source, "eval", globals, locals, null);
}

function checkClosure(source: Value, closure: Value): Status {
  const isCode = hasType(source, codeType);
  const count = isCode ? cast<PyCode>(source).freeCount : 0;
  if (!count) {
    if (closure == None) return true;
    const reason = isCode
      ? "cannot use a closure with this code object"
      : "closure can only be used when source is a code object";
    return raise(TypeError, reason);
  }
  let fits = hasType(closure, tupleType) && cast<PyTuple>(closure).length == count;
  for (let index = 0; fits && index < count; index++) fits = hasType(cast<PyTuple>(closure).items[index], cellType);
  if (!fits) return raise(TypeError, `code object requires a closure of exactly length ${count}`);
  return true;
}

/** Run statements, given as source or as a code object. */
@method(builtinsModule)
@keywords("globals")
@keywordOnly("closure")
function exec(source: Value, globals: Value = None, locals: Value = None, closure: Value = None): Deferred {
  if (globals != None && !isDict(globals)) {
    return raise(TypeError, `exec() globals must be a dict, not ${typeName(globals)}`);
  }
  if (locals != None && !hasItems(locals)) {
    return raise(TypeError, `locals must be a mapping or None, not ${typeName(locals)}`);
  }
  if (!checkClosure(source, closure)) return 0;
  const result = wait(startInScope(source, "exec", globals, locals, closure == None ? null : cast<PyTuple>(closure)));
  return statusResult(succeeded(result));
}

/** Import a module, as the import statement does. `importlib.import_module` is easier to use. */
@method(builtinsModule, "__import__")
@keywords
@signature("name, globals=None, locals=None, fromlist=(), level=0")
function importBuiltin(
  name: Value,
  globals: Value = MISSING,
  locals: Value = None,
  fromlist: Value = None,
  level: i32 = 0,
): Deferred {
  if (!isStr(name)) return raise(TypeError, "module name must be a string");
  return startImportAtLevel(cast<PyStr>(name), globals, fromlist, level);
}

/** Call `sys.breakpointhook`, which enters the debugger unless it has been replaced. */
@method(builtinsModule)
@signature("*args, **kws")
function breakpoint(args: Vector, count: i32, keywords: Keywords): Deferred {
  using hook: Value = retain(dictGetString(interpreter.sys, "breakpointhook"));
  if (!hook) return raise(RuntimeError, "lost sys.breakpointhook");
  return startCallVector(hook, 0, args, count, keywords);
}
