// What the JIT needs to know of the core. The build asks once, and writes the answer to host/generated/layout.ts.

import { Access, AttributeEntry } from "../eval/caches/attribute-cache";
import { PyCode } from "../eval/code";
import { Frame, ReturnMode } from "../eval/frame";
import { fuel, Fuel } from "../eval/fuel";
import { quickIsInstance } from "../eval/instructions/calls";
import { interpreter, InterpreterState, thread, ThreadState } from "../eval/thread";
import { heap } from "../heap/blocks";
import { interrupts, Interrupts } from "../heap/interrupts";
import { destroy } from "../heap/references";
import {
  areEqualStrings,
  endIteration,
  findAttribute,
  findCachedMethod,
  getPlainItem,
  isLiveClass,
  isLiveContainer,
  makeInstance,
  makeList,
  makeListIterator,
  makeRangeIterator,
  makeTuple,
  plainInitializer,
  setPlainItem,
} from "./helpers";
import {
  callContains,
  callFrame,
  callNativeEntry,
  callNext,
  CompiledUnit,
  failUnit,
  interpretOne,
  leaveAfterCall,
  leaveUnit,
  MAX_INLINE_DEPTH,
  newUnit,
  putBorrowed,
  putFloat,
  refuelInPlace,
  restoreInlined,
  stockSpareFrame,
} from "./units";
import { NativeDefinition } from "../object/native";
import { Slot } from "../object/slots";
import { objectType, PyType, TypeFlag, typeType } from "../object/type";
import { ABSENT, False, None, NotImplemented, PENDING, PyObject, True } from "../object/value";
import { superType } from "../types/classes/super";
import { dictType, PyDict } from "../types/dict/dict";
import {
  cellType,
  functionType,
  nativeFunctionType,
  PyCell,
  PyFunction,
  PyNativeFunction,
} from "../types/functions/callables";
import { PyDescriptor } from "../types/functions/descriptors";
import { listType, PyList, tryGrowList } from "../types/list/list";
import { PyRangeIterator, rangeIteratorType } from "../types/range/range-iterator";
import { listIteratorType, PySequenceIterator, tupleIteratorType } from "../types/sequence-iterator";
import { newBuilder, StringBuilder } from "../types/str/builder";
import { asciiIteratorType } from "../types/str/slots";
import { latin1Character, PyStr, strType } from "../types/str/string";
import { PyTuple, tupleType } from "../types/tuple/tuple";

function put(text: StringBuilder, name: PyStr, number: u32): void {
  text.add(name).add(": ").addInteger(number).add(", ");
}

