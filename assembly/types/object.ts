// The slots and methods that every type inherits.

import { executeNot } from "../eval/instructions/conditions";
import { usableSize } from "../heap/allocator";
import { heap } from "../heap/blocks";
import { isPointer, release, retain, Value } from "../heap/references";
import { noteChange } from "../jit/units";
import { getAttribute, succeeded } from "../object/attributes";
import { callMethod } from "../object/calls";
import { settle, wait } from "../object/continuation";
import { Deferred, Hash, Raised, showStr, Status } from "../object/declarations";
import { raise } from "../object/errors";
import { invalidateType } from "../object/lookup";
import { newInstance } from "../object/memory";
import { plural } from "../object/native";
import { hashAddress, startStr } from "../object/protocols";
import { instanceDict } from "../object/shapes";
import { Slot, startSlot } from "../object/slots";
import { isType, objectType, PyType, TypeFlag } from "../object/type";
import { cast, Keywords, NotImplemented, PyObject, True, typeName, typeOf, Vector } from "../object/value";
import { checkSameLayout, nativeBaseOf, OBJECT_HEADER_GAP } from "./classes/layout";
import { TypeError } from "./exceptions/hierarchy";
import { itemCountOf, startListOf } from "./list/list";
import { moduleType } from "./module";
import { newBuilder, StringBuilder } from "./str/builder";
import { PyStr } from "./str/string";
import { displayedTypeName } from "./type-names";

export function hasArguments(count: i32, keywords: Keywords): bool {
  return count != 0 || keywords != null;
}

@slot(Slot.Construct, objectType)
@signature("")
function construct(type: PyType, args: Vector, count: i32, keywords: Keywords): PyObject | null {
  if (hasArguments(count, keywords)) {
    if (type.slot(Slot.Construct) != objectType.slot(Slot.Construct)) {
      return raise(TypeError, "object.__new__() takes exactly one argument (the type to instantiate)");
    }
    if (type.slot(Slot.Initialize) == objectType.slot(Slot.Initialize))
      return raise(TypeError, `${type.fullName}() takes no arguments`);
  }
  if (type.has(TypeFlag.Abstract)) return raiseAbstract(type);
  return newInstance<PyObject>(type);
}

function raiseAbstract(type: PyType): Raised {
  using methods = getAttribute(type.value, "__abstractmethods__");
  using names = methods ? settle(startListOf(methods)) : 0;
  if (!names || !succeeded(callMethod(names, "sort"))) return 0;
  using listed = callMethod("', '".value, "join", names);
  if (!listed) return 0;
  const missing = `abstract method${plural(itemCountOf(names))} '${showStr(listed)}'`;
  const message = newBuilder().add("Can't instantiate abstract class ").add(type.fullName);
  return raise(TypeError, message.add(" without an implementation for ").addOwned(missing).finish());
}

/** Ends a repr with ` at 0x...>`. */
export function finishWithAddress(text: StringBuilder, object: Value): PyStr | null {
  return text.add(" at ").addAddress(object).add(">").finish();
}

@slot(Slot.Initialize, objectType)
function initialize(self: Value, args: Vector, count: i32, keywords: Keywords): Status {
  if (!hasArguments(count, keywords)) return true;
  const type = typeOf(self);
  if (type.slot(Slot.Initialize) != objectType.slot(Slot.Initialize)) {
    return raise(TypeError, "object.__init__() takes exactly one argument (the instance to initialize)");
  }
  if (type.slot(Slot.Construct) != objectType.slot(Slot.Construct)) return true;
  return raise(TypeError, `${type.fullName}.__init__() takes exactly one argument (the instance to initialize)`);
}

@slot(Slot.Repr, objectType)
function represent(self: Value): PyStr | null {
  return finishWithAddress(
    newBuilder()
      .add("<")
      .addOwned(displayedTypeName(typeOf(self)))
      .add(" object"),
    self,
  );
}

@slot(Slot.Str, objectType)
function toText(self: Value): Deferred {
  return startSlot(typeOf(self).slot(Slot.Repr), Slot.Repr, self);
}

@slot(Slot.Hash, objectType)
function hashIdentity(self: Value): Hash {
  return hashAddress(<usize>self);
}

@slot(Slot.Compare, objectType)
function compareIdentity(self: Value, other: Value, slot: Slot): Deferred {
  if (slot != Slot.NotEqual) return slot == Slot.Equal && self == other ? True : NotImplemented;
  using equal = wait(startSlot(typeOf(self).slot(Slot.Equal), Slot.Equal, self, other));
  if (!equal || equal == NotImplemented) return equal;
  return executeNot(equal);
}

/** The object's class. */
@getter("__class__", objectType)
function getClass(self: Value): Value {
  return typeOf(self).value;
}

@setter("__class__", objectType)
function setClass(self: Value, value: Value): Status {
  if (!value) return raise(TypeError, "can't delete __class__ attribute");
  if (!isType(value)) return raise(TypeError, `__class__ must be set to a class, not '${typeName(value)}' object`);
  const old = typeOf(self);
  const type = cast<PyType>(value);
  const areModules = nativeBaseOf(old) == moduleType && nativeBaseOf(type) == moduleType;
  if (!areModules && (old.has(TypeFlag.Immutable) || type.has(TypeFlag.Immutable))) {
    return raise(TypeError, "__class__ assignment only supported for mutable types or ModuleType subclasses");
  }
  if (old == type) return true;
  // A shape belongs to its type, so the attributes move to a dict.
  if (!checkSameLayout(old, type, "__class__") || (old.attributesOffset && !instanceDict(self))) return false;
  noteChange(old);
  if (isType(self)) invalidateType(cast<PyType>(self));
  // The heap has to look this object up in its side tables when it dies, whatever its class is by then.
  if (old.has(TypeFlag.WeaklyReferenced | TypeFlag.Finalizer)) type.flags |= TypeFlag.WeaklyReferenced;
  cast<PyObject>(self).type = type;
  if (type.has(TypeFlag.Heap)) retain(type);
  if (old.has(TypeFlag.Heap)) release(old);
  return true;
}

/** Give `str(self)`. Only an empty specification is accepted. */
@method("__format__", objectType)
function formatObject(self: Value, formatSpec: PyStr): Deferred {
  if (!formatSpec.length) return startStr(self);
  return raise(TypeError, `unsupported format string passed to ${typeName(self)}.__format__`);
}

/** The size of the object in bytes, without what it refers to. */
@method("__sizeof__", objectType)
function sizeOfObject(self: Value): i64 {
  const isAllocated = isPointer(self) && <usize>self >= heap.start;
  const type = typeOf(self);
  return (
    (isAllocated && type.has(TypeFlag.VariableSize) ? usableSize(<usize>self) : type.basicSize) + OBJECT_HEADER_GAP
  );
}

/** Called on a class when it gains a subclass. This one does nothing. */
@classMethod("__init_subclass__", objectType)
function initializeSubclass(type: PyType): void {}

/** Lets an abstract class decide `issubclass`. This one leaves it undecided. */
@classMethod("__subclasshook__", objectType)
function subclassHook(type: PyType, object: Value): Value {
  return NotImplemented;
}
