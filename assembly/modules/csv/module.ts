import { Own, Owned, retain, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { csvDialectType, CsvQuoting, PyCsvDialect } from "./dialect";
import { csvReaderType } from "./reader";
import { csvWriterType } from "./writer";
import { startCallVector } from "../../object/calls";
import { settle } from "../../object/continuation";
import { toIndex } from "../../object/conversions";
import { Deferred, defineModule, Status } from "../../object/declarations";
import { errorOccurred, raise } from "../../object/errors";
import { PyType } from "../../object/type";
import { ABSENT, cast, Keywords, MISSING, tagInt, typeOf, Vector } from "../../object/value";
import { dictDelete, dictGet, dictSet, newDict, PyDict } from "../../types/dict/dict";
import { newExceptionClass } from "../../types/exceptions/classes";
import { Exception, TypeError } from "../../types/exceptions/hierarchy";
import { intType, newInt } from "../../types/int/int";
import { startListOf } from "../../types/list/list";
import { addToModule, addTypeToModule, PyModule } from "../../types/module";
import { isStr, PyStr } from "../../types/str/string";

/** Reading and writing delimited text. The `csv` module publishes it. */
export const csvModule = defineModule("_csv");

@unmanaged
class CsvState {
  error: Own<PyType>;
  dialects: Own<PyDict>;
  fieldLimit: i64;
}

export const csvState = staticData<CsvState>();

@moduleSetup
function setUp(module: PyModule): Status {
  if (!csvState.error) {
    csvState.fieldLimit = 128 * 1024;
    if (!csvState.dialects) csvState.dialects = changetype<PyDict>(newDict());
    if (csvState.dialects) csvState.error = changetype<PyType>(newExceptionClass("_csv", "Error", Exception));
    if (!csvState.error) return false;
  }
  return (
    addTypeToModule(module, csvState.error) &&
    addTypeToModule(module, csvDialectType) &&
    addToModule(module, "Reader", csvReaderType.value) &&
    addToModule(module, "Writer", csvWriterType.value) &&
    addToModule(module, "_dialects", retain(csvState.dialects.value)) &&
    addToModule(module, "QUOTE_MINIMAL", tagInt(CsvQuoting.Minimal)) &&
    addToModule(module, "QUOTE_ALL", tagInt(CsvQuoting.All)) &&
    addToModule(module, "QUOTE_NONNUMERIC", tagInt(CsvQuoting.NonNumeric)) &&
    addToModule(module, "QUOTE_NONE", tagInt(CsvQuoting.Never)) &&
    addToModule(module, "QUOTE_STRINGS", tagInt(CsvQuoting.Strings)) &&
    addToModule(module, "QUOTE_NOTNULL", tagInt(CsvQuoting.NotNull))
  );
}

/** The dialect that the arguments after a function's first describe. */
export function csvDialectFrom(name: PyStr, args: Vector, count: i32, keywords: Keywords): PyCsvDialect | null {
  if (count < 1) return raise(TypeError, `${name} expected at least 1 argument, got 0`);
  if (count > 2) return raise(TypeError, `${name} expected at most 2 arguments, got ${count}`);
  return cast<PyCsvDialect | null>(settle(startCallVector(csvDialectType.value, 0, args.skip(1), count - 1, keywords)));
}

/** Give a name to a dialect, with any changes that the keywords make. */
@method
@signature("name, /, dialect='excel', **fmtparams")
function registerDialect(args: Vector, count: i32, keywords: Keywords): Status {
  if (count && !isStr(args[0])) return raise(TypeError, "dialect name must be a string");
  using dialect = csvDialectFrom("register_dialect", args, count, keywords);
  if (!dialect) return false;
  return dictSet(csvState.dialects, args[0], dialect.value);
}

/** Forget the dialect that has this name. */
@method
@keywords
function unregisterDialect(name: Value): Status {
  const isDeleted = dictDelete(csvState.dialects, name);
  if (!isDeleted) return raise(csvState.error, "unknown dialect");
  return isDeleted > 0;
}

/** Return the dialect that has this name. */
@method("get_dialect")
@keywords
export function findCsvDialect(name: Value): Owned {
  const dialect = dictGet(csvState.dialects, name);
  return dialect == ABSENT ? raise(csvState.error, "unknown dialect") : retain(dialect);
}

/** Return the names of all dialects. */
@method
function listDialects(): Deferred {
  return startListOf(csvState.dialects.value);
}

/** Return the most characters that a field may have, and set a new limit if one is given. */
@method
@keywords
function fieldSizeLimit(newLimit: Value = MISSING): Owned {
  const old = csvState.fieldLimit;
  if (newLimit && typeOf(newLimit) != intType) return raise(TypeError, "limit must be an integer");
  const limit = newLimit ? toIndex(newLimit) : old;
  if (errorOccurred()) return 0;
  csvState.fieldLimit = limit;
  return newInt(old);
}
