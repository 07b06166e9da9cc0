// sys.stdin, sys.stdout and sys.stderr.

import { interpreter } from "../../eval/thread";
import { retain, Value } from "../../heap/references";
import { isStreamClosed } from "./base";
import { bufferedReaderType, bufferedWriterType, newBuffered, PyBuffered } from "./buffered";
import { adoptDescriptor } from "./file-open";
import { fileIoType, isFileTerminal, PyFileIo } from "./file";
import { flushOpenStreams } from "./layer";
import { DEFAULT_BUFFER_SIZE } from "./module";
import { OpenMode, wrapInText } from "./open";
import { callStream } from "./support";
import { PyTextWrapper, textWrapperType } from "./text";
import { systemModule } from "../system/module";
import { succeeded } from "../../object/attributes";
import { Status } from "../../object/declarations";
import { clearError, reportUnraisable, swallowError } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { setInstanceAttribute } from "../../object/shapes";
import { cast, hasType, None, valueOf } from "../../object/value";
import { dictGetString, dictSet } from "../../types/dict/dict";
import { Exception } from "../../types/exceptions/hierarchy";
import { PyStr } from "../../types/str/string";

const enum Standard {
  Input,
  Output,
  Error,
}

function makeStream(descriptor: Standard, name: PyStr, isUnbuffered: bool): PyTextWrapper | null {
  const isInput = descriptor == Standard.Input;
  using raw = newInstance<PyFileIo>(fileIoType);
  if (!raw || !setInstanceAttribute(raw.value, "name", name.value)) return null;
  adoptDescriptor(raw, descriptor, isInput ? OpenMode.Read : OpenMode.Write);
  const isDirect = isUnbuffered && !isInput;
  const type = isInput ? bufferedReaderType : bufferedWriterType;
  using buffer: Value = isDirect ? retain(raw.value) : valueOf(newBuffered(type, raw.value, DEFAULT_BUFFER_SIZE));
  if (!buffer) return null;
  const isError = descriptor == Standard.Error;
  const isByLine = !isUnbuffered && (isError || isFileTerminal(raw));
  const errors = isError ? "backslashreplace" : "strict";
  const text = wrapInText(buffer, isInput ? "r" : "w", "utf-8", errors, "\n", isByLine);
  if (!text) return null;
  text.writeThrough = isUnbuffered;
  if (isError && !isDirect) text.isEager = cast<PyBuffered>(buffer).isEager = true;
  return text;
}

function install(descriptor: Standard, name: PyStr, original: PyStr, fileName: PyStr, isUnbuffered: bool): Status {
  using stream = makeStream(descriptor, fileName, isUnbuffered);
  if (!stream) return false;
  return dictSet(interpreter.sys, name.value, stream.value) && dictSet(interpreter.sys, original.value, stream.value);
}

/** Set the standard streams in `sys`. */
@method(systemModule)
function createStandardStreams(isUnbuffered: bool = false): Status {
  return (
    install(Standard.Input, "stdin", "__stdin__", "<stdin>", isUnbuffered) &&
    install(Standard.Output, "stdout", "__stdout__", "<stdout>", isUnbuffered) &&
    install(Standard.Error, "stderr", "__stderr__", "<stderr>", isUnbuffered)
  );
}

/** Flushes one of the streams in `sys`, if it is there and open. */
function flushNamed(name: PyStr): Status {
  using stream: Value = retain(dictGetString(interpreter.sys, name));
  if (!stream || stream == None || isStreamClosed(stream) > 0) return true;
  clearError();
  return succeeded(callStream(stream, "flush"));
}

/** Show what has been printed, before a wait or after a limit. What cannot be written stays held, and fails later. */
@method(systemModule, "flush_held_output")
export function flushBeforeInput(): void {
  const stream = dictGetString(interpreter.sys, "__stdout__");
  if (stream && hasType(stream, textWrapperType) && !flushNamed("__stdout__")) swallowError(Exception);
}

/** Flush every open stream, for the exit. Return False if standard output failed, which has been reported. */
@method(systemModule)
function flushStandardStreams(): bool {
  const isFlushed = flushNamed("stdout");
  if (!isFlushed) reportUnraisable("Exception ignored while flushing sys.stdout", None);
  if (!flushNamed("stderr")) clearError();
  flushOpenStreams();
  return isFlushed;
}
