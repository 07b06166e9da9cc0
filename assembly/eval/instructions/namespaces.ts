// Instructions on globals, builtins and the namespaces of modules and class bodies.
//
// A cache keeps the address of the value inside the dict, which holds while the dict's version does.

import { Frame, registerIndex } from "../frame";
import { raiseNameError, raiseUnbound, readCell } from "./variables";
import { Instruction } from "../link";
import { DECLINE, Next, take, write } from "../operands";
import { interpreter } from "../thread";
import {
  LoadFromMappingOrCellInstruction,
  LoadGlobalInstruction,
  LoadNameInstruction,
  Op,
  StoreGlobalInstruction,
  StoreNameInstruction,
} from "../../generated/instructions";
import { isPointer, releaseInline, retain, Value } from "../../heap/references";
import { compiled, noteRebinding } from "../../jit/units";
import { startImportAttribute } from "../../object/calls";
import { wait } from "../../object/continuation";
import { Deferred, Raised, Status } from "../../object/declarations";
import { raise, swallowError } from "../../object/errors";
import { startGetItem, startSetItem } from "../../object/protocols";
import { ABSENT, cast, hasType } from "../../object/value";
import {
  dictDelete,
  dictFindString,
  dictGet,
  dictGetString,
  dictSet,
  dictType,
  dictVersionOf,
  NOT_FOUND,
  PyDict,
} from "../../types/dict/dict";
import { Exception, KeyError, NameError } from "../../types/exceptions/hierarchy";
import { PyStr } from "../../types/str/string";

/** An item of any mapping, or ABSENT. */
export function startGetOptionalItem(mapping: Value, key: Value): Deferred {
  if (hasType(mapping, dictType)) return retain(dictGet(cast<PyDict>(mapping), key));
  const item = wait(startGetItem(mapping, key));
  return !item && swallowError(KeyError) ? ABSENT : item;
}

function raiseUndefined(name: PyStr): Raised {
  return raiseNameError(NameError, name, `name '${name}' is not defined`);
}

function startLoadBuiltin(frame: Frame, name: PyStr): Deferred {
  const value = wait(startGetOptionalItem(frame.callee.builtins, name.value));
  return value == ABSENT ? raiseUndefined(name) : value;
}

export function executeLoadGlobal(frame: Frame, name: PyStr): Deferred {
  const value = wait(startGetOptionalItem(frame.globals.value, name.value));
  return value == ABSENT ? startLoadBuiltin(frame, name) : value;
}

export function executeLoadFromMappingOrGlobal(frame: Frame, mapping: Value, name: PyStr): Deferred {
  const value = wait(startGetOptionalItem(mapping, name.value));
  return value == ABSENT ? executeLoadGlobal(frame, name) : value;
}

export function executeLoadFromMappingOrCell(
  frame: Frame,
  instruction: LoadFromMappingOrCellInstruction,
  mapping: Value,
): Deferred {
  const index: i32 = registerIndex(instruction.cell);
  if (index >= frame.code.localCount) return raiseUnbound(frame, instruction.cell);
  const value = wait(startGetOptionalItem(mapping, frame.code.localName(index).value));
  return value == ABSENT ? readCell(frame, instruction.cell) : value;
}

function namespaceOf(frame: Frame): Value {
  return frame.namespace ? frame.namespace : frame.globals.value;
}

export function executeLoadNamespace(frame: Frame): Value {
  return namespaceOf(frame);
}

export function executeLoadName(frame: Frame, name: PyStr): Deferred {
  const value = wait(startGetOptionalItem(namespaceOf(frame), name.value));
  if (value != ABSENT) return value;
  const global = dictGetString(frame.globals, name);
  return global ? retain(global) : startLoadBuiltin(frame, name);
}

export function executeStoreName(frame: Frame, name: PyStr, value: Value): Deferred {
  return startSetItem(namespaceOf(frame), name.value, value);
}

export function executeDeleteName(frame: Frame, name: PyStr): Deferred {
  const result = wait(startSetItem(namespaceOf(frame), name.value, 0));
  return result || !swallowError(Exception) ? result : raiseUndefined(name);
}

export function executeStoreGlobal(frame: Frame, name: PyStr, value: Value): Status {
  return dictSet(frame.globals, name.value, value);
}

