import { call } from "../../object/calls";
import { PyType, typeType } from "../../object/type";
import { cast, valueOf } from "../../object/value";
import { dictSet, newDict } from "../dict/dict";
import { PyStr } from "../str/string";
import { tupleOf } from "../tuple/tuple";

/** An exception class for a native module. Unlike a static type it can have two bases, and takes attributes. */
export function newExceptionClass(
  module: PyStr,
  name: PyStr,
  base: PyType,
  other: PyType | null = null,
): PyType | null {
  using bases = tupleOf(base.value, valueOf(other));
  using members = newDict();
  if (!bases || !members || !dictSet(members, "__module__".value, module.value)) return null;
  return cast<PyType | null>(call(typeType.value, name.value, bases.value, members.value));
}
