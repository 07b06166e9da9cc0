import { LocalKind } from "../../eval/code";
import { Frame, rootFrame } from "../../eval/frame";
import { Own, Owned, release, retain, Value } from "../../heap/references";
import { currentFrame } from "../../jit/frames";
import { getOptionalAttribute, startBind, startGenericGetAttribute } from "../../object/attributes";
import { startCall } from "../../object/calls";
import { Deferred, defineType, Raised, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { lookupTypeInline, searchMro } from "../../object/lookup";
import { newInstance } from "../../object/memory";
import { Slot } from "../../object/slots";
import { isInstance, isSubtype, isType, PyType, TypeFlag } from "../../object/type";
import { cast, hasType, Keywords, None, PyObject, typeName, typeOf, valueOf, Vector } from "../../object/value";
import { RuntimeError, TypeError } from "../exceptions/hierarchy";
import { cellType, classMethodType, propertyType, PyCell, staticMethodType } from "../functions/callables";
import { namespaceType } from "../namespace";
import { equalStrings, PyStr } from "../str/string";
import { equalBytes } from "../text/characters";

//  0 refcount | 4 type | 8 owner | 16 start | 20 ownerType
/** All three are null until `__init__` has run. An unbound super has only `start`. */
@unmanaged
export class PySuper extends PyObject {
  @member("__self__")
  owner: Owned;
  @member("__thisclass__")
  start: Own<PyType | null>;
  @member("__self_class__")
  ownerType: Own<PyType | null>;
}

/** Finds attributes in the classes that follow a given one in an object's MRO. */
export const superType = defineType<PySuper>("super", TypeFlag.Base);

/** A class attribute from the part of the MRO after `start`, borrowed and unbound, or 0. */
export function lookupAfter(type: PyType, start: PyType, name: PyStr): Value {
  const mro = type.mro;
  if (!mro) return 0;
  let index = 0;
  while (index < mro.length && mro.items[index] != start.value) index++;
  const rest = mro.length - index - 1;
  // Mostly the rest is the next class's own MRO, for which there is a cache.
  const next = rest > 0 ? cast<PyType>(mro.items[index + 1]) : null;
  const own = next ? next.mro : null;
  if (own && own.length == rest && equalBytes(own.items.address, mro.items.skip(index + 1).address, rest << 3))
    return lookupTypeInline(next!, name);
  const address = searchMro(type, name, index + 1);
  return address ? load<Value>(address) : 0;
}

/** The class whose MRO `super(start, owner)` searches, borrowed, if that is clear without running Python. */
export function evidentSuperClass(start: PyType, owner: Value): PyType | null {
  if (isType(owner) && isSubtype(cast<PyType>(owner), start)) return cast<PyType>(owner);
  return isInstance(owner, start) ? typeOf(owner) : null;
}

function searchedClass(start: PyType, owner: Value): PyType | null {
  const evident = evidentSuperClass(start, owner);
  if (evident) return retain(evident!);
  using claimed = getOptionalAttribute(owner, "__class__");
  if (!claimed) return null;
  if (isType(claimed) && isSubtype(cast<PyType>(claimed), start)) return retain(cast<PyType>(claimed));
  return raiseNotBelow(owner, start);
}

export function raiseNotBelow(owner: Value, start: PyType): Raised {
  const kind = isType(owner) ? "type" : "instance of";
  const name = isType(owner) ? cast<PyType>(owner).fullName : typeName(owner);
  return raise(
    TypeError,
    `super(type, obj): obj (${kind} ${name}) is not an instance or subtype of type (${start.fullName}).`,
  );
}

export function bindSuper(self: PySuper, start: Value, owner: Value): Status {
  using heldStart = retain(cast<PyType>(start));
  using heldOwner: Value = owner == None ? 0 : retain(owner);
  const ownerType = heldOwner ? searchedClass(heldStart, heldOwner) : null;
  if (heldOwner && !ownerType) return false;
  release(self.owner);
  release(self.start);
  release(self.ownerType);
  self.owner = retain(heldOwner);
  self.start = retain(heldStart);
  self.ownerType = ownerType;
  return true;
}

function bindToFrame(self: PySuper, frame: Frame): Status {
  if (frame == rootFrame) return raise(RuntimeError, "super(): no current frame");
  const code = frame.code;
  if (!code.argumentCount) return raise(RuntimeError, "super(): no arguments");
  let owner = frame.registers[0];
  if (code.localKinds.at(0) & LocalKind.Cell && hasType(owner, cellType)) owner = cast<PyCell>(owner).contents;
  if (!owner) return raise(RuntimeError, "super(): arg[0] deleted");
  for (let index = code.localCount - code.freeCount; index < code.localCount; index++) {
    if (!equalStrings(code.localName(index), "__class__")) continue;
    if (!hasType(frame.registers[index], cellType)) return raise(RuntimeError, "super(): bad __class__ cell");
    const start = cast<PyCell>(frame.registers[index]).contents;
    if (!start) return raise(RuntimeError, "super(): empty __class__ cell");
    if (!isType(start)) return raise(RuntimeError, `super(): __class__ is not a type (${typeName(start)})`);
    return bindSuper(self, start, owner);
  }
  return raise(RuntimeError, "super(): __class__ cell not found");
}

/** For a type whose `__init__` does all the work. */
@slot(Slot.Construct, superType, propertyType, staticMethodType, classMethodType, namespaceType)
function constructEmpty(type: PyType, args: Vector, count: i32, keywords: Keywords): PyObject | null {
  return newInstance<PyObject>(type);
}

@slot(Slot.Initialize)
function initialize(self: PySuper, args: Vector, count: i32, keywords: Keywords): Status {
  if (keywords) return raise(TypeError, "super() takes no keyword arguments");
  if (count > 2) return raise(TypeError, `super() expected at most 2 arguments, got ${count}`);
  if (!count) return bindToFrame(self, currentFrame());
  if (!isType(args[0])) return raise(TypeError, `super() argument 1 must be a type, not ${typeName(args[0])}`);
  return bindSuper(self, args[0], count == 2 ? args[1] : None);
}

/** Binds what `super` found. It is bound to no instance if the owner is the class that was searched. */
export function startBindInherited(attribute: Value, owner: Value, searched: PyType): Deferred {
  using heldOwner: Value = retain(owner);
  using heldType: PyType = retain(searched);
  return startBind(attribute, heldOwner == heldType.value ? 0 : heldOwner, heldType);
}

@slot(Slot.GetAttribute)
function getInherited(self: PySuper, name: PyStr, quiet: Value): Deferred {
  const searched = self.ownerType;
  const attribute = searched && name != "__class__" ? lookupAfter(searched, changetype<PyType>(self.start), name) : 0;
  if (attribute) return startBindInherited(attribute, self.owner, changetype<PyType>(searched));
  return startGenericGetAttribute(self.value, name, quiet);
}

@slot(Slot.DescriptorGet)
function bindUnbound(self: PySuper, instance: Value): Deferred {
  if (!instance || instance == None || self.owner || !self.start) return retain(self.value);
  using start: Value = retain(valueOf(self.start));
  return startCall(self.type.value, start, instance);
}

@slot(Slot.Repr)
function represent(self: PySuper): PyStr | null {
  const start = self.start;
  const ownerType = self.ownerType;
  const name = start ? start.fullName : "NULL";
  return ownerType ? `<super: <class '${name}'>, <${ownerType.fullName} object>>` : `<super: <class '${name}'>, NULL>`;
}
