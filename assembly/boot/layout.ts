// What the JIT needs to know of the core. The build asks once, and writes the answer to host/generated/layout.ts.

import { Access, AttributeEntry } from "../eval/caches/attribute-cache";
import { codeType, PyCode } from "../eval/code";
import { Frame, ReturnMode } from "../eval/frame";
import { fuel, Fuel, refuelInPlace } from "../eval/fuel";
import { coroutineType, GeneratorState, generatorType, PyGenerator } from "../eval/generator";
import { keepForEver, quickIsInstance, quickIsSubclass } from "../eval/instructions/calls";
import { findSuperMethod } from "../eval/instructions/super";
import { findHandler, Handler } from "../eval/link";
import { SPARE_HEADROOM } from "../eval/run";
import { WINDOW_UNITS } from "../eval/stack";
import { interpreter, InterpreterState, thread, ThreadState } from "../eval/thread";
import { describeHandlers } from "../generated/instructions";
import { DEBUG } from "../generated/options";
import { free } from "../heap/allocator";
import { Contents, heap } from "../heap/blocks";
import { interrupts, Interrupts } from "../heap/interrupts";
import { currentPageAddress, MAX_SMALL_SIZE, Page } from "../heap/pages";
import { destroy } from "../heap/references";
import {
  awaitCoroutine,
  awaitItem,
  callAnything,
  callNativeEntry,
  concludeDirectCall,
  COUNT_SHIFT,
  invoke,
  invokeInitializer,
  invokeLoosely,
  invokeOperator,
  nextOrEnd,
  OWNS_CALLEE,
  reconsider,
  resumeGenerator,
} from "../jit/calls";
import { leaveAfterCall, leaveUnit, MAX_INLINE_DEPTH } from "../jit/entering";
import { FieldForm, newBareFunction, ShadowFrame, Source } from "../jit/frames";
import {
  allocateSlowly,
  areEqualStrings,
  bindNativeMethod,
  buildString,
  commonDivisor,
  compareNumbers,
  concatenatePair,
  exponential,
  extendString,
  findAttribute,
  findCachedMethod,
  findSequenceItem,
  finishIterator,
  formatTaggedInt,
  makeDict,
  makeKeywordDict,
  makeList,
  makeListOf,
  makeSuper,
  naturalLogarithm,
  nextDictEntry,
  nextSetEntry,
  orDecline,
  orderOfShort,
  takeSlice,
  truthOfValue,
} from "../jit/helpers";
import {
  describeUsualLoad,
  findBuiltinsVariable,
  findClass,
  findContextMethod,
  findMatchArguments,
  findSpecialMethod,
  findTupleConstructor,
  findVariable,
  isLiveContainer,
  isPlainClass,
  isTupleConstructor,
} from "../jit/queries";
import { restartList, restartLoop, restartNext, restartSet, restartSlot, restartWithList } from "../jit/restarts";
import { addPlainElement, findPlainElement, findPlainEntry, makeSet, setPlainItem } from "../jit/tables";
import {
  changesOf,
  compiled,
  CompiledCode,
  CompiledUnit,
  dropDependents,
  dropUnit,
  installUnit,
  isDefinition,
  LARGEST_DEFERRED_FRAME,
  markVariable,
  newUnit,
} from "../jit/units";
import { arrayType, PyArray } from "../modules/array/array";
import { enumerateType, PyEnumerate } from "../modules/builtins/enumerate";
import { restartExtreme, restartFindTruth } from "../modules/builtins/reductions";
import { restartSum } from "../modules/builtins/sum";
import { PyZip, zipType } from "../modules/builtins/zip";
import { cacheWrapperType, findCachedResult } from "../modules/functools/cache";
import { takeDelegateResult } from "../object/iteration";
import { NativeDefinition } from "../object/native";
import { Shape } from "../object/shapes";
import { Slot } from "../object/slots";
import { objectType, PyType, TypeFlag, typeType } from "../object/type";
import { ABSENT, False, None, NotImplemented, PENDING, PyObject, True } from "../object/value";
import { bytearrayType } from "../types/bytes/bytearray";
import { bytesType, PyBytes } from "../types/bytes/bytes";
import { bytearrayIteratorType, bytesIteratorType } from "../types/bytes/sequence";
import { superType } from "../types/classes/super";
import { complexType, PyComplex } from "../types/complex/complex";
import { DictEntry, dictType, FOLD_FACTOR, PyDict } from "../types/dict/dict";
import {
  dictItemIteratorType,
  dictKeyIteratorType,
  dictValueIteratorType,
  PyDictIterator,
} from "../types/dict/iterators";
import { BaseException, IndexError, KeyError, StopIteration } from "../types/exceptions/hierarchy";
import { floatType, PyFloat } from "../types/float/float";
import { cosine, sine } from "../types/float/functions/trigonometry";
import { hypotenuse } from "../types/float/functions/wide";
import { floatQuotient, floatRemainder, raiseToPower } from "../types/float/slots";
import {
  boundMethodType,
  cellType,
  classMethodType,
  functionType,
  nativeFunctionType,
  PyBoundMethod,
  PyCell,
  PyFunction,
  PyMethodDecorator,
  PyNativeFunction,
} from "../types/functions/callables";
import { methodDescriptorType, PyMethodDescriptor } from "../types/functions/descriptors";
import { sendStepType } from "../types/generators/asynchronous";
import { boolType, intType } from "../types/int/int";
import { listType, PyList, tryGrowList } from "../types/list/list";
import { moduleType, PyModule } from "../types/module";
import { PyRangeIterator, rangeIteratorType } from "../types/range/range-iterator";
import { PyRange, rangeType } from "../types/range/range";
import { listIteratorType, PySequenceIterator, tupleIteratorType } from "../types/sequence-iterator";
import { ORDER_UNKNOWN } from "../types/sequences/order";
import { listReverseIteratorType } from "../types/sequences/reversed";
import { setIteratorType } from "../types/set/iterator";
import { frozenSetType, setType } from "../types/set/set";
import { noneType } from "../types/singletons";
import { newBuilder, StringBuilder } from "../types/str/builder";
import { asciiIteratorType } from "../types/str/slots";
import { latin1Character, PyStr, strType } from "../types/str/string";
import { emptyTuple, PyTuple, tupleType } from "../types/tuple/tuple";

