import { startCode } from "../../eval/arguments";
import { PyCode } from "../../eval/code";
import { fuel } from "../../eval/fuel";
import { importing } from "../../eval/imports";
import { thread } from "../../eval/thread";
import { Owned, release, retain } from "../../heap/references";
import { unmarshal } from "../../marshal/reader";
import { compilation } from "../builtins/execution";
import { begin } from "../../object/continuation";
import { char, Deferred, defineModule, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { PyType, TypeFlag } from "../../object/type";
import { callHost } from "../../system/host";
import { PyBytes } from "../../types/bytes/bytes";
import { PyDict } from "../../types/dict/dict";
import { TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { PyModule } from "../../types/module";
import { PyStr, strType } from "../../types/str/string";
import { newStructSequence, newStructSequenceType, setStructField } from "../../types/struct-sequence";
import { PyTuple } from "../../types/tuple/tuple";

/** What the boot and the command need of the core. */
export const systemModule = defineModule("_system");

/** Read the compiler's report of warnings and errors. */
@method
function loadReport(report: PyBytes): Owned {
  return unmarshal(report.data, report.length, false, false);
}

/** Run a program's code as the outermost frame, so that the whole recursion limit is its own. */
@method
function runProgram(code: PyCode, globals: PyDict): Deferred {
  if (code.freeCount) return raise(TypeError, "a program cannot have free variables");
  const started = begin(startCode(code, globals, globals.value));
  if (started) thread.frame.depth = 1;
  return started;
}

/** Set what `compile` leaves out by default. */
@method
function setOptimization(level: i32): void {
  compilation.optimize = min(level, 2);
}

/** Send imports through `importlib._bootstrap` from now on. */
@method
function useImportlib(machinery: PyModule): void {
  release(importing.machinery);
  importing.machinery = retain(machinery.value);
}

/** Say whether Ctrl-C goes to `_signal`, or simply raises KeyboardInterrupt. */
@method
function useInterruptHandler(isUsed: bool): void {
  fuel.hasInterruptHandler = isUsed;
}

/** Return the versions of Python and of Krait. */
@method
function versions(): Owned {
  return callHost("versions");
}

/** Return the library's path, and the names of its top-level modules. */
@method
function library(): Owned {
  return callHost("library");
}

/** Make a kind of named tuple that Python cannot call. `count` of the fields are items, or all for -1. */
@method
function newRecordType(name: PyStr, fields: PyStr, count: i32): PyType | null {
  let spaces = 0;
  for (let index = 0; index < fields.length; index++) spaces += <i32>(fields.at(index) == char(" "));
  if (count < -1 || count > spaces || name.type != strType) return raise(ValueError, "bad record type");
  return newStructSequenceType(name, fields, count, null, false);
}

/** Make an instance of a type from `new_record_type`. */
@method
function newRecord(type: PyType, values: PyTuple): PyTuple | null {
  const names = changetype<PyTuple | null>(type.fieldNames);
  if (!names || names.length != values.length) return raise(TypeError, "the values do not fit the record type");
  const record = newStructSequence(type);
  for (let index = 0; record && index < values.length; index++)
    setStructField(record, index, retain(values.items[index]));
  return record;
}

/** Make messages name a class with its module, as they do a native one. */
@method
function setFullName(cls: PyType, name: PyStr): Status {
  if (cls.has(TypeFlag.Immutable)) return raise(TypeError, `cannot rename immutable type '${cls.fullName}'`);
  const old = cls.fullName;
  cls.fullName = retain(name);
  release(old);
  return true;
}
