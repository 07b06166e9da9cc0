// What each side holds of the other's: references to the host's functions and errors, and handles of Python objects.

import { Own, Owned, retain, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { defineModule, defineType } from "../../object/declarations";
import { raise } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { Slot } from "../../object/slots";
import { TypeFlag } from "../../object/type";
import { ABSENT, cast, hasType, None, PyObject, tagInt } from "../../object/value";
import { dictDelete, dictGet, dictSet, newDict, PyDict } from "../../types/dict/dict";
import { ValueError } from "../../types/exceptions/hierarchy";
import { PyList } from "../../types/list/list";
import { PyStr } from "../../types/str/string";

/** Krait as a library. host/python/_embedding.py has the rest, and host/embed/bridge.ts the other side. */
export const embeddingModule = defineModule("_embedding");

/** Stands for what the host keeps for a reference, so that a limit on memory covers that too. */
const BALLAST = 480;

//  0 refcount | 4 type | 8 number | 12 name | 16 ballast
@unmanaged
export class PyHostReference extends PyObject {
  number: i32;
  name: Own<PyStr | null>;

  clearContents(): void {
    if (this.number) hostDropReference(this.number);
    this.number = 0;
  }
}

/** Something that the host keeps for as long as this object lives. */
export const hostReferenceType = defineType<PyHostReference>("krait.HostReference", TypeFlag.Acyclic);
/** A JavaScript function. */
export const hostFunctionType = defineType<PyHostReference>(
  "krait.HostFunction",
  TypeFlag.Acyclic | TypeFlag.AllowsWeakReferences,
);

@unmanaged
class Handles {
  /** By number. A number is never used twice. */
  objects: Own<PyDict | null>;
  last: i64;
}

export const handles = staticData<Handles>();

/** Gives the number of the next of the message's references, negated unless it is a function. */
@external("krait", "adoptReference")
declare function hostAdoptReference(index: i32): i32;

@external("krait", "dropReference")
declare function hostDropReference(number: i32): void;

export function adoptReference(index: i32): Owned {
  const reference = newInstance<PyHostReference>(hostReferenceType, BALLAST);
  if (!reference) return 0;
  const number = hostAdoptReference(index);
  if (number > 0) reference.type = hostFunctionType;
  reference.number = abs(number);
  return reference.value;
}

export function dropHandle(number: i64): void {
  if (handles.objects) dictDelete(handles.objects!, tagInt(number));
}

/** Gives the objects numbers in a row, and returns the first. */
export function addHandles(objects: PyList): i64 {
  if (!handles.objects) handles.objects = newDict();
  if (!handles.objects) return -1;
  const first = handles.last + 1;
  handles.last += objects.length;
  for (let index = 0; index < objects.length; index++) {
    if (dictSet(handles.objects!, tagInt(first + index), objects.items[index])) continue;
    while (index--) dropHandle(first + index);
    return -1;
  }
  return first;
}

export function objectOfHandle(number: i64): Owned {
  const object = handles.objects ? dictGet(handles.objects!, tagInt(number)) : ABSENT;
  return object == ABSENT ? raise(ValueError, "the host has released this object") : retain(object);
}

/** Let go of every object that the host held. */
@method
function dropHandles(): void {
  if (handles.objects) handles.objects!.clearContents();
}

/** Name a host function, if that is what this is. */
@method
function nameFunction(candidate: Value, name: PyStr): void {
  if (hasType(candidate, hostFunctionType) && !cast<PyHostReference>(candidate).name) {
    cast<PyHostReference>(candidate).name = retain(name);
  }
}

@getter("__name__", "__qualname__", hostFunctionType)
function nameOfHostFunction(self: PyHostReference): Value {
  return self.name ? self.name!.value : "<anonymous>".value;
}

@slot(Slot.Repr, hostFunctionType)
function represent(self: PyHostReference): PyStr | null {
  return `<host function ${cast<PyStr>(nameOfHostFunction(self))}>`;
}

/** Return the function itself, as `copy` does for any other. */
@method("__copy__", "__deepcopy__", hostFunctionType, hostReferenceType)
function copyReference(self: PyHostReference, memo: Value = None): Value {
  return self.value;
}
