// The builtins that make or read text.

import { Owned, Value } from "../../heap/references";
import { toIndexOr } from "../../object/conversions";
import { builtinsModule } from "../../object/core-modules";
import { Deferred } from "../../object/declarations";
import { errorOccurred, raise } from "../../object/errors";
import { startAscii, startFormat, startRepr } from "../../object/protocols";
import { cast, tagInt, typeName } from "../../object/value";
import { isByteArray, PyByteArray } from "../../types/bytes/bytearray";
import { isBytes, PyBytes } from "../../types/bytes/bytes";
import { TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { characterString, isStr, MAX_CODE_POINT, PyStr } from "../../types/str/string";

/** The string of one character with this code point. */
@method(builtinsModule)
function chr(i: Value): PyStr | null {
  const code = toIndexOr(i, null);
  if (<u64>code <= <u64>MAX_CODE_POINT) return characterString(<u32>code);
  if (errorOccurred()) return null;
  return raise(ValueError, "chr() arg not in range(0x110000)");
}

/** The code point of a string of one character, or the value of a single byte. */
@method(builtinsModule)
function ord(character: Value): Owned {
  let length = 0;
  if (isStr(character)) {
    length = cast<PyStr>(character).length;
    if (length == 1) return tagInt(cast<PyStr>(character).at(0));
  } else if (isBytes(character)) {
    length = cast<PyBytes>(character).length;
    if (length == 1) return tagInt(cast<PyBytes>(character).at(0));
  } else if (isByteArray(character)) {
    length = cast<PyByteArray>(character).length;
    if (length == 1) return tagInt(load<u8>(cast<PyByteArray>(character).data));
  } else return raise(TypeError, `ord() expected string of length 1, but ${typeName(character)} found`);
  return raise(TypeError, `ord() expected a character, but string of length ${length} found`);
}

/** Text that shows an object, where possible as an expression that makes it. */
@method(builtinsModule)
function repr(obj: Value): Deferred {
  return startRepr(obj);
}

/** Like `repr`, with escapes for the characters outside ASCII. */
@method(builtinsModule)
function ascii(obj: Value): Deferred {
  return startAscii(obj);
}

/** A value as text, laid out by a format specification. */
@method(builtinsModule)
function format(value: Value, formatSpec: PyStr = ""): Deferred {
  return startFormat(value, formatSpec);
}
