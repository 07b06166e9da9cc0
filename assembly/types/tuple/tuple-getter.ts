import { Owned, retain, Value } from "../../heap/references";
import { Index } from "../../object/conversions";
import { defineType, showRepr, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { Slot } from "../../object/slots";
import { PyType } from "../../object/type";
import { cast, None, orNone, PyObject, typeName, valueOf } from "../../object/value";
import { AttributeError, IndexError, TypeError } from "../exceptions/hierarchy";
import { newInt } from "../int/int";
import { itemCountOf } from "../list/list";
import { PyStr } from "../str/string";
import { isTuple, pairOf, PyTuple } from "./tuple";

//  0 refcount | 4 type | 8 index | 16 docstring
/** A field of a named tuple. */
@unmanaged
export class PyTupleGetter extends PyObject {
  index: i64;
  @mutableMember("__doc__")
  docstring: Owned;
}

export const tupleGetterType = defineType<PyTupleGetter>("collections._tuplegetter");

@slot(Slot.Construct, tupleGetterType)
function construct(type: PyType, index: Index, doc: Value): PyTupleGetter | null {
  const getter = newInstance<PyTupleGetter>(type);
  if (!getter) return null;
  getter.index = index;
  getter.docstring = retain(doc);
  return getter;
}

@slot(Slot.DescriptorGet)
function getField(self: PyTupleGetter, instance: Value): Value {
  if (!instance || instance == None) return self.value;
  if (!isTuple(instance)) {
    const subject = "for tuple subclasses doesn't apply to";
    return raise(TypeError, `descriptor for index '${self.index}' ${subject} '${typeName(instance)}' object`);
  }
  if (<u64>self.index >= <u64>itemCountOf(instance)) return raise(IndexError, "tuple index out of range");
  return cast<PyTuple>(instance).items[<i32>self.index];
}

@slot(Slot.DescriptorSet)
function refuseChange(self: PyTupleGetter, _instance: Value, value: Value): Status {
  return raise(AttributeError, value ? "can't set attribute" : "can't delete attribute");
}

@slot(Slot.Repr)
function represent(self: PyTupleGetter): PyStr | null {
  using docstring = retain(orNone(self.docstring));
  return `${self.type.name}(${self.index}, ${showRepr(docstring)})`;
}

/** Return what pickle needs to make the field again. */
@method("__reduce__")
function reduce(self: PyTupleGetter): PyTuple | null {
  return pairOf(self.type.value, valueOf(pairOf(newInt(self.index), retain(orNone(self.docstring)))));
}
