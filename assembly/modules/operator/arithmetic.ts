// The arithmetic, bitwise and comparison operators as functions.

import { Value } from "../../heap/references";
import { operatorModule } from "./module";
import { Deferred } from "../../object/declarations";
import { startBinary, startCompare, startUnary } from "../../object/operators";
import { Slot } from "../../object/slots";

/** Return `a + b`. */
@method("add", operatorModule)
function applyAdd(a: Value, b: Value): Deferred {
  return startBinary(a, b, Slot.Add);
}

/** Do `a += b` and return `a`. */
@method("iadd", operatorModule)
function applyInPlaceAdd(a: Value, b: Value): Deferred {
  return startBinary(a, b, Slot.InPlaceAdd);
}

/** Return `a - b`. */
@method("sub", operatorModule)
function applySubtract(a: Value, b: Value): Deferred {
  return startBinary(a, b, Slot.Subtract);
}

/** Do `a -= b` and return `a`. */
@method("isub", operatorModule)
function applyInPlaceSubtract(a: Value, b: Value): Deferred {
  return startBinary(a, b, Slot.InPlaceSubtract);
}

/** Return `a * b`. */
@method("mul", operatorModule)
function applyMultiply(a: Value, b: Value): Deferred {
  return startBinary(a, b, Slot.Multiply);
}

/** Do `a *= b` and return `a`. */
@method("imul", operatorModule)
function applyInPlaceMultiply(a: Value, b: Value): Deferred {
  return startBinary(a, b, Slot.InPlaceMultiply);
}

/** Return `a / b`. */
@method("truediv", operatorModule)
function applyDivide(a: Value, b: Value): Deferred {
  return startBinary(a, b, Slot.Divide);
}

/** Do `a /= b` and return `a`. */
@method("itruediv", operatorModule)
function applyInPlaceDivide(a: Value, b: Value): Deferred {
  return startBinary(a, b, Slot.InPlaceDivide);
}

/** Return `a // b`. */
@method("floordiv", operatorModule)
function applyFloorDivide(a: Value, b: Value): Deferred {
  return startBinary(a, b, Slot.FloorDivide);
}

/** Do `a //= b` and return `a`. */
@method("ifloordiv", operatorModule)
function applyInPlaceFloorDivide(a: Value, b: Value): Deferred {
  return startBinary(a, b, Slot.InPlaceFloorDivide);
}

/** Return `a % b`. */
@method("mod", operatorModule)
function applyRemainder(a: Value, b: Value): Deferred {
  return startBinary(a, b, Slot.Remainder);
}

/** Do `a %= b` and return `a`. */
@method("imod", operatorModule)
function applyInPlaceRemainder(a: Value, b: Value): Deferred {
  return startBinary(a, b, Slot.InPlaceRemainder);
}

/** Return `a ** b`. */
@method("pow", operatorModule)
function applyPower(a: Value, b: Value): Deferred {
  return startBinary(a, b, Slot.Power);
}

/** Do `a **= b` and return `a`. */
@method("ipow", operatorModule)
function applyInPlacePower(a: Value, b: Value): Deferred {
  return startBinary(a, b, Slot.InPlacePower);
}

/** Return `a << b`. */
@method("lshift", operatorModule)
function applyShiftLeft(a: Value, b: Value): Deferred {
  return startBinary(a, b, Slot.ShiftLeft);
}

/** Do `a <<= b` and return `a`. */
@method("ilshift", operatorModule)
function applyInPlaceShiftLeft(a: Value, b: Value): Deferred {
  return startBinary(a, b, Slot.InPlaceShiftLeft);
}

/** Return `a >> b`. */
@method("rshift", operatorModule)
function applyShiftRight(a: Value, b: Value): Deferred {
  return startBinary(a, b, Slot.ShiftRight);
}

/** Do `a >>= b` and return `a`. */
@method("irshift", operatorModule)
function applyInPlaceShiftRight(a: Value, b: Value): Deferred {
  return startBinary(a, b, Slot.InPlaceShiftRight);
}

/** Return `a & b`. */
@method("and_", operatorModule)
function applyAnd(a: Value, b: Value): Deferred {
  return startBinary(a, b, Slot.And);
}

/** Do `a &= b` and return `a`. */
@method("iand", operatorModule)
function applyInPlaceAnd(a: Value, b: Value): Deferred {
  return startBinary(a, b, Slot.InPlaceAnd);
}

/** Return `a | b`. */
@method("or_", operatorModule)
function applyOr(a: Value, b: Value): Deferred {
  return startBinary(a, b, Slot.Or);
}

/** Do `a |= b` and return `a`. */
@method("ior", operatorModule)
function applyInPlaceOr(a: Value, b: Value): Deferred {
  return startBinary(a, b, Slot.InPlaceOr);
}

/** Return `a ^ b`. */
@method("xor", operatorModule)
function applyXor(a: Value, b: Value): Deferred {
  return startBinary(a, b, Slot.Xor);
}

/** Do `a ^= b` and return `a`. */
@method("ixor", operatorModule)
function applyInPlaceXor(a: Value, b: Value): Deferred {
  return startBinary(a, b, Slot.InPlaceXor);
}

/** Return `a @ b`. */
@method("matmul", operatorModule)
function applyMatrixMultiply(a: Value, b: Value): Deferred {
  return startBinary(a, b, Slot.MatrixMultiply);
}

/** Do `a @= b` and return `a`. */
@method("imatmul", operatorModule)
function applyInPlaceMatrixMultiply(a: Value, b: Value): Deferred {
  return startBinary(a, b, Slot.InPlaceMatrixMultiply);
}

/** Return `a < b`. */
@method("lt", operatorModule)
function applyLess(a: Value, b: Value): Deferred {
  return startCompare(a, b, Slot.Less);
}

/** Return `a <= b`. */
@method("le", operatorModule)
function applyLessEqual(a: Value, b: Value): Deferred {
  return startCompare(a, b, Slot.LessEqual);
}

/** Return `a == b`. */
@method("eq", operatorModule)
function applyEqual(a: Value, b: Value): Deferred {
  return startCompare(a, b, Slot.Equal);
}

/** Return `a != b`. */
@method("ne", operatorModule)
function applyNotEqual(a: Value, b: Value): Deferred {
  return startCompare(a, b, Slot.NotEqual);
}

/** Return `a > b`. */
@method("gt", operatorModule)
function applyGreater(a: Value, b: Value): Deferred {
  return startCompare(a, b, Slot.Greater);
}

/** Return `a >= b`. */
@method("ge", operatorModule)
function applyGreaterEqual(a: Value, b: Value): Deferred {
  return startCompare(a, b, Slot.GreaterEqual);
}

/** Return `-a`. */
@method("neg", operatorModule)
function applyNegative(a: Value): Deferred {
  return startUnary(a, Slot.Negative);
}

/** Return `+a`. */
@method("pos", operatorModule)
function applyPositive(a: Value): Deferred {
  return startUnary(a, Slot.Positive);
}

/** Return `~a`. */
@method("inv", "invert", operatorModule)
function applyInvert(a: Value): Deferred {
  return startUnary(a, Slot.Invert);
}

/** Return `abs(a)`. */
@method("abs", operatorModule)
function applyAbsolute(a: Value): Deferred {
  return startUnary(a, Slot.Absolute);
}
