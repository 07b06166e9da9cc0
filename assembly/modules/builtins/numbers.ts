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
