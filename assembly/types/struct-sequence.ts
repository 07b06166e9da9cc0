// Struct sequences: tuples with named items, and with further fields that only their names reach, as `os.stat` gives.
//
// Each is a class made at run time. Its `fieldNames` are all its fields, and those past the tuple's items are words of
// the extension.

import { copyBytes } from "../heap/bytes";
import { Owned, release, retain, Value } from "../heap/references";
import { keywordsToDict } from "../object/calls";
import { settle, wait } from "../object/continuation";
import { char, Deferred, defineType, showRepr, Status } from "../object/declarations";
import { errorOccurred, raise } from "../object/errors";
import { isIterable } from "../object/iteration";
import { newInstance } from "../object/memory";
import { newNativeConstructor } from "../object/slot-wrappers";
import { Slot } from "../object/slots";
import {
  extendLayout,
  extensionAddress,
  finishLayout,
  inheritLayout,
  linkToBases,
  PyType,
  TypeFlag,
  typeType,
  unlinkFromBases,
} from "../object/type";
import { cast, Keywords, MISSING, None, orNone, tagInt, valueOf, Vector } from "../object/value";
import { allocateClass, dictTakeString } from "./classes/creation";
import { offsetOfField } from "./classes/layout";
import { containsIdentical, resolveOrder } from "./classes/mro";
import { dictGetString, dictSet, dictSetOwned, isDict, newDict, PyDict } from "./dict/dict";
import { copyDict } from "./dict/update";
import { TypeError } from "./exceptions/hierarchy";
import { MemberKind, newDescriptor, newMember, PyDescriptor } from "./functions/descriptors";
import { itemCountOf, listAppend, listAppendOwned, newList, startListOf, startTupleOf } from "./list/list";
import { newBuilder } from "./str/builder";
import { internOwned } from "./str/intern";
import { PyStr, substring } from "./str/string";
import { pairOf, PyTuple, tupleFrom, tupleType } from "./tuple/tuple";

/** Has no instances. It holds the methods that each struct sequence type gets a copy of. */
const templateType = defineType<PyTuple>("structseq", 0, tupleType);

function fieldNamesOf(type: PyType): PyTuple {
  return changetype<PyTuple>(type.fieldNames);
}

function itemCountFor(type: PyType): i32 {
  return fieldNamesOf(type).length - (type.extensionSize >> 3);
}

function fieldOffset(type: PyType, index: i32): i32 {
  if (index < itemCountFor(type)) return <i32>offsetof<PyTuple>() + (index << 3);
  return offsetOfField(type, index, fieldNamesOf(type).length);
}

function fieldOf(sequence: PyTuple, index: i32): Value {
  return load<Value>(extensionAddress(sequence.value, fieldOffset(sequence.type, index)));
}

/** An instance whose fields are all None. */
export function newStructSequence(type: PyType): PyTuple | null {
  const sequence = newInstance<PyTuple>(type, itemCountFor(type) << 3);
  if (!sequence) return null;
  sequence.length = itemCountFor(type);
  for (let index = 0; index < fieldNamesOf(type).length; index++) setStructField(sequence, index, None);
  return sequence;
}

/** Consumes the value. 0, from a call that failed, fails. */
export function setStructField(sequence: PyTuple, index: i32, value: Owned): Status {
  if (!value) return false;
  release(fieldOf(sequence, index));
  store<Value>(extensionAddress(sequence.value, fieldOffset(sequence.type, index)), value);
  return true;
}

function isUnnamed(name: Value): bool {
  return name == "_".value;
}

function splitNames(fields: PyStr): PyTuple | null {
  using names = newList();
  for (let start = 0, end = 0; names && start < fields.length; start = end + 1) {
    for (end = start; end < fields.length && fields.at(end) != char(" ");) end++;
    if (!listAppendOwned(names, valueOf(internOwned(substring(fields, start, end))))) return null;
  }
  return names ? tupleFrom(names.items, names.length) : null;
}

function copyMethod(type: PyType, name: PyStr): Status {
  const original = cast<PyDescriptor>(dictGetString(templateType.dict, name));
  const copy = newDescriptor<PyDescriptor>(original.type, type, name);
  if (!copy) return false;
  const start = offsetof<PyDescriptor>("docstring");
  copyBytes(changetype<usize>(copy) + start, changetype<usize>(original) + start, original.type.basicSize - start);
  return dictSetOwned(type.dict, name, copy.value);
}

function addFields(type: PyType): Status {
  const names = fieldNamesOf(type);
  using matched = newList();
  if (!matched) return false;
  for (let index = 0; index < names.length; index++) {
    const name = cast<PyStr>(names.items[index]);
    if (isUnnamed(name.value)) continue;
    const member = newMember(type, name, MemberKind.Value, fieldOffset(type, index), false);
    if (!dictSetOwned(type.dict, name, valueOf(member))) return false;
    if (index < itemCountFor(type) && !listAppend(matched, name.value)) return false;
  }
  return (
    dictSetOwned(type.dict, "n_sequence_fields", tagInt(itemCountFor(type))) &&
    dictSetOwned(type.dict, "n_fields", tagInt(names.length)) &&
    dictSetOwned(type.dict, "n_unnamed_fields", tagInt(itemCountFor(type) - matched.length)) &&
    dictSetOwned(type.dict, "__match_args__", valueOf(tupleFrom(matched.items, matched.length)))
  );
}

/**
 * `fullName` includes the module. `fields` are names with spaces between, where `_` is an item with no name. The first
 * `itemCount` make up the tuple, or all of them for -1.
 */
