// The builtins that use the standard streams.

import { interpreter } from "../../eval/thread";
import { Owned, retain, Value } from "../../heap/references";
import { startWriteTo } from "../io/base";
import { startCallStream } from "../io/support";
import { succeeded } from "../../object/attributes";
import { wait } from "../../object/continuation";
import { builtinsModule } from "../../object/core-modules";
import { char, Deferred, Status, statusResult } from "../../object/declarations";
import { raise, swallowError } from "../../object/errors";
import { startStr } from "../../object/protocols";
import { cast, hasType, MISSING, None, typeName, valueOf, Vector } from "../../object/value";
import { bytesFrom, isBytes, PyBytes } from "../../types/bytes/bytes";
import { dictGetString } from "../../types/dict/dict";
import { EOFError, Exception, RuntimeError, TypeError } from "../../types/exceptions/hierarchy";
import { isStr, PyStr, strType, substring } from "../../types/str/string";

/** One of the streams in `sys`. */
function standardStream(name: PyStr): Owned {
  const stream = dictGetString(interpreter.sys, name);
  return stream ? retain(stream) : raise(RuntimeError, `lost sys.${name}`);
}

function startWriteValue(stream: Value, value: Value): Deferred {
  if (hasType(value, strType)) return startWriteTo(stream, value);
  using text = wait(startStr(value));
  return text ? startWriteTo(stream, text) : 0;
}

function checkSeparator(value: Value, name: PyStr): Status {
  if (value == None || isStr(value)) return true;
  return raise(TypeError, `${name} must be None or a string, not ${typeName(value)}`);
}

/** Write values to a stream, by default `sys.stdout`, with `sep` between them and `end` after them. */
@method(builtinsModule)
@signature("*args, sep=' ', end='\\n', file=None, flush=False")
function print(
  args: Vector,
  count: i32,
  sep: Value = None,
  end: Value = None,
  file: Value = None,
  flush: bool = false,
): Deferred {
  using stream: Value = file == None ? standardStream("stdout") : retain(file);
  if (!stream || stream == None) return stream;
  if (!checkSeparator(sep, "sep") || !checkSeparator(end, "end")) return 0;
  let result: Owned = None;
  for (let index = 0; index < count; index++) {
    if (index) {
      result = wait(startWriteValue(stream, sep == None ? " ".value : sep));
      if (!succeeded(result)) return 0;
    }
    result = wait(startWriteValue(stream, args[index]));
    if (!succeeded(result)) return 0;
  }
  result = wait(startWriteValue(stream, end == None ? "\n".value : end));
  if (!succeeded(result)) return 0;
  result = wait(flush ? startCallStream(stream, "flush") : None);
  return statusResult(succeeded(result));
}

function requiredStream(name: PyStr): Owned {
  const stream = standardStream(name);
  return stream == None ? raise(RuntimeError, `lost sys.${name}`) : stream;
}

/** A stream that cannot be flushed is no reason not to read. */
function startFlushQuietly(stream: Value): Deferred {
  const result = wait(startCallStream(stream, "flush"));
  return statusResult(succeeded(result) || swallowError(Exception));
}

/** Show a prompt, read a line from `sys.stdin`, and return it without its newline. */
@method(builtinsModule)
@signature("prompt='', /")
function input(prompt: Value = MISSING): Deferred {
  using source = requiredStream("stdin");
  using output: Value = source ? requiredStream("stdout") : 0;
  using errors: Value = output ? requiredStream("stderr") : 0;
  if (!errors) return 0;
  // The original streams need no flush here: one holds nothing back, and a read of the descriptor flushes the other.
  let result = wait(errors == dictGetString(interpreter.sys, "__stderr__") ? None : startFlushQuietly(errors));
  if (result && prompt) result = wait(startWriteValue(output, prompt));
  if (!succeeded(result)) return 0;
  const isOriginal: bool =
    output == dictGetString(interpreter.sys, "__stdout__") && source == dictGetString(interpreter.sys, "__stdin__");
  result = wait(isOriginal ? None : startFlushQuietly(output));
  if (!result) return 0;
  using line = wait(startCallStream(source, "readline"));
  if (!line) return 0;
  if (!isStr(line) && !isBytes(line)) return raise(TypeError, "object.readline() returned non-string");
  const length = isStr(line) ? cast<PyStr>(line).length : cast<PyBytes>(line).length;
  if (!length) return raise(EOFError, "EOF when reading a line");
  if (isBytes(line)) {
    const bytes = cast<PyBytes>(line);
    return valueOf(bytesFrom(bytes.data, length - <i32>(bytes.at(length - 1) == char("\n"))));
  }
  const text = cast<PyStr>(line);
  return valueOf(substring(text, 0, length - <i32>(text.at(length - 1) == char("\n"))));
}