function put(text: StringBuilder, name: PyStr, number: u32): void {
  text.add(name).add(": ").addInteger(number).add(", ");
}

function describeStructs(text: StringBuilder): void {
  text.add("object: { ");
  put(text, "type", offsetof<PyObject>("type"));
  text.add("},\n");
  text.add("frame: { ");
  put(text, "callee", offsetof<Frame>("callee"));
  put(text, "code", offsetof<Frame>("code"));
  put(text, "globals", offsetof<Frame>("globals"));
  put(text, "real", offsetof<ShadowFrame>("real"));
  put(text, "previous", offsetof<Frame>("previous"));
  put(text, "pc", offsetof<Frame>("pc"));
  put(text, "depth", offsetof<Frame>("depth"));
  put(text, "namespace", offsetof<Frame>("namespace"));
  put(text, "spill", offsetof<Frame>("spill"));
  put(text, "registers", offsetof<Frame>());
  text.add("},\n");
  text.add("code: { ");
  put(text, "directArity", offsetof<PyCode>("directArity"));
  put(text, "instructions", offsetof<PyCode>("instructions"));
  put(text, "entry", offsetof<PyCode>("entry"));
  put(text, "direct", offsetof<PyCode>("direct"));
  put(text, "serial", offsetof<PyCode>("serial"));
  put(text, "localCount", offsetof<PyCode>("localCount"));
  put(text, "freeCount", offsetof<PyCode>("freeCount"));
  put(text, "argumentCount", offsetof<PyCode>("argumentCount"));
  put(text, "positionalOnlyCount", offsetof<PyCode>("positionalOnlyCount"));
  put(text, "keywordOnlyCount", offsetof<PyCode>("keywordOnlyCount"));
  put(text, "registerCount", offsetof<PyCode>("registerCount"));
  put(text, "frameSize", offsetof<PyCode>("frameSize"));
  put(text, "flags", offsetof<PyCode>("flags"));
  put(text, "localNames", offsetof<PyCode>("localNames"));
  put(text, "qualifiedName", offsetof<PyCode>("qualifiedName"));
  put(text, "executable", offsetof<PyCode>("executable"));
  put(text, "handlers", offsetof<PyCode>("handlers"));
  put(text, "handlerCount", offsetof<PyCode>("handlerCount"));
  put(text, "constantsOffset", offsetof<PyCode>("constantsOffset"));
  put(text, "isKnownToHost", offsetof<PyCode>("isKnownToHost"));
  text.add("},\n");
  text.add("function: { ");
  put(text, "code", offsetof<PyFunction>("code"));
  put(text, "globals", offsetof<PyFunction>("globals"));
  put(text, "builtins", offsetof<PyFunction>("builtins"));
  put(text, "annotate", offsetof<PyFunction>("annotate"));
  put(text, "closure", offsetof<PyFunction>("closure"));
  put(text, "defaults", offsetof<PyFunction>("defaults"));
  put(text, "keywordDefaults", offsetof<PyFunction>("keywordDefaults"));
  text.add("},\n");
  text.add("type: { ");
  put(text, "flags", offsetof<PyType>("flags"));
  put(text, "version", offsetof<PyType>("version"));
  put(text, "name", offsetof<PyType>("name"));
  put(text, "rootShape", offsetof<PyType>("rootShape"));
  put(text, "basicSize", offsetof<PyType>("basicSize"));
  put(text, "attributesOffset", offsetof<PyType>("attributesOffset"));
  put(text, "mro", offsetof<PyType>("mro"));
  put(text, "slots", offsetof<PyType>());
  text.add("},\n");
  text.add("shape: { ");
  put(text, "inlineCapacity", offsetof<Shape>("inlineCapacity"));
  text.add("},\n");
  text.add("module: { ");
  put(text, "attributeValues", offsetof<PyModule>("attributeValues"));
  text.add("},\n");
  text.add("dict: { ");
  put(text, "version", offsetof<PyDict>("version"));
  put(text, "mask", offsetof<PyDict>("mask"));
  put(text, "entries", offsetof<PyDict>("entries"));
  put(text, "entrySize", offsetof<DictEntry>());
  put(text, "value", offsetof<DictEntry>("value"));
  put(text, "foldFactor", FOLD_FACTOR);
  text.add("},\n");
  text.add("list: { ");
  put(text, "length", offsetof<PyList>("length"));
  put(text, "capacity", offsetof<PyList>("capacity"));
  put(text, "items", offsetof<PyList>("items"));
  text.add("},\n");
  text.add("tuple: { ");
  put(text, "items", offsetof<PyTuple>());
  text.add("},\n");
  text.add("str: { ");
  put(text, "shift", offsetof<PyStr>("shift"));
  put(text, "isAscii", offsetof<PyStr>("isAscii"));
  put(text, "isInterned", offsetof<PyStr>("isInterned"));
  put(text, "hash", offsetof<PyStr>("hash"));
  put(text, "data", offsetof<PyStr>());
  text.add("},\n");
  text.add("bytes: { ");
  put(text, "data", offsetof<PyBytes>());
  text.add("},\n");
  text.add("buffer: { ");
  put(text, "data", offsetof<PyArray>("data"));
  put(text, "code", offsetof<PyArray>("code"));
  text.add("},\n");
  text.add("generator: { ");
  put(text, "state", offsetof<PyGenerator>("state"));
  put(text, "created", GeneratorState.Created);
  text.add("},\n");
  text.add("float: { ");
  put(text, "number", offsetof<PyFloat>("number"));
  text.add("},\n");
  text.add("complex: { ");
  put(text, "real", offsetof<PyComplex>("real"));
  put(text, "imag", offsetof<PyComplex>("imag"));
  text.add("},\n");
  text.add("cell: { ");
  put(text, "contents", offsetof<PyCell>("contents"));
  text.add("},\n");
  text.add("method: { ");
  put(text, "callable", offsetof<PyBoundMethod>("callable"));
  put(text, "self", offsetof<PyBoundMethod>("self"));
  text.add("},\n");
  text.add("decorator: { ");
  put(text, "callable", offsetof<PyMethodDecorator>("callable"));
  text.add("},\n");
  text.add("range: { ");
  put(text, "start", offsetof<PyRange>("start"));
  put(text, "stop", offsetof<PyRange>("stop"));
  put(text, "step", offsetof<PyRange>("step"));
  put(text, "length", offsetof<PyRange>("length"));
  text.add("},\n");
  text.add("rangeIterator: { ");
  put(text, "current", offsetof<PyRangeIterator>("current"));
  put(text, "step", offsetof<PyRangeIterator>("step"));
  put(text, "remaining", offsetof<PyRangeIterator>("remaining"));
  text.add("},\n");
  text.add("iterator: { ");
  put(text, "sequence", offsetof<PySequenceIterator>("sequence"));
  put(text, "index", offsetof<PySequenceIterator>("index"));
  text.add("},\n");
  text.add("dictIterator: { ");
  put(text, "dict", offsetof<PyDictIterator>("dict"));
  text.add("},\n");
  text.add("enumerate: { ");
  put(text, "source", offsetof<PyEnumerate>("source"));
  put(text, "index", offsetof<PyEnumerate>("index"));
  put(text, "pair", offsetof<PyEnumerate>("pair"));
  text.add("},\n");
  text.add("zip: { ");
  put(text, "sources", offsetof<PyZip>("sources"));
  put(text, "row", offsetof<PyZip>("row"));
  put(text, "callable", offsetof<PyZip>("callable"));
  put(text, "isStrict", offsetof<PyZip>("isStrict"));
  text.add("},\n");
  text.add("native: { ");
  put(text, "definition", offsetof<PyNativeFunction>("definition"));
  put(text, "self", offsetof<PyNativeFunction>("self"));
  text.add("},\n");
  text.add("descriptor: { ");
  put(text, "owner", offsetof<PyMethodDescriptor>("owner"));
  put(text, "name", offsetof<PyMethodDescriptor>("name"));
  put(text, "definition", offsetof<PyMethodDescriptor>("definition"));
  text.add("},\n");
  text.add("definition: { ");
  put(text, "entry", offsetof<NativeDefinition>("entry"));
  put(text, "takesRest", offsetof<NativeDefinition>("takesRest"));
  put(text, "takesAnyKeywords", offsetof<NativeDefinition>("takesAnyKeywords"));
  put(text, "owner", offsetof<NativeDefinition>("owner"));
  put(text, "name", offsetof<NativeDefinition>("name"));
  text.add("},\n");
  text.add("entry: { ");
  put(text, "access", offsetof<AttributeEntry>("access"));
  text.add("},\n");
  text.add("handler: { ");
  put(text, "target", offsetof<Handler>("target"));
  put(text, "register", offsetof<Handler>("register"));
  text.add("},\n");
  text.add("page: { ");
  put(text, "firstFree", offsetof<Page>("firstFree"));
  text.add("},\n");
  text.add("unit: { ");
  put(text, "target", offsetof<CompiledUnit>("target"));
  put(text, "entry", offsetof<CompiledUnit>("entry"));
  put(text, "stackSize", offsetof<CompiledUnit>("stackSize"));
  put(text, "code", offsetof<CompiledUnit>("code"));
  put(text, "isFunction", offsetof<CompiledUnit>("isFunction"));
  put(text, "parameterCount", offsetof<CompiledUnit>("parameterCount"));
  put(text, "rebound", offsetof<CompiledUnit>("rebound"));
  put(text, "routeCount", offsetof<CompiledUnit>("routeCount"));
  put(text, "assumptionCount", offsetof<CompiledUnit>("assumptionCount"));
  put(text, "inlinedCount", offsetof<CompiledUnit>("inlinedCount"));
  put(text, "words", offsetof<CompiledUnit>());
  text.add("},\n");
}

