import { Value } from "../heap/references";
import { startCallSpread, startImportAttribute } from "../object/calls";
import { wait } from "../object/continuation";
import { Deferred, defineModule } from "../object/declarations";
import { raise } from "../object/errors";
import { Ellipsis, MISSING, None, tagInt, typeName, valueOf } from "../object/value";
import { TypeError } from "../types/exceptions/hierarchy";
import { PyStr } from "../types/str/string";
import { emptyTuple, isTuple, PyTuple, tupleOf } from "../types/tuple/tuple";

/** The filters that decide what becomes of a warning. */
export const warningsModule = defineModule("_warnings");

/** Calls a function of host/python/_warning_filters.py. */
function startPart(name: PyStr, values: PyTuple): Deferred {
  using part = wait(startImportAttribute("_warning_filters", name));
  return part ? startCallSpread(part, values, null) : 0;
}

/** Issue a warning, blaming the code that is `stacklevel` calls out. The filters may ignore it or raise it. */
@method("warn")
@keywords
@keywordOnly("skipFilePrefixes")
@signature("message, category=None, stacklevel=1, source=None, *, skip_file_prefixes=()")
function issue(
  message: Value,
  category: Value = None,
  stacklevel: i32 = 1,
  source: Value = None,
  skipFilePrefixes: Value = MISSING,
): Deferred {
  const skipped: Value = skipFilePrefixes ? skipFilePrefixes : emptyTuple.value;
  if (!isTuple(skipped))
    return raise(TypeError, `warn() argument 'skip_file_prefixes' must be tuple, not ${typeName(skipped)}`);
  using values: PyTuple | null = tupleOf(message, category, tagInt(stacklevel), source, skipped);
  return values ? startPart("_warn", values!) : 0;
}

/** Issue a warning, blaming a given line. */
@method
@keywords
function warnExplicit(
  message: Value,
  category: Value,
  filename: PyStr,
  lineno: i32,
  module: Value = MISSING,
  registry: Value = None,
  moduleGlobals: Value = None,
  source: Value = None,
): Deferred {
  using place: PyTuple | null = tupleOf(filename.value, tagInt(lineno), module ? module : Ellipsis, registry);
  using values: PyTuple | null = place ? tupleOf(message, category, valueOf(place), moduleGlobals, source) : null;
  return values ? startPart("_warn_explicit", values!) : 0;
}
