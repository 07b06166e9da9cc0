import { executeNot } from "../../eval/instructions/conditions";
import { chargeForScan } from "../../eval/limits";
import { Owned, Value } from "../../heap/references";
import { attributeGetterType, itemGetterType, methodCallerType } from "./getters";
import { startCallVector } from "../../object/calls";
import { wait } from "../../object/continuation";
import { asIndexObject, Index } from "../../object/conversions";
import { Deferred, defineModule, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { isIterable, isSequenceLike, startIterate, startNext } from "../../object/iteration";
import { equals, startBinary, startSequenceOperator } from "../../object/operators";
import { startContains, startGetItem, startSetItem, startTruth } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { ABSENT, boolValue, cast, Keywords, None, tagInt, typeName, typeOf, Vector } from "../../object/value";
import { acquireBytes, isBytesLike } from "../../types/bytes/buffer";
import { TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { exactInt } from "../../types/int/int";
import { addTypeToModule, PyModule } from "../../types/module";
import { lengthHint } from "../../types/sequences/stepping";
import { isStr, PyStr } from "../../types/str/string";

/** Python's operators as functions. */
export const operatorModule = defineModule("_operator");

@moduleSetup
function setUp(module: PyModule): Status {
  // Their constructors take all arguments as one vector.
  itemGetterType.signature = "(item, /, *items)";
  attributeGetterType.signature = "(attr, /, *attrs)";
  methodCallerType.signature = "(name, /, *args, **kwargs)";
  return (
    addTypeToModule(module, itemGetterType) &&
    addTypeToModule(module, attributeGetterType) &&
    addTypeToModule(module, methodCallerType)
  );
}

/** Return `bool(a)`. */
@method("truth")
function testTruth(a: Value): Deferred {
  return startTruth(a);
}

/** Return `not a`. */
@method("not_")
function negate(a: Value): Deferred {
  return executeNot(a);
}

/** Return `a is b`. */
@method("is_")
function areIdentical(a: Value, b: Value): Owned {
  return boolValue(a == b);
}

/** Return `a is not b`. */
@method("is_not")
function areDistinct(a: Value, b: Value): Owned {
  return boolValue(a != b);
}

/** Return `a is None`. */
@method("is_none")
function testNone(a: Value): Owned {
  return boolValue(a == None);
}

/** Return `a is not None`. */
@method("is_not_none")
function testNotNone(a: Value): Owned {
  return boolValue(a != None);
}

/** Return `a` as an int, by its `__index__`. */
@method("index")
function convertToIndex(a: Value): Owned {
  using integer = asIndexObject(a);
  return integer ? exactInt(integer) : 0;
}

/** Return `b in a`. */
@method("contains")
function testMembership(a: Value, b: Value): Deferred {
  return startContains(a, b);
}

/** Return `a[b]`. */
@method("getitem")
function subscript(a: Value, b: Value): Deferred {
  return startGetItem(a, b);
}

/** Do `a[b] = c`. */
@method("setitem")
function assignItem(a: Value, b: Value, c: Value): Deferred {
  using result = wait(startSetItem(a, b, c));
  return result ? None : 0;
}

/** Do `del a[b]`. */
@method("delitem")
function deleteItem(a: Value, b: Value): Deferred {
  return assignItem(a, b, 0);
}

/** Return `obj(*args, **kwargs)`. */
@method("call")
function forwardCall(obj: Value, args: Vector, count: i32, keywords: Keywords): Deferred {
  return startCallVector(obj, 0, args, count, keywords);
}

/** Return `a + b`, for sequences. */
@method("concat")
function concatenate(a: Value, b: Value): Deferred {
  return startConcatenation(a, b, Slot.Add);
}

/** Do `a += b`, for sequences, and return `a`. */
@method("iconcat")
function concatenateInPlace(a: Value, b: Value): Deferred {
  return startConcatenation(a, b, Slot.InPlaceAdd);
}

/** Return how many items of `a` are or equal `b`. */
@method("countOf")
function countEqual(a: Value, b: Value): Deferred {
  return startScan(a, b, true);
}

/** Return the index of the first item of `a` that is or equals `b`. */
@method("indexOf")
function findEqual(a: Value, b: Value): Deferred {
  return startScan(a, b, false);
}

/** Return the length of an object, or an estimate of it, or else the default. */
@method("length_hint")
function estimateLength(obj: Value, default_: Index = 0): i64 {
  return lengthHint(obj, default_);
}

function startConcatenation(a: Value, b: Value, slot: Slot): Deferred {
  if (typeOf(a).slot(Slot.Concatenate)) return startSequenceOperator(a, b, 0, slot);
  const canAdd = (typeOf(a).slot(slot) | typeOf(a).slot(Slot.Add) | typeOf(b).slot(Slot.ReflectedAdd)) != 0;
  if (canAdd && isSequenceLike(a) && isSequenceLike(b)) return startBinary(a, b, slot);
  return raise(TypeError, `'${typeName(a)}' object can't be concatenated`);
}

/** Counts the items that equal `sought`, or else those before the first that does. */
function startScan(iterable: Value, sought: Value, countsMatches: bool): Deferred {
  if (!isIterable(iterable)) return raise(TypeError, `argument of type '${typeName(iterable)}' is not iterable`);
  let total: i64 = 0;
  using iterator = wait(startIterate(iterable));
  while (iterator) {
    using item = wait(startNext(iterator));
    if (item == ABSENT)
      return countsMatches ? tagInt(total) : raise(ValueError, "sequence.index(x): x not in sequence");
    const same = item ? equals(item, sought) : -1;
    if (same < 0) break;
    if (same && !countsMatches) return tagInt(total);
    if (same || !countsMatches) total++;
  }
  return 0;
}

/** Takes a time that depends on the second length alone. */
function equalInFixedTime(left: usize, leftLength: i32, right: usize, rightLength: i32): Owned {
  chargeForScan(rightLength);
  const compared = select<usize>(left, right, leftLength == rightLength);
  let difference = leftLength ^ rightLength;
  for (let index = 0; index < rightLength; index++) {
    difference |= <i32>(load<u8>(compared + index) ^ load<u8>(right + index));
  }
  return boolValue(!difference);
}

/** Return `a == b` for two ASCII strings or two bytes-like objects, in a time that does not reveal their contents. */
@method("_compare_digest")
function compareDigest(a: Value, b: Value): Owned {
  if (isStr(a) && isStr(b)) {
    const first = cast<PyStr>(a);
    const second = cast<PyStr>(b);
    if (first.isAscii && second.isAscii) return equalInFixedTime(first.data, first.length, second.data, second.length);
    return raise(TypeError, "comparing strings with non-ASCII characters is not supported");
  }
  if (!isBytesLike(a) && !isBytesLike(b)) {
    return raise(
      TypeError,
      `unsupported operand types(s) or combination of types: '${typeName(a)}' and '${typeName(b)}'`,
    );
  }
  using left = acquireBytes(a);
  using right = left ? acquireBytes(b) : null;
  return left && right ? equalInFixedTime(left.data, left.length, right.data, right.length) : 0;
}