function describeConstants(text: StringBuilder): void {
  text.add("address: { ");
  put(text, "none", <u32>None);
  put(text, "true", <u32>True);
  put(text, "false", <u32>False);
  put(text, "pending", <u32>PENDING);
  put(text, "absent", <u32>ABSENT);
  put(text, "notImplemented", <u32>NotImplemented);
  put(text, "characters", changetype<usize>(latin1Character(0)));
  put(text, "frame", changetype<usize>(thread) + offsetof<ThreadState>("frame"));
  put(text, "methodSelf", changetype<usize>(thread) + offsetof<ThreadState>("methodSelf"));
  put(text, "mask", changetype<usize>(interrupts) + offsetof<Interrupts>("mask"));
  put(text, "fuel", changetype<usize>(fuel) + offsetof<Fuel>("remaining"));
  put(text, "isInCompiledCode", changetype<usize>(fuel) + offsetof<Fuel>("isInCompiledCode"));
  put(text, "isBetweenInstructions", changetype<usize>(fuel) + offsetof<Fuel>("isBetweenInstructions"));
  put(text, "stack", changetype<usize>(compiled) + offsetof<CompiledCode>("stack"));
  put(text, "stackEnd", changetype<usize>(compiled) + offsetof<CompiledCode>("end"));
  put(text, "headroom", changetype<usize>(thread) + offsetof<ThreadState>("nativeHeadroom"));
  put(text, "floor", changetype<usize>(thread) + offsetof<ThreadState>("nativeFloor"));
  put(text, "recursionLimit", changetype<usize>(interpreter) + offsetof<InterpreterState>("recursionLimit"));
  put(text, "stackTop", changetype<usize>(compiled) + offsetof<CompiledCode>("top"));
  put(text, "emptyTuple", changetype<usize>(emptyTuple));
  put(text, "heap", heap.start);
  put(text, "builtins", changetype<usize>(interpreter) + offsetof<InterpreterState>("builtins"));
  text.add("},\n");
  text.add("types: { ");
  put(text, "object", changetype<usize>(objectType));
  put(text, "type", changetype<usize>(typeType));
  put(text, "function", changetype<usize>(functionType));
  put(text, "baseException", changetype<usize>(BaseException));
  put(text, "keyError", changetype<usize>(KeyError));
  put(text, "indexError", changetype<usize>(IndexError));
  put(text, "stopIteration", changetype<usize>(StopIteration));
  put(text, "boundMethod", changetype<usize>(boundMethodType));
  put(text, "classMethod", changetype<usize>(classMethodType));
  put(text, "nativeFunction", changetype<usize>(nativeFunctionType));
  put(text, "methodDescriptor", changetype<usize>(methodDescriptorType));
  put(text, "module", changetype<usize>(moduleType));
  put(text, "cell", changetype<usize>(cellType));
  put(text, "super", changetype<usize>(superType));
  put(text, "bool", changetype<usize>(boolType));
  put(text, "int", changetype<usize>(intType));
  put(text, "float", changetype<usize>(floatType));
  put(text, "str", changetype<usize>(strType));
  put(text, "bytes", changetype<usize>(bytesType));
  put(text, "bytearray", changetype<usize>(bytearrayType));
  put(text, "array", changetype<usize>(arrayType));
  put(text, "list", changetype<usize>(listType));
  put(text, "tuple", changetype<usize>(tupleType));
  put(text, "dict", changetype<usize>(dictType));
  put(text, "set", changetype<usize>(setType));
  put(text, "cacheWrapper", changetype<usize>(cacheWrapperType));
  put(text, "sendStep", changetype<usize>(sendStepType));
  put(text, "frozenSet", changetype<usize>(frozenSetType));
  put(text, "complex", changetype<usize>(complexType));
  put(text, "generator", changetype<usize>(generatorType));
  put(text, "coroutine", changetype<usize>(coroutineType));
  put(text, "code", changetype<usize>(codeType));
  put(text, "range", changetype<usize>(rangeType));
  put(text, "rangeIterator", changetype<usize>(rangeIteratorType));
  put(text, "listIterator", changetype<usize>(listIteratorType));
  put(text, "tupleIterator", changetype<usize>(tupleIteratorType));
  put(text, "bytesIterator", changetype<usize>(bytesIteratorType));
  put(text, "bytearrayIterator", changetype<usize>(bytearrayIteratorType));
  put(text, "listReverseIterator", changetype<usize>(listReverseIteratorType));
  put(text, "setIterator", changetype<usize>(setIteratorType));
  put(text, "asciiIterator", changetype<usize>(asciiIteratorType));
  put(text, "dictKeyIterator", changetype<usize>(dictKeyIteratorType));
  put(text, "dictValueIterator", changetype<usize>(dictValueIteratorType));
  put(text, "dictItemIterator", changetype<usize>(dictItemIteratorType));
  put(text, "enumerate", changetype<usize>(enumerateType));
  put(text, "zip", changetype<usize>(zipType));
  put(text, "none", changetype<usize>(noneType));
  text.add("},\n");
  text.add("flag: { ");
  put(text, "int", TypeFlag.Int);
  put(text, "float", TypeFlag.Float);
  put(text, "str", TypeFlag.Str);
  put(text, "list", TypeFlag.List);
  put(text, "dict", TypeFlag.Dict);
  put(text, "sequence", TypeFlag.Sequence);
  put(text, "storesLength", TypeFlag.StoresLength);
  put(text, "heap", TypeFlag.Heap);
  put(text, "container", TypeFlag.Container);
  put(text, "finalizer", TypeFlag.Finalizer);
  put(text, "immutable", TypeFlag.Immutable);
  put(text, "methodLike", TypeFlag.MethodLike);
  put(text, "tuple", TypeFlag.Tuple);
  put(text, "actsAsTuple", TypeFlag.ActsAsTuple);
  put(text, "type", TypeFlag.Type);
  text.add("},\n");
  text.add("slot: { ");
  put(text, "truth", Slot.Truth);
  put(text, "length", Slot.Length);
  put(text, "descriptorGet", Slot.DescriptorGet);
  put(text, "descriptorSet", Slot.DescriptorSet);
  put(text, "hash", Slot.Hash);
  put(text, "absolute", Slot.Absolute);
  put(text, "next", Slot.Next);
  put(text, "greater", Slot.Greater);
  put(text, "iterate", Slot.Iterate);
  put(text, "initialize", Slot.Initialize);
  put(text, "call", Slot.Call);
  put(text, "getItem", Slot.GetItem);
  put(text, "setItem", Slot.SetItem);
  put(text, "contains", Slot.Contains);
  put(text, "less", Slot.Less);
  put(text, "equal", Slot.Equal);
  put(text, "add", Slot.Add);
  put(text, "reflectedAdd", Slot.ReflectedAdd);
  put(text, "concatenate", Slot.Concatenate);
  put(text, "negative", Slot.Negative);
  text.add("},\n");
  text.add("access: { ");
  put(text, "slot", Access.Slot);
  put(text, "overflow", Access.Overflow);
  put(text, "dictionary", Access.Dictionary);
  put(text, "classValue", Access.ClassValue);
  put(text, "unbound", Access.Unbound);
  put(text, "method", Access.Method);
  put(text, "classMethod", Access.ClassMethod);
  put(text, "descriptor", Access.Descriptor);
  put(text, "property", Access.Property);
  put(text, "getter", Access.Getter);
  put(text, "module", Access.Module);
  put(text, "newSlot", Access.NewSlot);
  text.add("},\n");
  text.add("source: { ");
  put(text, "slot", Source.Slot);
  put(text, "small", Source.Small);
  put(text, "wide", Source.Wide);
  put(text, "float", Source.Float);
  put(text, "object", Source.Object);
  put(text, "borrowed", Source.Borrowed);
  text.add("},\n");
  text.add("form: { ");
  put(text, "value", FieldForm.Value);
  put(text, "pointer", FieldForm.Pointer);
  put(text, "long", FieldForm.Long);
  put(text, "word", FieldForm.Word);
  put(text, "following", FieldForm.Following);
  text.add("},\n");
  text.add("constant: { ");
  put(text, "orderUnknown", ORDER_UNKNOWN);
  put(text, "isDebug", <u32>DEBUG);
  put(text, "enumerateSize", offsetof<PyEnumerate>());
  put(text, "zipSize", offsetof<PyZip>());
  put(text, "operatorMode", ReturnMode.Operator);
  put(text, "inlineDepth", MAX_INLINE_DEPTH);
  put(text, "spareHeadroom", SPARE_HEADROOM);
  put(text, "stackWindow", WINDOW_UNITS);
  put(text, "largestDeferredFrame", LARGEST_DEFERRED_FRAME);
  put(text, "ownsCallee", OWNS_CALLEE);
  put(text, "countShift", COUNT_SHIFT);
  put(text, "container", Contents.Container);
  put(text, "leaf", Contents.Leaf);
  put(text, "maxSmallSize", MAX_SMALL_SIZE);
  text.add("},\n");
}

