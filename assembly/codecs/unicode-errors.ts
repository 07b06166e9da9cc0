// The methods of UnicodeEncodeError, UnicodeDecodeError and UnicodeTranslateError.

import { clearValueAt, release, retain, Value } from "../heap/references";
import { toIndex } from "../object/conversions";
import { Status } from "../object/declarations";
import { errorOccurred, raise } from "../object/errors";
import { strOf } from "../object/protocols";
import { Slot } from "../object/slots";
import { isInstance } from "../object/type";
import { cast, None, typeName, valueOf, Vector } from "../object/value";
import { isBytes, PyBytes } from "../types/bytes/bytes";
import { copyOfBuffer } from "../types/bytes/construct";
import {
  TypeError,
  UnicodeDecodeError,
  UnicodeEncodeError,
  UnicodeTranslateError,
} from "../types/exceptions/hierarchy";
import { PyUnicodeError } from "../types/exceptions/structs";
import { newBuilder } from "../types/str/builder";
import { addEscapedCharacter } from "../types/str/repr";
import { isStr, PyStr } from "../types/str/string";
import { tupleFrom } from "../types/tuple/tuple";

function replaceField(field: usize, value: Value): void {
  retain(value);
  clearValueAt(field);
  store<Value>(field, value);
}

function checkTextArgument(args: Vector, index: i32): Status {
  const value = args[index];
  if (isStr(value)) return true;
  return raise(TypeError, `argument ${index + 1} must be str, not ${value == None ? "None" : typeName(value)}`);
}

@slot(Slot.Initialize, UnicodeEncodeError, UnicodeDecodeError, UnicodeTranslateError)
function initializeUnicodeError(self: PyUnicodeError, args: Vector, count: i32): Status {
  using all = tupleFrom(args, count);
  if (!all) return false;
  release(self.args);
  self.args = retain(all!);
  const first = isInstance(self.value, UnicodeTranslateError) ? 0 : 1;
  const isDecoding = isInstance(self.value, UnicodeDecodeError);
  if (count != first + 4) return raise(TypeError, `function takes exactly ${first + 4} arguments (${count} given)`);
  if (!checkTextArgument(args, 0) || (!isDecoding && !checkTextArgument(args, first))) return false;
  const start = toIndex(args[first + 1]);
  const end = errorOccurred() ? 0 : toIndex(args[first + 2]);
  if (errorOccurred() || !checkTextArgument(args, first + 3)) return false;
  using object = isDecoding && !isBytes(args[first]) ? valueOf(copyOfBuffer(args[first])) : retain(args[first]);
  if (!object) return false;
  const address = changetype<usize>(self);
  if (first) replaceField(address + offsetof<PyUnicodeError>("encoding"), args[0]);
  replaceField(address + offsetof<PyUnicodeError>("object"), object);
  replaceField(address + offsetof<PyUnicodeError>("reason"), args[first + 3]);
  self.start = start;
  self.end = end;
  return true;
}

/** The bytes or the str that an error is about, borrowed. */
export function unicodeErrorObject(error: PyUnicodeError, isDecoding: bool): Value {
  const object = error.object;
  if (!object) return raise(TypeError, "UnicodeError 'object' attribute is not set");
  if (isDecoding ? isBytes(object) : isStr(object)) return object;
  return raise(TypeError, `UnicodeError 'object' attribute must be a ${isDecoding ? "bytes" : "string"}`);
}

@slot(Slot.Str, UnicodeEncodeError, UnicodeDecodeError, UnicodeTranslateError)
function describeUnicodeError(self: PyUnicodeError): PyStr | null {
  if (!self.object) return "";
  const isDecoding = isInstance(self.value, UnicodeDecodeError);
  using givenReason = retain(self.reason);
  using reason = givenReason ? strOf(givenReason) : "<NULL>";
  if (!reason) return null;
  using message = newBuilder();
  if (isInstance(self.value, UnicodeTranslateError)) {
    message.add("can't translate");
  } else {
    using encoding = retain(self.encoding);
    message.add("'").addStr(encoding ? encoding : "<NULL>".value);
    message.add(isDecoding ? "' codec can't decode" : "' codec can't encode");
  }
  const object = message.text ? unicodeErrorObject(self, isDecoding) : 0;
  if (!object) return null;
  const start = self.start;
  message.add(isDecoding ? " byte" : " character");
  if (<u64>start >= <u64>cast<PyBytes>(object).length || self.end != start + 1) {
    message
      .add("s in position ")
      .addInteger(start)
      .add("-")
      .addInteger(self.end - 1);
  } else {
    if (isDecoding) {
      message.add(" 0x").addHexadecimal(cast<PyBytes>(object).at(<i32>start), 2);
    } else {
      addEscapedCharacter(message.add(" '"), cast<PyStr>(object).at(<i32>start));
      message.add("'");
    }
    message.add(" in position ").addInteger(start);
  }
  return message.add(": ").add(reason).take();
}
