// The layouts of functions and of the objects that wrap them, and how each is bound and called.

import { startFunction } from "../../eval/arguments";
import { CodeFlag, PyCode } from "../../eval/code";
import { rootFrame } from "../../eval/frame";
import { interpreter, thread } from "../../eval/thread";
import { Contents } from "../../heap/blocks";
import { zeroWords } from "../../heap/bytes";
import { LayoutFlag, Own, Owned, retain, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { currentFrame } from "../../jit/frames";
import { startCallVector } from "../../object/calls";
import { Deferred, defineType } from "../../object/declarations";
import { allocateObject, newInstance } from "../../object/memory";
import { ModuleDefinition, NativeDefinition, NativeKind } from "../../object/native";
import { newRootShape, PyInstance, Shape } from "../../object/shapes";
import { Slot, startEntry } from "../../object/slots";
import { isInstance, PyType, TypeFlag } from "../../object/type";
import { cast, hasType, Keywords, None, orNone, PyObject, typeOf, valueOf, Vector } from "../../object/value";
import { dictFindString, dictGetString, dictType, dictVersionOf, PyDict } from "../dict/dict";
import { PyList } from "../list/list";
import { moduleType, PyModule } from "../module";
import { PyStr } from "../str/string";
import { PyTuple } from "../tuple/tuple";

//  0 refcount | 4 type | 8 shape | 12 values | 16 code | 20 globals | 24 builtins | 32 closure | ...
@unmanaged
export class PyFunction extends PyInstance {
  code: Own<PyCode>;
  @member("__globals__")
  globals: Own<PyDict>;
  /** Any mapping. */
  @member("__builtins__")
  builtins: Owned;
  /** Cells, exactly one for each of the code's free variables. */
  @member("__closure__")
  closure: Own<PyTuple | null>;
  defaults: Own<PyTuple | null>;
  keywordDefaults: Own<PyDict | null>;
  name: Own<PyStr>;
  qualifiedName: Own<PyStr>;
  /** A frame borrows its code from its function, so code that `__code__` has replaced is kept here. */
  retiredCode: Own<PyList | null>;
  @mutableMember("__doc__")
  docstring: Owned;
  @mutableMember("__module__")
  module: Owned;
  annotate: Owned;
  annotations: Own<PyDict | null>;
  typeParameters: Own<PyTuple | null>;
}

/** A function written in Python. */
export const functionType = defineType<PyFunction>(
  "function",
  TypeFlag.HasDict | TypeFlag.MethodLike | TypeFlag.AllowsWeakReferences,
);

/** The builtins that code with these globals sees, borrowed. */
export function builtinsFor(globals: PyDict): Value {
  const builtins = dictGetString(globals, "__builtins__");
  if (builtins) return isInstance(builtins, moduleType) ? cast<PyModule>(builtins).dict.value : builtins;
  return thread.frame == rootFrame ? interpreter.builtins.value : currentFrame().callee.builtins;
}

/** Where `__builtins__` and `__name__` are in the globals of the last function made, while they have this version. */
@unmanaged
class GlobalsCache {
  version: u32;
  builtins: usize;
  name: usize;
}

const lastGlobals = staticData<GlobalsCache>();

function rememberGlobals(globals: PyDict): bool {
  const builtins = dictFindString(globals, "__builtins__");
  const name = dictFindString(globals, "__name__");
  if (builtins < 0 || name < 0 || !dictVersionOf(globals)) return false;
  lastGlobals.version = globals.version;
  lastGlobals.builtins = globals.entry(builtins).valueAddress;
  lastGlobals.name = globals.entry(name).valueAddress;
  return true;
}

/** The caller supplies a closure if the code has free variables. */
export function newFunction(code: PyCode, globals: PyDict): PyFunction | null {
  const shape = functionType.rootShape ? functionType.rootShape : newRootShape(functionType);
  const made = shape ? allocateObject<PyFunction>(functionType, offsetof<PyFunction>(), Contents.Container) : null;
  if (!made) return null;
  zeroWords(changetype<usize>(made) + 8, ((offsetof<PyFunction>() + 7) & ~7) - 8);
  made.shape = changetype<Shape>(shape);
  made.code = retain(code);
  made.globals = retain(globals);
  const isKnown = (globals.version != 0 && globals.version == lastGlobals.version) || rememberGlobals(globals);
  const builtins = isKnown ? load<Value>(lastGlobals.builtins) : 0;
  if (hasType(builtins, moduleType)) made.builtins = retain(cast<PyModule>(builtins).dict.value);
  else made.builtins = retain(hasType(builtins, dictType) ? builtins : builtinsFor(globals));
  made.name = retain(code.name);
  made.qualifiedName = retain(code.qualifiedName);
  made.module = retain(isKnown ? load<Value>(lastGlobals.name) : dictGetString(globals, "__name__"));
  if (code.has(CodeFlag.HasDocstring) && code.constants.length) made.docstring = retain(code.constants.items[0]);
  return made;
}

@slot(Slot.Call)
function callFunction(self: PyFunction, items: Vector, count: i32, keywords: Keywords): Deferred {
  return startFunction(self, 0, items, count, keywords);
}

@slot(Slot.DescriptorGet)
function bindFunction(self: PyFunction, instance: Value): Owned {
  return instance && instance != None ? valueOf(newBoundMethod(self.value, instance)) : retain(self.value);
}

//  0 refcount | 4 type | 8 callable | 16 self
@unmanaged
export class PyBoundMethod extends PyObject {
  @member("__func__")
  callable: Owned;
  @member("__self__")
  self: Owned;
}

/** A callable, bound to its first argument. */
export const boundMethodType = defineType<PyBoundMethod>("method", TypeFlag.AllowsWeakReferences);

export function newBoundMethod(callable: Value, self: Value): PyBoundMethod | null {
  const method = allocateObject<PyBoundMethod>(boundMethodType, offsetof<PyBoundMethod>(), Contents.Container);
  if (!method) return null;
  method.callable = retain(callable);
  method.self = retain(self);
  return method;
}

@slot(Slot.Call)
function callBoundMethod(self: PyBoundMethod, items: Vector, count: i32, keywords: Keywords): Deferred {
  return startCallVector(self.callable, self.self, items, count, keywords);
}

//  0 refcount | 4 type | 8 self | 16 module | 24 definition
@unmanaged
export class PyNativeFunction extends PyObject {
  /** A module, an instance or a type. 0 for a static method. */
  @member("__self__")
  self: Owned;
  @mutableMember("__module__")
  module: Owned;
  definition: NativeDefinition;
}

export const nativeFunctionType = defineType<PyNativeFunction>(
  "builtin_function_or_method",
  TypeFlag.AllowsWeakReferences,
);

export function newNativeFunction(definition: NativeDefinition, self: Value): PyNativeFunction | null {
  const native = allocateObject<PyNativeFunction>(nativeFunctionType, offsetof<PyNativeFunction>(), Contents.Container);
  if (!native) return null;
  const isInModule = definition.kind == <u8>NativeKind.Function && definition.owner != 0;
  native.self = retain(self);
  native.module = isInModule ? changetype<ModuleDefinition>(definition.owner).name.value : 0;
  native.definition = definition;
  return native;
}

@slot(Slot.Call)
function callNativeFunction(self: PyNativeFunction, items: Vector, count: i32, keywords: Keywords): Deferred {
  return startEntry(self.definition.entry, self.self, items, count, keywords);
}

/** The layout of staticmethod and classmethod. `callable` is 0 until `__init__` has run. */
@unmanaged
export class PyMethodDecorator extends PyInstance {
  callable: Owned;
}

/** Makes a function in a class take no implicit first argument. */
export const staticMethodType = defineType<PyMethodDecorator>("staticmethod", TypeFlag.Base | TypeFlag.HasDict);
/** Makes a function in a class take the class as its first argument. */
export const classMethodType = defineType<PyMethodDecorator>("classmethod", TypeFlag.Base | TypeFlag.HasDict);

export function newMethodDecorator(type: PyType, callable: Value): PyMethodDecorator | null {
  const decorator = newInstance<PyMethodDecorator>(type);
  if (decorator) decorator.callable = retain(callable);
  return decorator;
}

@slot(Slot.DescriptorGet, staticMethodType)
function bindStaticMethod(self: PyMethodDecorator): Value {
  return orNone(self.callable);
}

@slot(Slot.DescriptorGet, classMethodType)
function bindToClass(self: PyMethodDecorator, instance: Value, owner: Value): PyBoundMethod | null {
  return newBoundMethod(orNone(self.callable), owner ? owner : typeOf(instance).value);
}

/** Each function is 0 if there is none. */
@unmanaged
export class PyProperty extends PyObject {
  @member("fget")
  getter: Owned;
  @member("fset")
  setter: Owned;
  @member("fdel")
  deleter: Owned;
  @mutableMember("__doc__")
  docstring: Owned;
  name: Owned;
  tookGetterDocstring: bool;
}

/** An attribute that calls functions to get, set and delete its value. */
export const propertyType = defineType<PyProperty>("property", TypeFlag.Base);

//  0 refcount | 4 type | 8 contents
@unmanaged
export class PyCell extends PyObject {
  /** 0 while it is empty. */
  contents: Owned;
}

/** A variable that nested functions share. */
export const cellType = defineType<PyCell>("cell", LayoutFlag.HoldsFirstWord);

export function newCell(contents: Value): PyCell | null {
  const cell = allocateObject<PyCell>(cellType, offsetof<PyCell>(), Contents.Container);
  if (cell) cell.contents = retain(contents);
  return cell;
}
