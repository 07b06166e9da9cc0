// Calls and returns.

import { startFunction } from "../arguments";
import { observedType } from "../caches/adaptive";
import { PyCode } from "../code";
import { claimFrame, Frame, hasRoomAbove, linkFrame, recycleFrame, ReturnMode } from "../frame";
import { fuel } from "../fuel";
import { executeDictMerge } from "./tables";
import { checkOperand } from "./variables";
import { MANY_ITEMS } from "../limits";
import { Instruction } from "../link";
import {
  consume,
  consumeLasting,
  consumeSource,
  consumeSources,
  DECLINE,
  gatherSources,
  keep,
  Next,
  read,
  switchTo,
  take,
  takeSources,
  transfer,
  write,
  writeResult,
} from "../operands";
import { hasNativeRoom } from "../stack";
import { interpreter, thread } from "../thread";
import { divert, returnFrom } from "../transfer";
import { CallInstruction, Op, ReturnInstruction, runCall } from "../../generated/instructions";
import { heap } from "../../heap/blocks";
import { isPointer, Own, Owned, release, retain, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { getOptionalAttribute, hasGenericGetAttribute, succeeded } from "../../object/attributes";
import { keywordCountOf, startCallSpread, startCallVector } from "../../object/calls";
import { begin, wait } from "../../object/continuation";
import { Deferred, showStr } from "../../object/declarations";
import { clearError, raise } from "../../object/errors";
import { isIterable } from "../../object/iteration";
import { lookupAddress, lookupType } from "../../object/lookup";
import { newPlainInstance } from "../../object/memory";
import { NativeKind } from "../../object/native";
import { strOf } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { isInstance, isSubtype, isType, objectType, PyType, TypeFlag, typeType } from "../../object/type";
import {
  ABSENT,
  boolValue,
  cast,
  hasType,
  Keywords,
  None,
  PENDING,
  PyObject,
  tagInt,
  typeName,
  typeOf,
  valueOf,
  Vector,
} from "../../object/value";
import { nativeBaseOf } from "../../types/classes/layout";
import { dictGet, dictSet, dictType, newDict, PyDict } from "../../types/dict/dict";
import { SystemError, TypeError } from "../../types/exceptions/hierarchy";
import {
  boundMethodType,
  cellType,
  functionType,
  nativeFunctionType,
  newFunction,
  PyBoundMethod,
  PyFunction,
  PyNativeFunction,
} from "../../types/functions/callables";
import { methodDescriptorType, PyMethodDescriptor } from "../../types/functions/descriptors";
import { isList, itemCountOf, PyList, startTupleOf, tryGrowList } from "../../types/list/list";
import { moduleType } from "../../types/module";
import { PyRange, rangeType } from "../../types/range/range";
import { equalStrings, isStr, PyStr } from "../../types/str/string";
import { PyTuple, tupleFrom, tupleType } from "../../types/tuple/tuple";

/** Whether a value is a function that can be entered at once with this many arguments. */
@inline
export function isReadyToCall(frame: Frame, callee: Value, count: i32): bool {
  if (!hasType(callee, functionType)) return false;
  const code = cast<PyFunction>(callee).code;
  return code.directArity == count && code.spareFrames != null && hasRoomAbove(frame);
}

/** An address as `returnMode` needs the instruction's first operand to be its destination. */
@inline
export function enterCallee(callee: Frame, frame: Frame, instruction: Instruction, returnMode: usize): Next {
  frame.pc = instruction.address;
  linkFrame(callee, frame, returnMode);
  return callee.code.entry;
}

export function executeCall(
  frame: Frame,
  instruction: CallInstruction,
  callee: Value,
  self: Value,
  keywords: Keywords,
  items: Vector,
  count: i32,
): Deferred {
  const given = count - keywordCountOf(keywords);
  if (!hasType(callee, functionType)) return startCallVector(callee, self, items, given, keywords);
  const result = begin(startFunction(cast<PyFunction>(callee), self, items, given, keywords));
  // The new frame has its own references, and `del` there should free an argument as it does on the fast paths.
  consumeSources(frame, instruction.list, count);
  return result;
}

/** The native that a call without `self` enters, or 0. */
@inline
function nativeEntryOf(callee: Value): u32 {
  if (hasType(callee, nativeFunctionType)) return cast<PyNativeFunction>(callee).definition.entry;
  if (!hasType(callee, typeType) || cast<PyType>(callee).has(TypeFlag.Heap)) return 0;
  const type = cast<PyType>(callee);
  const needsOnlyNew = type.slot(Slot.Initialize) == objectType.slot(Slot.Initialize) && type.slot(Slot.Construct) != 0;
  return needsOnlyNew ? type.slot(Slot.Construct) : typeType.slot(Slot.Call);
}

/** The same for an instance of a native type, such as a weak reference, unless a form of `Call` is meant for it. */
@inline
function callSlotOf(callee: Value): u32 {
  const type = typeOf(callee);
  const isOrdinary = !type.has(TypeFlag.Heap) && type != functionType && type != boundMethodType && !isType(callee);
  return isOrdinary ? type.slot(Slot.Call) : 0;
}

/** Fills the cache for a native that lives for ever: a static type, its method, or a function of a module. */
function rememberNative(instruction: CallInstruction, callee: Value, self: Value): bool {
  if (self) {
    const descriptor = cast<PyMethodDescriptor>(callee);
    if (!hasType(callee, methodDescriptorType) || typeOf(self) != descriptor.owner) return false;
    instruction.entry = descriptor.definition.entry;
    instruction.receiver = changetype<u32>(descriptor.owner);
  } else {
    instruction.entry = nativeEntryOf(callee);
    const isFunction = hasType(callee, nativeFunctionType);
    if (!instruction.entry || (isFunction && !keepForEver(cast<PyNativeFunction>(callee)))) return false;
    instruction.receiver = <u32>(isFunction ? cast<PyNativeFunction>(callee).self : callee);
  }
  return true;
}

@unmanaged
class KnownFunctions {
  /** By their definitions, so that importing a module again and again cannot make it grow. */
  functions: Own<PyDict | null>;
}

const known = staticData<KnownFunctions>();

export function keepForEver(native: PyNativeFunction): bool {
  if (!hasType(native.self, moduleType) || native.definition.kind != <u8>NativeKind.Function) return false;
  if (!known.functions) known.functions = newDict();
  const key = tagInt(changetype<usize>(native.definition));
  const kept = known.functions ? dictGet(known.functions!, key) : 0;
  // The table's growth is not charged, since the JIT adds to it too.
  const remaining = fuel.remaining;
  const isAdded = kept == ABSENT && dictSet(known.functions!, key, native.value);
  fuel.remaining = remaining;
  if (!isAdded) clearError();
  return isAdded || kept == native.value;
}

/** For the JIT: `receiver` is the code that was last called, and `entry` is how often that has changed. */
@inline
export function noteCallee(instruction: CallInstruction, callee: PyFunction): void {
  if (instruction.receiver != changetype<u32>(callee.code)) {
    instruction.receiver = changetype<u32>(callee.code);
    instruction.entry++;
  }
}

/** For the JIT: `receiver` is the method of a static type that the callee has bound, or 0, and `entry` its owner's type. */
function noteBoundNative(instruction: CallInstruction, callee: Value): void {
  const native = cast<PyNativeFunction>(callee);
  instruction.receiver = 0;
  if (!hasType(callee, nativeFunctionType) || !native.self) return;
  const found = lookupType(nativeBaseOf(typeOf(native.self)), native.definition.name);
  const method = cast<PyMethodDescriptor>(found);
  if (!hasType(found, methodDescriptorType) || method.definition != native.definition) return;
  if (changetype<usize>(method.owner) < heap.start) instruction.receiver = <u32>found;
  instruction.entry = observedType(native.self);
}

export function specializeCall(
  instruction: CallInstruction,
  callee: Value,
  self: Value,
  keywords: Keywords,
  items: Vector,
): void {
  const count = instruction.count;
  const isPlain = !keywords && !self;
  let form = Op.CallNative;
  instruction.known = <u32>callee;
  instruction.firstType = count ? observedType(items[0]) : 0;
  instruction.secondType = count > 1 ? observedType(items[1]) : 0;
  if (hasType(callee, functionType)) {
    noteCallee(instruction, cast<PyFunction>(callee));
    const isDirect = !keywords && cast<PyFunction>(callee).code.directArity == count + <i32>(self != 0);
    form = isDirect ? Op.CallPython : Op.CallPythonGeneral;
  } else if (hasType(callee, boundMethodType)) {
    instruction.entry = instruction.receiver = 0;
    form = Op.CallPythonGeneral;
  } else if (isType(callee) && cast<PyType>(callee).has(TypeFlag.Heap)) {
    form = Op.CallClass;
  } else if (isPlain && count == 1 && callee == interpreter.length) {
    form = Op.CallLength;
  } else if (isPlain && count == 1 && callee == typeType.value) {
    form = Op.CallTypeOf;
  } else if (isPlain && count == 2 && callee == interpreter.isInstance) {
    form = Op.CallIsInstance;
  } else if (self && !keywords && count == 1 && callee == interpreter.listAppend) {
    form = Op.CallListAppend;
  } else if (!keywords && count <= 2 && rememberNative(instruction, callee, self)) {
    form = self ? Op.CallKnownMethod : Op.CallKnownFunction;
  } else {
    noteBoundNative(instruction, callee);
  }
  instruction.opcode = <u8>form;
}

@fastPath(Op.CallPython)
function callPython(frame: Frame, instruction: CallInstruction): Next {
  const callee = read(frame, instruction.callee);
  const self = read(frame, instruction.self);
  if (!isReadyToCall(frame, callee, instruction.count + <i32>(self != 0))) return DECLINE;
  noteCallee(instruction, cast<PyFunction>(callee));
  const next = claimFrame(cast<PyFunction>(keep(frame, instruction.callee, callee)), cast<PyFunction>(callee).code);
  let parameters = next.registers;
  if (self) {
    parameters[0] = keep(frame, instruction.self, self);
    parameters = parameters.skip(1);
  }
  takeSources(frame, instruction.list, instruction.count, parameters);
  return switchTo(next, enterCallee(next, frame, instruction, instruction.following));
}

/** Enters a function with the call's arguments, however they bind. The frame then returns by the fast path. */
@inline
function enterFunction(frame: Frame, instruction: CallInstruction, callee: PyFunction, self: Value): Next {
  const count = instruction.count;
  const code = callee.code;
  const given = count + <i32>(self != 0);
  const defaults = callee.defaults;
  const missing = code.directArity - given;
  const isSimple = !instruction.keywords && <u32>missing <= <u32>(defaults ? defaults.length : 0);
  if (isSimple && code.spareFrames && hasRoomAbove(frame)) {
    const next = claimFrame(retain(callee), code);
    if (self) next.registers[0] = retain(self);
    takeSources(frame, instruction.list, count, next.registers.skip(<i32>(self != 0)));
    for (let index = 0; index < missing; index++) {
      next.registers[given + index] = retain(defaults!.items[defaults!.length - missing + index]);
    }
    enterCallee(next, frame, instruction, instruction.following);
  } else {
    frame.pc = instruction.address;
    const items = gatherSources(frame, instruction.list, count);
    if (!begin(startFunction(callee, self, items, count - keywordCountOf(instruction.keywords), instruction.keywords)))
      return 0;
    thread.frame.returnMode = instruction.following;
    consumeSources(frame, instruction.list, count);
  }
  consumeSource(frame, instruction.callee);
  consumeSource(frame, instruction.self);
  return thread.frame.code.entry;
}

export function callPythonGenerally(frame: Frame, instruction: CallInstruction): Next {
  let callee = read(frame, instruction.callee);
  let self = read(frame, instruction.self);
  if (!self && hasType(callee, boundMethodType)) {
    self = cast<PyBoundMethod>(callee).self;
    callee = cast<PyBoundMethod>(callee).callable;
  }
  if (!hasType(callee, functionType)) return runCall(frame, instruction);
  noteCallee(instruction, cast<PyFunction>(callee));
  const next = enterFunction(frame, instruction, cast<PyFunction>(callee), self);
  return next ? next : divert(0);
}

@fastPath(Op.CallPythonGeneral)
function callGeneral(frame: Frame, instruction: CallInstruction): Next {
  return transfer(callPythonGenerally(frame, instruction));
}

/** Makes an instance of an ordinary class, and enters its `__init__`. */
export function instantiate(frame: Frame, instruction: CallInstruction): Next {
  const callee = read(frame, instruction.callee);
  if (!isType(callee) || read(frame, instruction.self)) return runCall(frame, instruction);
  const type = cast<PyType>(callee);
  // For the JIT: the site has had several classes.
  if (instruction.known != <u32>callee) instruction.known = 0;
  const isOrdinary =
    type.slot(Slot.Construct) == objectType.slot(Slot.Construct) &&
    type.type.slot(Slot.Call) == typeType.slot(Slot.Call);
  const address = isOrdinary && !type.has(TypeFlag.Abstract) ? lookupAddress(type, "__init__") : 0;
  if (!address || !hasType(load<Value>(address), functionType)) return runCall(frame, instruction);
  frame.pc = instruction.address;
  const instance = newPlainInstance(type);
  const next = instance ? enterFunction(frame, instruction, cast<PyFunction>(load<Value>(address)), instance.value) : 0;
  if (next) thread.frame.instance = instance;
  else release(instance);
  return next ? next : divert(0);
}

@fastPath(Op.CallClass)
function callClass(frame: Frame, instruction: CallInstruction): Next {
  return transfer(instantiate(frame, instruction));
}

/** The loop is on the Wasm stack only as often as `runPendingFrame` allows, so this needs no check of depth. */
export function callNatively(frame: Frame, instruction: CallInstruction): Next {
  const callee = read(frame, instruction.callee);
  let self = read(frame, instruction.self);
  let entry: u32 = 0;
  if (self) {
    if (!hasType(callee, methodDescriptorType) || !isInstance(self, cast<PyMethodDescriptor>(callee).owner)) {
      return runCall(frame, instruction);
    }
    entry = cast<PyMethodDescriptor>(callee).definition.entry;
  } else {
    entry = nativeEntryOf(callee);
    if (!entry) entry = callSlotOf(callee);
    self = hasType(callee, nativeFunctionType) ? cast<PyNativeFunction>(callee).self : callee;
  }
  if (!entry || !hasNativeRoom()) return runCall(frame, instruction);
  frame.pc = instruction.address;
  const items = gatherSources(frame, instruction.list, instruction.count);
  const keywords = instruction.keywords;
  const result = call_indirect<Owned>(entry, self, items, instruction.count - keywordCountOf(keywords), keywords);
  if (!result || result == PENDING) return divert(result);
  consumeSource(frame, instruction.callee);
  consumeSource(frame, instruction.self);
  consumeSources(frame, instruction.list, instruction.count);
  writeResult(frame, instruction.destination, result);
  return instruction.following;
}

@fastPath(Op.CallNative)
function callNative(frame: Frame, instruction: CallInstruction): Next {
  return transfer(callNatively(frame, instruction));
}

@fastPath(Op.CallKnownMethod, Op.CallKnownFunction)
function callKnownNative(frame: Frame, instruction: CallInstruction, form: Op): Next {
  const self = read(frame, instruction.self);
  const isSuited = form == Op.CallKnownMethod ? typeOf(self) == changetype<PyType>(instruction.receiver) : !self;
  if (read(frame, instruction.callee) != <Value>instruction.known || !isSuited || !hasNativeRoom()) {
    return DECLINE;
  }
  frame.pc = instruction.address;
  const items = frame.outgoing;
  if (instruction.count) items[0] = read(frame, instruction.item(0));
  if (instruction.count > 1) items[1] = read(frame, instruction.item(1));
  const receiver = form == Op.CallKnownMethod ? self : <Value>instruction.receiver;
  const result = call_indirect<Owned>(instruction.entry, receiver, items, instruction.count, 0);
  if (!result || result == PENDING) return transfer(divert(result));
  consumeLasting(frame, instruction.callee, changetype<PyObject>(instruction.known));
  if (form == Op.CallKnownMethod) consumeSource(frame, instruction.self);
  if (instruction.count) consumeSource(frame, instruction.item(0));
  if (instruction.count > 1) consumeSource(frame, instruction.item(1));
  writeResult(frame, instruction.destination, result);
  return instruction.following;
}

@inline
export function isPlainCallOf(frame: Frame, instruction: CallInstruction, callee: Value): bool {
  return read(frame, instruction.callee) == callee && !read(frame, instruction.self);
}

@fastPath(Op.CallLength)
function callLength(frame: Frame, instruction: CallInstruction): Next {
  const subject = read(frame, instruction.item(0));
  if (!isPlainCallOf(frame, instruction, interpreter.length) || !isPointer(subject)) return DECLINE;
  let length: Value = 0;
  if (cast<PyObject>(subject).type.has(TypeFlag.StoresLength)) length = tagInt(itemCountOf(subject));
  else if (hasType(subject, rangeType) && cast<PyRange>(subject).isSmall) length = cast<PyRange>(subject).length;
  else return transfer(callNatively(frame, instruction));
  consumeLasting(frame, instruction.callee, cast<PyObject>(interpreter.length));
  consume(frame, instruction.item(0), subject);
  writeResult(frame, instruction.destination, length);
  return instruction.following;
}

@fastPath(Op.CallTypeOf)
function callTypeOf(frame: Frame, instruction: CallInstruction): Next {
  if (!isPlainCallOf(frame, instruction, typeType.value)) return DECLINE;
  const subject = read(frame, instruction.item(0));
  const type = retain(typeOf(subject));
  consumeLasting(frame, instruction.callee, typeType);
  consume(frame, instruction.item(0), subject);
  writeResult(frame, instruction.destination, type.value);
  return instruction.following;
}

/** `isinstance` where nothing can override it: 1, 0, or -1 for "ask the builtin". */
export function quickIsInstance(subject: Value, classes: Value): i32 {
  return quickIsSubclass(typeOf(subject), classes);
}

export function quickIsSubclass(type: PyType, classes: Value): i32 {
  if (type.value == classes) return 1;
  if (hasType(classes, tupleType) && itemCountOf(classes) < MANY_ITEMS) {
    for (let index = 0; index < itemCountOf(classes); index++) {
      const each = cast<PyTuple>(classes).items[index];
      const answer = isType(each) ? quickIsSubclass(type, each) : -1;
      if (answer) return answer;
    }
    return 0;
  }
  if (!hasType(classes, typeType)) return -1;
  if (isSubtype(type, cast<PyType>(classes))) return 1;
  return (type.version && type.honestVersion == type.version) || isHonest(type) ? 0 : -1;
}

function isHonest(type: PyType): bool {
  if (!hasGenericGetAttribute(type) || lookupAddress(type, "__class__") != lookupAddress(objectType, "__class__"))
    return false;
  type.honestVersion = type.version;
  return true;
}

@fastPath(Op.CallIsInstance)
function callIsInstance(frame: Frame, instruction: CallInstruction): Next {
  if (!isPlainCallOf(frame, instruction, interpreter.isInstance)) return DECLINE;
  const answer = quickIsInstance(read(frame, instruction.item(0)), read(frame, instruction.item(1)));
  if (answer < 0) return transfer(callNatively(frame, instruction));
  consumeLasting(frame, instruction.callee, cast<PyObject>(interpreter.isInstance));
  consumeSource(frame, instruction.item(0));
  consumeSource(frame, instruction.item(1));
  writeResult(frame, instruction.destination, boolValue(answer > 0));
  return instruction.following;
}

@fastPath(Op.CallListAppend)
function callListAppend(frame: Frame, instruction: CallInstruction): Next {
  const self = read(frame, instruction.self);
  if (read(frame, instruction.callee) != interpreter.listAppend || !isList(self)) return DECLINE;
  const list = cast<PyList>(self);
  if (list.length >= list.capacity && !tryGrowList(list)) return DECLINE;
  list.items[list.length] = take(frame, instruction.item(0));
  list.length++;
  consumeLasting(frame, instruction.callee, cast<PyObject>(interpreter.listAppend));
  consume(frame, instruction.self, self);
  if (instruction.destination) write(frame, instruction.destination, None);
  return instruction.following;
}

@fastPath(Op.Return)
function returnValue(frame: Frame, instruction: ReturnInstruction): Next {
  let result = take(frame, instruction.value);
  const next = frame.returnMode;
  if (next < <usize>ReturnMode.Count || frame.refcount != 1 || (frame.instance != null && result != None)) {
    frame.pc = instruction.address;
    return transfer(returnFrom(frame, result));
  }
  if (frame.instance) {
    result = valueOf(frame.instance);
    frame.instance = null;
  }
  const caller = frame.caller;
  thread.frame = caller;
  recycleFrame(frame);
  writeResult(caller, changetype<CallInstruction>(caller.pc).destination, result);
  return switchTo(caller, next);
}

/** A callable as error messages name it, such as `math.sqrt()`. */
export function describeCallable(callable: Value): PyStr | null {
  using name = getOptionalAttribute(callable, "__qualname__");
  if (!name || name == ABSENT) return name ? strOf(callable) : null;
  using module = getOptionalAttribute(callable, "__module__");
  if (!module) return null;
  if (!isStr(module) || equalStrings(cast<PyStr>(module), "builtins")) return `${showStr(name)}()`;
  return `${showStr(module)}.${showStr(name)}()`;
}

/** A lone `**mapping` is passed as it is. It is copied if anything could run before its items are taken. */
export function executeCallStar(callee: Value, positional: Value, named: Value): Deferred {
  if (hasType(positional, tupleType) && (!named || hasType(named, dictType)))
    return startCallSpread(callee, cast<PyTuple>(positional), cast<PyDict | null>(named));
  return startCallWithCopies(callee, positional, named);
}

function startCallWithCopies(callee: Value, positional: Value, named: Value): Deferred {
  using dict: PyDict | null = named ? newDict() : null;
  const merged = wait(!named ? None : dict ? executeDictMerge(valueOf(dict), named, callee) : 0);
  if (!succeeded(merged)) return 0;
  if (!isIterable(positional)) {
    using name = describeCallable(callee);
    return name ? raise(TypeError, `${name} argument after * must be an iterable, not ${typeName(positional)}`) : 0;
  }
  using items = wait(startTupleOf(positional));
  return items ? startCallSpread(callee, cast<PyTuple>(items), dict) : 0;
}

export function executeMakeFunction(
  frame: Frame,
  code: PyCode,
  defaults: Value,
  keywordDefaults: Value,
  annotate: Value,
  items: Vector,
  count: i32,
): PyFunction | null {
  if ((defaults && !checkOperand(defaults, tupleType)) || (keywordDefaults && !checkOperand(keywordDefaults, dictType)))
    return null;
  for (let index = 0; index < count; index++) if (!checkOperand(items[index], cellType)) return null;
  if (count != code.freeCount) return raise(SystemError, "bad bytecode: wrong number of cells");
  using made = newFunction(code, frame.globals);
  if (!made) return null;
  made.defaults = retain(cast<PyTuple | null>(defaults));
  made.keywordDefaults = retain(cast<PyDict | null>(keywordDefaults));
  made.annotate = retain(annotate);
  if (count) made.closure = tupleFrom(items, count);
  if (count && !made.closure) return null;
  return made;
}