/** The body of an object literal: offsets by struct, fixed addresses, and the table indexes of helpers. */
export function describeLayout(): PyStr | null {
  const text = newBuilder();
  text.add("object: { ");
  put(text, "type", offsetof<PyObject>("type"));
  text.add("},\n");
  text.add("frame: { ");
  put(text, "callee", offsetof<Frame>("callee"));
  put(text, "code", offsetof<Frame>("code"));
  put(text, "globals", offsetof<Frame>("globals"));
  put(text, "previous", offsetof<Frame>("previous"));
  put(text, "pc", offsetof<Frame>("pc"));
  put(text, "continuation", offsetof<Frame>("continuation"));
  put(text, "generator", offsetof<Frame>("generator"));
  put(text, "depth", offsetof<Frame>("depth"));
  put(text, "namespace", offsetof<Frame>("namespace"));
  put(text, "instance", offsetof<Frame>("instance"));
  put(text, "extras", offsetof<Frame>("extras"));
  put(text, "registers", offsetof<Frame>());
  text.add("},\n");
  text.add("code: { ");
  put(text, "directArity", offsetof<PyCode>("directArity"));
  put(text, "spareFrames", offsetof<PyCode>("spareFrames"));
  put(text, "instructions", offsetof<PyCode>("instructions"));
  put(text, "entry", offsetof<PyCode>("entry"));
  put(text, "serial", offsetof<PyCode>("serial"));
  put(text, "localCount", offsetof<PyCode>("localCount"));
  put(text, "freeCount", offsetof<PyCode>("freeCount"));
  put(text, "argumentCount", offsetof<PyCode>("argumentCount"));
  put(text, "positionalOnlyCount", offsetof<PyCode>("positionalOnlyCount"));
  put(text, "keywordOnlyCount", offsetof<PyCode>("keywordOnlyCount"));
  put(text, "registerCount", offsetof<PyCode>("registerCount"));
  put(text, "flags", offsetof<PyCode>("flags"));
  put(text, "localNames", offsetof<PyCode>("localNames"));
  put(text, "qualifiedName", offsetof<PyCode>("qualifiedName"));
  put(text, "executable", offsetof<PyCode>("executable"));
  put(text, "handlers", offsetof<PyCode>("handlers"));
  put(text, "constantsOffset", offsetof<PyCode>("constantsOffset"));
  put(text, "isKnownToHost", offsetof<PyCode>("isKnownToHost"));
  text.add("},\n");
  text.add("function: { ");
  put(text, "code", offsetof<PyFunction>("code"));
  put(text, "globals", offsetof<PyFunction>("globals"));
  put(text, "builtins", offsetof<PyFunction>("builtins"));
  put(text, "closure", offsetof<PyFunction>("closure"));
  put(text, "defaults", offsetof<PyFunction>("defaults"));
  text.add("},\n");
  text.add("type: { ");
  put(text, "flags", offsetof<PyType>("flags"));
  put(text, "version", offsetof<PyType>("version"));
  put(text, "name", offsetof<PyType>("name"));
  put(text, "slots", offsetof<PyType>());
  text.add("},\n");
  text.add("dict: { ");
  put(text, "version", offsetof<PyDict>("version"));
  text.add("},\n");
  text.add("list: { ");
  put(text, "length", offsetof<PyList>("length"));
  put(text, "capacity", offsetof<PyList>("capacity"));
  put(text, "items", offsetof<PyList>("items"));
  put(text, "tupleItems", offsetof<PyTuple>());
  text.add("},\n");
  text.add("str: { ");
  put(text, "shift", offsetof<PyStr>("shift"));
  put(text, "data", offsetof<PyStr>());
  text.add("},\n");
  text.add("cell: { ");
  put(text, "contents", offsetof<PyCell>("contents"));
  text.add("},\n");
  text.add("range: { ");
  put(text, "current", offsetof<PyRangeIterator>("current"));
  put(text, "step", offsetof<PyRangeIterator>("step"));
  put(text, "remaining", offsetof<PyRangeIterator>("remaining"));
  text.add("},\n");
  text.add("iterator: { ");
  put(text, "sequence", offsetof<PySequenceIterator>("sequence"));
  put(text, "index", offsetof<PySequenceIterator>("index"));
  text.add("},\n");
  text.add("native: { ");
  put(text, "definition", offsetof<PyNativeFunction>("definition"));
  put(text, "module", offsetof<PyNativeFunction>("module"));
  text.add("},\n");
  text.add("descriptor: { ");
  put(text, "owner", offsetof<PyDescriptor>("owner"));
  put(text, "name", offsetof<PyDescriptor>("name"));
  text.add("},\n");
  text.add("definition: { ");
  put(text, "owner", offsetof<NativeDefinition>("owner"));
  put(text, "name", offsetof<NativeDefinition>("name"));
  text.add("},\n");
  text.add("entry: { ");
  put(text, "access", offsetof<AttributeEntry>("access"));
  text.add("},\n");
  text.add("unit: { ");
  put(text, "entry", offsetof<CompiledUnit>("entry"));
  text.add("},\n");
  text.add("address: { ");
  put(text, "none", <u32>None);
  put(text, "true", <u32>True);
  put(text, "false", <u32>False);
  put(text, "absent", <u32>ABSENT);
  put(text, "pending", <u32>PENDING);
  put(text, "notImplemented", <u32>NotImplemented);
  put(text, "characters", changetype<usize>(latin1Character(0)));
  put(text, "frame", changetype<usize>(thread) + offsetof<ThreadState>("frame"));
  put(text, "mask", changetype<usize>(interrupts) + offsetof<Interrupts>("mask"));
  put(text, "fuel", changetype<usize>(fuel) + offsetof<Fuel>("remaining"));
  put(text, "isInCompiledCode", changetype<usize>(fuel) + offsetof<Fuel>("isInCompiledCode"));
  put(text, "recursionLimit", changetype<usize>(interpreter) + offsetof<InterpreterState>("recursionLimit"));
  put(text, "heap", heap.start);
  put(text, "length", changetype<usize>(interpreter) + offsetof<InterpreterState>("length"));
  put(text, "isInstance", changetype<usize>(interpreter) + offsetof<InterpreterState>("isInstance"));
  put(text, "listAppend", changetype<usize>(interpreter) + offsetof<InterpreterState>("listAppend"));
  text.add("},\n");
  text.add("types: { ");
  put(text, "object", changetype<usize>(objectType));
  put(text, "type", changetype<usize>(typeType));
  put(text, "function", changetype<usize>(functionType));
  put(text, "list", changetype<usize>(listType));
  put(text, "tuple", changetype<usize>(tupleType));
  put(text, "str", changetype<usize>(strType));
  put(text, "dict", changetype<usize>(dictType));
  put(text, "cell", changetype<usize>(cellType));
  put(text, "super", changetype<usize>(superType));
  put(text, "rangeIterator", changetype<usize>(rangeIteratorType));
  put(text, "listIterator", changetype<usize>(listIteratorType));
  put(text, "tupleIterator", changetype<usize>(tupleIteratorType));
  put(text, "asciiIterator", changetype<usize>(asciiIteratorType));
  put(text, "nativeFunction", changetype<usize>(nativeFunctionType));
  text.add("},\n");
  text.add("constant: { ");
  put(text, "storesLength", TypeFlag.StoresLength);
  put(text, "truthSlot", Slot.Truth);
  put(text, "lengthSlot", Slot.Length);
  put(text, "descriptorGetSlot", Slot.DescriptorGet);
  put(text, "operatorMode", ReturnMode.Operator);
  put(text, "inlineDepth", MAX_INLINE_DEPTH);
  put(text, "slotAccess", Access.Slot);
  put(text, "overflowAccess", Access.Overflow);
  put(text, "classValueAccess", Access.ClassValue);
  put(text, "unboundAccess", Access.Unbound);
  put(text, "methodAccess", Access.Method);
  put(text, "propertyAccess", Access.Property);
  put(text, "getterAccess", Access.Getter);
  put(text, "newSlotAccess", Access.NewSlot);
  text.add("},\n");
  text.add("helper: { ");
  put(text, "newUnit", newUnit.index);
  put(text, "putBorrowed", putBorrowed.index);
  put(text, "putFloat", putFloat.index);
  put(text, "restoreInlined", restoreInlined.index);
  put(text, "leaveUnit", leaveUnit.index);
  put(text, "failUnit", failUnit.index);
  put(text, "leaveAfterCall", leaveAfterCall.index);
  put(text, "refuelInPlace", refuelInPlace.index);
  put(text, "callFrame", callFrame.index);
  put(text, "callNativeEntry", callNativeEntry.index);
  put(text, "callNext", callNext.index);
  put(text, "callContains", callContains.index);
  put(text, "interpretOne", interpretOne.index);
  put(text, "getPlainItem", getPlainItem.index);
  put(text, "setPlainItem", setPlainItem.index);
  put(text, "findAttribute", findAttribute.index);
  put(text, "findCachedMethod", findCachedMethod.index);
  put(text, "makeInstance", makeInstance.index);
  put(text, "makeTuple", makeTuple.index);
  put(text, "makeList", makeList.index);
  put(text, "makeListIterator", makeListIterator.index);
  put(text, "makeRangeIterator", makeRangeIterator.index);
  put(text, "endIteration", endIteration.index);
  put(text, "areEqualStrings", areEqualStrings.index);
  put(text, "plainInitializer", plainInitializer.index);
  put(text, "isLiveContainer", isLiveContainer.index);
  put(text, "isLiveClass", isLiveClass.index);
  put(text, "destroy", destroy.index);
  put(text, "stockSpareFrame", stockSpareFrame.index);
  put(text, "tryGrowList", tryGrowList.index);
  put(text, "quickIsInstance", quickIsInstance.index);
  text.add("},\n");
  return text.addCharacter(0).finish();
}