export function newStructSequenceType(
  fullName: PyStr,
  fields: PyStr,
  itemCount: i32 = -1,
  docstring: PyStr | null = null,
  isConstructible: bool = true,
): PyType | null {
  unlinkFromBases(templateType);
  let start = fullName.length;
  while (start && fullName.at(start - 1) != char(".")) start--;
  using name = substring(fullName, start, fullName.length);
  using names = splitNames(fields);
  using dict = newDict();
  using type = name && names && dict ? allocateClass(typeType, name, templateType.bases, tupleType, dict) : null;
  if (!type || !names || !dict) return null;
  release(type.fullName);
  type.fullName = retain(fullName);
  type.fieldNames = retain(names!);
  type.flags |= TypeFlag.Immutable | TypeFlag.Sequence;
  type.structSize = tupleType.structSize;
  inheritLayout(type, tupleType);
  for (let index = itemCount; itemCount >= 0 && index < names.length; index++) extendLayout(type);
  finishLayout(type);
  type.setSlot(Slot.Construct, isConstructible ? templateType.slot(Slot.Construct) : 0);
  const isComplete =
    addFields(type) &&
    copyMethod(type, "__repr__") &&
    copyMethod(type, "__reduce__") &&
    copyMethod(type, "__replace__") &&
    (!isConstructible || dictSetOwned(dict, "__new__", valueOf(newNativeConstructor(type)))) &&
    dictSetOwned(dict, "__module__", valueOf(start ? substring(fullName, 0, start - 1) : "builtins")) &&
    dictSet(dict, "__doc__".value, orNone(docstring));
  if (!isComplete || !linkToBases(type) || !resolveOrder(type)) return null;
  return type;
}

function checkFieldCount(type: PyType, count: i32): Status {
  const least = itemCountFor(type);
  const most = fieldNamesOf(type).length;
  if (count >= least && count <= most) return true;
  const bound = least == most ? "a" : count < least ? "an at least" : "an at most";
  return raise(
    TypeError,
    `${type.fullName}() takes ${bound} ${count < least ? least : most}-sequence (${count}-sequence given)`,
  );
}

/** Sets the fields from `start` on that `values` names, and takes them out of it. */
function takeFields(sequence: PyTuple, start: i32, values: PyDict): void {
  const names = fieldNamesOf(sequence.type);
  for (let index = start; index < names.length; index++) {
    setStructField(sequence, index, dictTakeString(values, cast<PyStr>(names.items[index])));
  }
}

@slot(Slot.Construct, templateType)
@keywords
function construct(type: PyType, sequence: Value, dict: Value = MISSING): Deferred {
  if (type == templateType) return raise(TypeError, "cannot create 'structseq' instances");
  if (!isIterable(sequence)) return raise(TypeError, "constructor requires a sequence");
  using items = wait(startTupleOf(sequence));
  if (!items) return 0;
  if (dict && !isDict(dict)) return raise(TypeError, `${type.fullName}() takes a dict as second arg, if any`);
  const count = itemCountOf(items);
  using made = checkFieldCount(type, count) ? newStructSequence(type) : null;
  using named = !made ? null : dict ? copyDict(cast<PyDict>(dict)) : newDict();
  if (!made || !named) return 0;
  for (let index = 0; index < count; index++) setStructField(made, index, retain(cast<PyTuple>(items).items[index]));
  takeFields(made, count, named);
  if (named.length) return raise(TypeError, `${type.fullName}() got duplicate or unexpected field name(s)`);
  return made.value;
}

@slot(Slot.Repr, templateType)
function represent(self: PyTuple): PyStr | null {
  const names = fieldNamesOf(self.type);
  const text = newBuilder().add(self.type.fullName).add("(");
  // An item with no name is shown under the next name that there is.
  for (let index = 0, position = 0; index < self.length && !errorOccurred(); index++, position++) {
    while (position < names.length && isUnnamed(names.items[position])) position++;
    if (index) text.add(", ");
    if (position < names.length) text.add(cast<PyStr>(names.items[position])).add("=");
    text.addRepr(self.items[index]);
  }
  return text.add(")").finish();
}

/** Give what pickle needs to rebuild it. */
@method("__reduce__", templateType)
function reduce(self: PyTuple): PyTuple | null {
  const names = fieldNamesOf(self.type);
  using further = newDict();
  if (!further) return null;
  for (let index = self.length; index < names.length; index++) {
    if (!dictSet(further, names.items[index], fieldOf(self, index))) return null;
  }
  const state = pairOf(valueOf(tupleFrom(self.items, self.length)), retain(further.value));
  return pairOf(retain(self.type.value), valueOf(state));
}

/** Make a copy with some fields changed. */
@method("__replace__", templateType)
@signature("**changes")
function replace(self: PyTuple, args: Vector, count: i32, keywords: Keywords): PyTuple | null {
  const names = fieldNamesOf(self.type);
  if (count) return raise(TypeError, "__replace__() takes no positional arguments");
  if (containsIdentical(names.items, names.length, "_".value)) {
    return raise(TypeError, `__replace__() is not supported for ${self.type.fullName} because it has unnamed field(s)`);
  }
  using made = newStructSequence(self.type);
  using changes = keywordsToDict(keywords, args);
  if (!made || !changes) return null;
  for (let index = 0; index < names.length; index++) setStructField(made, index, retain(fieldOf(self, index)));
  takeFields(made, 0, changes);
  if (!changes.length) return made;
  using unknown = settle(startListOf(changes.value));
  if (!unknown) return null;
  return raise(TypeError, `Got unexpected field name(s): ${showRepr(unknown)}`);
}
