import { isPointer, Value } from "../../heap/references";
import { startCallOptionalSpecial } from "../../object/attributes";
import { wait } from "../../object/continuation";
import { asIndexObject } from "../../object/conversions";
import { builtinsModule } from "../../object/core-modules";
import { Deferred } from "../../object/declarations";
import { raise } from "../../object/errors";
import { startBinary, startUnary } from "../../object/operators";
import { Slot } from "../../object/slots";
import { TypeFlag } from "../../object/type";
import {
  ABSENT,
  isSmallFloat,
  isSmallInt,
  None,
  typeName,
  typeOf,
  untagFloat,
  untagInt,
  valueOf,
} from "../../object/value";
import { complexPower } from "../../types/complex/arithmetic";
import { isComplex } from "../../types/complex/complex";
import { TypeError } from "../../types/exceptions/hierarchy";
import { isFloat, newFloat } from "../../types/float/float";
import { roundFloat } from "../../types/float/methods";
import { floatPower } from "../../types/float/slots";
import { intDivide, takeRemainder } from "../../types/int/division";
import { isInt, newInt } from "../../types/int/int";
import { roundInt } from "../../types/int/methods";
import { intToText } from "../../types/int/text";
import { PyStr } from "../../types/str/string";
import { pairOf } from "../../types/tuple/tuple";

/** The absolute value of a number. */
@method("abs", builtinsModule)
function absolute(x: Value): Deferred {
  if (isSmallInt(x)) return newInt(abs(untagInt(x)));
  return isSmallFloat(x) ? newFloat(abs(untagFloat(x))) : startUnary(x, Slot.Absolute);
}

/** The pair `(x // y, x % y)`. */
@method(builtinsModule)
function divmod(x: Value, y: Value): Deferred {
  if (!isSmallInt(x & y)) return startBinary(x, y, Slot.DivideWithRemainder);
  const quotient = intDivide(x, y);
  return valueOf(pairOf(quotient, takeRemainder()));
}

/** `base ** exp`, or with `mod` the remainder of that, worked out more quickly. */
@method("pow", builtinsModule)
@keywords
function power(base: Value, exp: Value, mod: Value = None): Deferred {
  // A float or complex modulus has the last word, which is to refuse.
  if (mod != None && isInt(base) && isInt(exp) && !typeOf(base).has(TypeFlag.Heap) && !typeOf(exp).has(TypeFlag.Heap)) {
    if (isFloat(mod)) return floatPower(base, exp, mod);
    if (isComplex(mod)) return complexPower(base, exp, mod);
  }
  return startBinary(base, exp, Slot.Power, mod == None ? 0 : mod);
}

/** Round to `ndigits` decimal places, or to an int. Ties go to the even neighbour. */
@method("round", builtinsModule)
@keywords
function roundNumber(number: Value, ndigits: Value = None): Deferred {
  if (!isPointer(number)) return isSmallInt(number) ? roundInt(number, ndigits) : roundFloat(number, ndigits);
  const result = wait(startCallOptionalSpecial(number, "__round__", ndigits == None ? 0 : ndigits));
  return result == ABSENT ? raise(TypeError, `type ${typeName(number)} doesn't define __round__ method`) : result;
}

function prefixedDigits(number: Value, base: i32, prefix: PyStr): PyStr | null {
  using integer = asIndexObject(number);
  return integer ? intToText(integer, base, prefix) : null;
}

/**
 * An integer in binary.
 *
 * >>> bin(5)
 * '0b101'
 */
@method(builtinsModule)
function bin(number: Value): PyStr | null {
  return prefixedDigits(number, 2, "0b");
}

/**
 * An integer in octal.
 *
 * >>> oct(15)
 * '0o17'
 */
@method(builtinsModule)
function oct(number: Value): PyStr | null {
  return prefixedDigits(number, 8, "0o");
}

/**
 * An integer in hexadecimal.
 *
 * >>> hex(255)
 * '0xff'
 */
@method(builtinsModule)
function hex(number: Value): PyStr | null {
  return prefixedDigits(number, 16, "0x");
}
