import { IMMORTAL_COUNT, Value } from "../heap/references";
import { defineType, Hash } from "../object/declarations";
import { raise } from "../object/errors";
import { Slot } from "../object/slots";
import { PyType } from "../object/type";
import { ABSENT, cast, Ellipsis, False, Keywords, None, NotImplemented, PyObject, True, Vector } from "../object/value";
import { TypeError } from "./exceptions/hierarchy";
import { boolType, PyInt } from "./int/int";
import { hasArguments } from "./object";
import { PyStr } from "./str/string";
import { emptyTuple, tupleType } from "./tuple/tuple";

/** The type of None. */
export const noneType = defineType<PyObject>("NoneType");
/** The type of NotImplemented. */
export const notImplementedType = defineType<PyObject>("NotImplementedType");
/** The type of Ellipsis. */
export const ellipsisType = defineType<PyObject>("ellipsis");

function makeImmortal(value: Value, type: PyType): void {
  cast<PyObject>(value).refcount = IMMORTAL_COUNT;
  cast<PyObject>(value).type = type;
}

export function initializeSingletons(): void {
  // A type for address 0 keeps a test such as `isStr(0)` harmless.
  makeImmortal(0, noneType);
  makeImmortal(ABSENT, noneType);
  makeImmortal(None, noneType);
  makeImmortal(NotImplemented, notImplementedType);
  makeImmortal(Ellipsis, ellipsisType);
  makeImmortal(False, boolType);
  makeImmortal(True, boolType);
  makeImmortal(emptyTuple.value, tupleType);
  cast<PyInt>(True).size = 1;
  store<u32>(cast<PyInt>(True).limbs, 1);
}

function singletonName(value: Value): PyStr {
  return value == None ? "None" : value == Ellipsis ? "Ellipsis" : "NotImplemented";
}

function singletonOf(type: PyType, hasAnyArguments: bool): Value {
  const value = type == noneType ? None : type == ellipsisType ? Ellipsis : NotImplemented;
  return hasAnyArguments ? raise(TypeError, `${singletonName(value)}Type takes no arguments`) : value;
}

@slot(Slot.Construct, noneType, notImplementedType, ellipsisType)
@signature("")
function construct(type: PyType, args: Vector, count: i32, keywords: Keywords): Value {
  return singletonOf(type, hasArguments(count, keywords));
}

@slot(Slot.Repr, noneType, notImplementedType, ellipsisType)
function represent(self: Value): Value {
  return singletonName(self).value;
}

/** The name by which pickle finds it. */
@method("__reduce__", notImplementedType, ellipsisType)
function reduce(self: Value): Value {
  return singletonName(self).value;
}

@slot(Slot.Truth, noneType, notImplementedType)
function isTrue(self: Value): Value {
  return self == None ? False : raise(TypeError, "NotImplemented should not be used in a boolean context");
}

/** The same on every run, as in CPython. */
@slot(Slot.Hash, noneType)
function hashNone(): Hash {
  return 0xfca86420;
}
