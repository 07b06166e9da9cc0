// Opening a file: choosing the layers that its mode calls for, and stacking them.

import { Owned, release, retain, Value } from "../../heap/references";
import { bufferedRandomType, bufferedReaderType, bufferedWriterType, newBuffered } from "./buffered";
import { openFile } from "./file-open";
import { fileIoType, isFileTerminal, PyFileIo } from "./file";
import { DEFAULT_BUFFER_SIZE, ioModule } from "./module";
import { callStream, finishCleanUp } from "./support";
import { initializeTextWrapper, PyTextWrapper, textWrapperType } from "./text";
import { hasIndex } from "../../object/conversions";
import { raise, takeError, warn } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { setInstanceAttribute } from "../../object/shapes";
import { None, valueOf } from "../../object/value";
import { fileStatus } from "../../system/files";
import { fileSystemPathOf } from "../../system/paths";
import { RuntimeWarning, ValueError } from "../../types/exceptions/hierarchy";
import { isFloat } from "../../types/float/float";
import { PyStr } from "../../types/str/string";

import { filetype } from "@assemblyscript/wasi-shim/assembly/bindings/wasi_snapshot_preview1";

/** The letters of a mode. Each one's bit is its position here. */
const MODE_LETTERS = "xrwa+tb";

export const enum OpenMode {
  Create = 1,
  Read = 2,
  Write = 4,
  Append = 8,
  Update = 16,
  Text = 32,
  Binary = 64,
  /** A mode has just one of these. */
  Purposes = 15,
}

/** The bit of a letter of a mode, or 0. */
export function openModeOf(letter: u32): i32 {
  for (let index = 0; index < MODE_LETTERS.length; index++) if (MODE_LETTERS.at(index) == letter) return 1 << index;
  return 0;
}

function parseMode(mode: PyStr): i32 {
  let flags = 0;
  for (let index = 0; index < mode.length; index++) {
    const flag = openModeOf(mode.at(index));
    if (!flag || flags & flag) return raise(ValueError, `invalid mode: '${mode}'`);
    flags |= flag;
  }
  if (flags & OpenMode.Text && flags & OpenMode.Binary) {
    return raise(ValueError, "can't have text and binary mode at once");
  }
  if (popcnt(flags & OpenMode.Purposes) > 1) {
    return raise(ValueError, "must have exactly one of create/read/write/append mode");
  }
  return flags;
}

/** A text stream over `buffer`, with a `mode` attribute. */
export function wrapInText(
  buffer: Value,
  mode: PyStr,
  encoding: PyStr | null,
  errors: PyStr | null,
  newline: PyStr | null,
  isByLine: bool,
): PyTextWrapper | null {
  using text = newInstance<PyTextWrapper>(textWrapperType);
  if (!text || !initializeTextWrapper(text, buffer, encoding, errors, newline, isByLine)) return null;
  if (!setInstanceAttribute(text.value, "mode", mode.value)) return null;
  return text;
}

function addBuffer(raw: PyFileIo, flags: i32, buffering: i32): Owned {
  if (!buffering)
    return flags & OpenMode.Binary ? retain(raw.value) : raise(ValueError, "can't have unbuffered text I/O");
  const oneWay = flags & OpenMode.Read ? bufferedReaderType : bufferedWriterType;
  const size = buffering > 1 ? buffering : DEFAULT_BUFFER_SIZE;
  return valueOf(newBuffered(flags & OpenMode.Update ? bufferedRandomType : oneWay, raw.value, size));
}

/** Open a file, given by its path or its descriptor, and return a stream. */
@method(ioModule)
@keywords
function open(
  file: Value,
  mode: PyStr = "r",
  buffering: i32 = -1,
  encoding: PyStr | null = null,
  errors: PyStr | null = null,
  newline: PyStr | null = null,
  closefd: bool = true,
  opener: Value = None,
): Owned {
  using target: Value = hasIndex(file) || isFloat(file) ? retain(file) : fileSystemPathOf(file);
  const flags = target ? parseMode(mode) : -1;
  if (flags < 0) return 0;
  const isBinary = (flags & OpenMode.Binary) != 0;
  if (isBinary && (encoding || errors || newline)) {
    const argument = encoding ? "an encoding" : errors ? "an errors" : "a newline";
    return raise(ValueError, `binary mode doesn't take ${argument} argument`);
  }
  const advice = "line buffering (buffering=1) isn't supported in binary mode, the default buffer size will be used";
  if (isBinary && buffering == 1 && !warn(RuntimeWarning, advice)) return 0;
  using raw = newInstance<PyFileIo>(fileIoType);
  if (!raw || !openFile(raw, target, flags, closefd, opener)) return 0;
  // Opening has just read the file's status.
  const mayBeTerminal = fileStatus.filetype != filetype.REGULAR_FILE;
  using buffer = addBuffer(raw, flags, buffering);
  if (buffer && isBinary) return buffer;
  const isByLine = buffering == 1 || (buffering < 0 && mayBeTerminal && isFileTerminal(raw));
  const text = buffer ? wrapInText(buffer, mode, encoding, errors, newline, isByLine) : null;
  if (text) return text.value;
  const error = takeError();
  release(callStream(raw.value, "close"));
  finishCleanUp(error);
  return 0;
}

/** Open a file whose contents will be run, for reading as bytes. */
@method(ioModule)
@keywords
function openCode(path: PyStr): Owned {
  return open(path.value, "rb");
}

/** Return `encoding`, or the default encoding if it is None. */
@method(ioModule)
function textEncoding(encoding: Value, stacklevel: i32 = 2): Value {
  return encoding == None ? "utf-8".value : encoding;
}
