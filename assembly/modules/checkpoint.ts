import { isPointer, Owned, Value } from "../heap/references";
import { defineModule } from "../object/declarations";
import { peekAtInstanceDict } from "../object/shapes";
import { isType } from "../object/type";
import { None, PyObject, typeOf, valueOf } from "../object/value";
import { bytesFrom, newBytes, PyBytes } from "../types/bytes/bytes";

/** What host/python/_checkpoint.py needs to see an object's state without changing its layout. */
export const checkpointModule = defineModule("_checkpoint");

/** Return an instance's attributes as a dict, which may be a copy, or None if it can have none. */
@method("_attributes_of")
function attributesOfInstance(object: Value): Owned {
  if (isType(object) || !typeOf(object).attributesOffset) return None;
  return valueOf(peekAtInstanceDict(object));
}

/** Return the bytes of an object's native struct, after its header. */
@method("_struct_of")
function structOf(object: Value): PyBytes | null {
  let type = typeOf(object);
  while (!type.structSize && type.base) type = type.base!;
  const size = isPointer(object) ? max(<i32>type.structSize - <i32>offsetof<PyObject>(), 0) : 0;
  return size ? bytesFrom(<usize>object + offsetof<PyObject>(), size) : newBytes(0);
}
