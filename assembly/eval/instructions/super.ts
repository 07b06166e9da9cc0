// `super().name(...)`, without making a super object or a bound method.

import { Frame } from "../frame";
import { consume, consumeSource, DECLINE, Next, putRegister, read } from "../operands";
import { thread } from "../thread";
import { LoadSuperMethodInstruction, Op } from "../../generated/instructions";
import { retain, Value } from "../../heap/references";
import { startGetAttribute } from "../../object/attributes";
import { startCall } from "../../object/calls";
import { wait } from "../../object/continuation";
import { Deferred } from "../../object/declarations";
import { versionOf } from "../../object/lookup";
import { isNativeConstructor } from "../../object/slot-wrappers";
import { hasTypeFlag, isType, PyType, TypeFlag } from "../../object/type";
import { cast, hasType, None, typeOf, valueOf } from "../../object/value";
import { evidentSuperClass, lookupAfter, startBindInherited, superType } from "../../types/classes/super";
import {
  classMethodType,
  nativeFunctionType,
  PyMethodDecorator,
  staticMethodType,
} from "../../types/functions/callables";
import { PyStr } from "../../types/str/string";

/** Set in a cached method whose owner is the class that was searched, and not an instance of it. */
@inline
export const OWNER_IS_CLASS: u32 = 1;

function searchedByBuiltin(callee: Value, start: Value, owner: Value): PyType | null {
  return callee == superType.value && isType(start) && owner != None
    ? evidentSuperClass(cast<PyType>(start), owner)
    : null;
}

export function executeLoadSuperMethod(
  callee: Value,
  start: Value,
  owner: Value,
  name: PyStr,
  explicit: i32,
): Deferred {
  const searched: PyType | null = searchedByBuiltin(callee, start, owner);
  const attribute: Value = searched ? lookupAfter(searched, cast<PyType>(start), name) : 0;
  if (attribute) {
    if (owner == valueOf(searched) || !hasTypeFlag(attribute, TypeFlag.MethodLike)) {
      return startBindInherited(attribute, owner, changetype<PyType>(searched));
    }
    thread.methodSelf = retain(owner);
    return retain(attribute);
  }
  using proxy = wait(explicit ? startCall(callee, start, owner) : startCall(callee));
  return proxy ? startGetAttribute(proxy, name) : 0;
}

/** The plain method that `super()` finds for an instance of a type, borrowed, or 0. */
export function findSuperMethod(type: PyType, start: PyType, name: PyStr): Value {
  const method = type.has(TypeFlag.Type) ? 0 : lookupAfter(type, start, name);
  return hasTypeFlag(method, TypeFlag.MethodLike) ? method : 0;
}

export function specializeLoadSuperMethod(
  instruction: LoadSuperMethodInstruction,
  callee: Value,
  start: Value,
  owner: Value,
  name: PyStr,
): void {
  const searched = searchedByBuiltin(callee, start, owner);
  if (!searched || !versionOf(searched)) return;
  const method = lookupAfter(searched, cast<PyType>(start), name);
  const isClass = owner == searched.value;
  // The cache borrows the method, so it must be one whose replacement changes the version: any that is not plain.
  const isDecorated = hasType(method, classMethodType) || hasType(method, staticMethodType);
  if (
    isClass ? !isDecorated && !isNativeConstructor(method) : isType(owner) || !hasTypeFlag(method, TypeFlag.MethodLike)
  )
    return;
  if (isNativeConstructor(method) && name != "__new__") return;
  instruction.version = searched.version;
  instruction.startAddress = <u32>start;
  instruction.method = (<u32>method) | (isClass ? OWNER_IS_CLASS : 0);
  instruction.opcode = <u8>Op.LoadSuperMethodCached;
}

@fastPath(Op.LoadSuperMethodCached)
function loadSuperMethod(frame: Frame, instruction: LoadSuperMethodInstruction): Next {
  const owner = read(frame, instruction.owner);
  if (read(frame, instruction.callee) != superType.value) return DECLINE;
  if (read(frame, instruction.start) != <Value>instruction.startAddress) return DECLINE;
  let method = <Value>(instruction.method & ~OWNER_IS_CLASS);
  let self = owner;
  if (instruction.method & OWNER_IS_CLASS) {
    if (!isType(owner) || cast<PyType>(owner).version != instruction.version) return DECLINE;
    if (!hasType(method, classMethodType)) self = 0;
    if (!hasType(method, nativeFunctionType)) method = cast<PyMethodDecorator>(method).callable;
    if (!method) return DECLINE;
  } else if (typeOf(owner).version != instruction.version) {
    return DECLINE;
  }
  retain(method);
  retain(self);
  consumeSource(frame, instruction.callee);
  consumeSource(frame, instruction.start);
  consume(frame, instruction.owner, owner);
  putRegister(frame, instruction.destination, method);
  putRegister(frame, instruction.destination + 8, self);
  return instruction.following;
}