function describeHelpers(text: StringBuilder): void {
  text.add("helper: { ");
  put(text, "newUnit", newUnit.index);
  put(text, "installUnit", installUnit.index);
  put(text, "dropUnit", dropUnit.index);
  put(text, "dropDependents", dropDependents.index);
  put(text, "changesOf", changesOf.index);
  put(text, "markVariable", markVariable.index);
  put(text, "isDefinition", isDefinition.index);
  put(text, "keepForEver", keepForEver.index);
  put(text, "currentPageAddress", currentPageAddress.index);
  put(text, "free", free.index);
  put(text, "isLiveContainer", isLiveContainer.index);
  put(text, "findClass", findClass.index);
  put(text, "findVariable", findVariable.index);
  put(text, "findBuiltinsVariable", findBuiltinsVariable.index);
  put(text, "findSpecialMethod", findSpecialMethod.index);
  put(text, "findContextMethod", findContextMethod.index);
  put(text, "isPlainClass", isPlainClass.index);
  put(text, "quickIsSubclass", quickIsSubclass.index);
  put(text, "leaveUnit", leaveUnit.index);
  put(text, "leaveAfterCall", leaveAfterCall.index);
  put(text, "refuelInPlace", refuelInPlace.index);
  put(text, "invoke", invoke.index);
  put(text, "makeSuper", makeSuper.index);
  put(text, "makeKeywordDict", makeKeywordDict.index);
  put(text, "invokeLoosely", invokeLoosely.index);
  put(text, "nextOrEnd", nextOrEnd.index);
  put(text, "findHandler", findHandler.index);
  put(text, "findSequenceItem", findSequenceItem.index);
  put(text, "bindNativeMethod", bindNativeMethod.index);
  put(text, "concludeDirectCall", concludeDirectCall.index);
  put(text, "invokeOperator", invokeOperator.index);
  put(text, "invokeInitializer", invokeInitializer.index);
  put(text, "callNativeEntry", callNativeEntry.index);
  put(text, "callAnything", callAnything.index);
  put(text, "resumeGenerator", resumeGenerator.index);
  put(text, "awaitCoroutine", awaitCoroutine.index);
  put(text, "awaitItem", awaitItem.index);
  put(text, "takeDelegateResult", takeDelegateResult.index);
  put(text, "findPlainEntry", findPlainEntry.index);
  put(text, "setPlainItem", setPlainItem.index);
  put(text, "orDecline", orDecline.index);
  put(text, "findPlainElement", findPlainElement.index);
  put(text, "addPlainElement", addPlainElement.index);
  put(text, "findCachedResult", findCachedResult.index);
  put(text, "compareNumbers", compareNumbers.index);
  put(text, "makeSet", makeSet.index);
  put(text, "restartSet", restartSet.index);
  put(text, "buildString", buildString.index);
  put(text, "formatTaggedInt", formatTaggedInt.index);
  put(text, "takeSlice", takeSlice.index);
  put(text, "findSuperMethod", findSuperMethod.index);
  put(text, "floatRemainder", floatRemainder.index);
  put(text, "floatQuotient", floatQuotient.index);
  put(text, "findAttribute", findAttribute.index);
  put(text, "findCachedMethod", findCachedMethod.index);
  put(text, "allocateSlowly", allocateSlowly.index);
  put(text, "newBareFunction", newBareFunction.index);
  put(text, "makeList", makeList.index);
  put(text, "makeListOf", makeListOf.index);
  put(text, "finishIterator", finishIterator.index);
  put(text, "restartLoop", restartLoop.index);
  put(text, "restartList", restartList.index);
  put(text, "restartWithList", restartWithList.index);
  put(text, "restartNext", restartNext.index);
  put(text, "restartSlot", restartSlot.index);
  put(text, "restartSum", restartSum.index);
  put(text, "restartFindTruth", restartFindTruth.index);
  put(text, "restartExtreme", restartExtreme.index);
  put(text, "reconsider", reconsider.index);
  put(text, "describeUsualLoad", describeUsualLoad.index);
  put(text, "findMatchArguments", findMatchArguments.index);
  put(text, "findTupleConstructor", findTupleConstructor.index);
  put(text, "isTupleConstructor", isTupleConstructor.index);
  put(text, "makeDict", makeDict.index);
  put(text, "nextDictEntry", nextDictEntry.index);
  put(text, "nextSetEntry", nextSetEntry.index);
  put(text, "orderOfShort", orderOfShort.index);
  put(text, "concatenatePair", concatenatePair.index);
  put(text, "extendString", extendString.index);
  put(text, "areEqualStrings", areEqualStrings.index);
  put(text, "truthOfValue", truthOfValue.index);
  put(text, "quickIsInstance", quickIsInstance.index);
  put(text, "destroy", destroy.index);
  put(text, "tryGrowList", tryGrowList.index);
  put(text, "hypotenuse", hypotenuse.index);
  put(text, "commonDivisor", commonDivisor.index);
  put(text, "sine", sine.index);
  put(text, "cosine", cosine.index);
  put(text, "exponential", exponential.index);
  put(text, "naturalLogarithm", naturalLogarithm.index);
  put(text, "raiseToPower", raiseToPower.index);
  text.add("},\n");
}

/** The body of an object literal: offsets by struct, fixed addresses, and the table indexes of helpers. */
export function describeLayout(): PyStr | null {
  const text = newBuilder();
  describeStructs(text);
  describeConstants(text);
  describeHelpers(text);
  describeHandlers(text);
  return text.addCharacter(0).finish();
}