export function executeDeleteGlobal(frame: Frame, name: PyStr): Status {
  const deleted = dictDelete(frame.globals, name.value);
  if (!deleted) return raiseUndefined(name);
  return deleted > 0;
}

export function executeLoadBuildClass(frame: Frame): Deferred {
  const value = wait(startGetOptionalItem(frame.callee.builtins, "__build_class__".value));
  return value == ABSENT ? raise(NameError, "__build_class__ not found") : value;
}

export function executeLoadIntrinsic(name: PyStr): Deferred {
  return startImportAttribute("_intrinsics", name);
}

/** The cache of all four instructions. */
@unmanaged
class NamespaceCache {
  version: u32;
  builtinsVersion: u32;
  valueAddress: usize;
}

/** Fills the cache and chooses a form. `inBuiltins` is the generic form for a store. */
function specializeName(frame: Frame, instruction: Instruction, name: PyStr, inGlobals: Op, inBuiltins: Op): void {
  const cache = changetype<NamespaceCache>(instruction.address + offsetof<LoadGlobalInstruction>("version"));
  const builtins = frame.callee.builtins;
  if (frame.globals.type != dictType || !hasType(builtins, dictType) || name == "__builtins__") return;
  const isGlobal = dictFindString(frame.globals, name) >= 0;
  const dict = isGlobal ? frame.globals : cast<PyDict>(builtins);
  const position = isGlobal || dict == interpreter.builtins ? dictFindString(dict, name) : NOT_FOUND;
  if (position < 0 || !dictVersionOf(frame.globals) || !dictVersionOf(dict)) return;
  cache.version = frame.globals.version;
  cache.builtinsVersion = dict.version;
  cache.valueAddress = dict.entry(position).valueAddress;
  instruction.opcode = <u8>(isGlobal ? inGlobals : inBuiltins);
}

export function specializeLoadGlobal(frame: Frame, instruction: LoadGlobalInstruction, name: PyStr): void {
  specializeName(frame, instruction, name, Op.LoadGlobalCached, Op.LoadBuiltinCached);
}

export function specializeStoreGlobal(frame: Frame, instruction: StoreGlobalInstruction, name: PyStr): void {
  specializeName(frame, instruction, name, Op.StoreGlobalCached, Op.StoreGlobal);
}

export function specializeLoadName(frame: Frame, instruction: LoadNameInstruction, name: PyStr): void {
  if (isAtModuleLevel(frame)) specializeName(frame, instruction, name, Op.LoadNameGlobal, Op.LoadNameBuiltin);
}

export function specializeStoreName(frame: Frame, instruction: StoreNameInstruction, name: PyStr): void {
  if (isAtModuleLevel(frame)) specializeName(frame, instruction, name, Op.StoreNameGlobal, Op.StoreName);
}

@inline
export function isAtModuleLevel(frame: Frame): bool {
  return frame.namespace == frame.globals.value;
}

@fastPath(Op.LoadGlobalCached, Op.LoadBuiltinCached, Op.LoadNameGlobal, Op.LoadNameBuiltin)
function loadCached(frame: Frame, instruction: LoadGlobalInstruction, form: Op): Next {
  if (frame.globals.version != instruction.version) return DECLINE;
  if ((form == Op.LoadNameGlobal || form == Op.LoadNameBuiltin) && !isAtModuleLevel(frame)) return DECLINE;
  if (form == Op.LoadBuiltinCached || form == Op.LoadNameBuiltin) {
    const builtins = frame.callee.builtins;
    if (!hasType(builtins, dictType) || cast<PyDict>(builtins).version != instruction.builtinsVersion) return DECLINE;
  }
  write(frame, instruction.destination, retain(load<Value>(instruction.valueAddress)));
  return instruction.following;
}

@fastPath(Op.StoreGlobalCached, Op.StoreNameGlobal)
function storeCached(frame: Frame, instruction: StoreGlobalInstruction, form: Op): Next {
  if (frame.globals.version != instruction.version) return DECLINE;
  if (form == Op.StoreNameGlobal && !isAtModuleLevel(frame)) return DECLINE;
  const old = load<Value>(instruction.valueAddress);
  if (isPointer(old) && compiled.stack) noteRebinding(instruction.valueAddress);
  store<Value>(instruction.valueAddress, take(frame, instruction.value));
  releaseInline(old);
  return instruction.following;
}
