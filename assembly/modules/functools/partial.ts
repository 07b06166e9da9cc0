// `partial` and its `Placeholder`.

import { IMMORTAL_COUNT, Own, Owned, release, retain, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { cacheWrapperType } from "./cache";
import { getAttribute } from "../../object/attributes";
import { isCallable, keywordCountOf, keywordsToDict, startCallSpread, startCallVector } from "../../object/calls";
import { settle } from "../../object/continuation";
import { Deferred, defineType, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { enterRepr, leaveRepr } from "../../object/protocols";
import { attributesOf, dictionaryShape, instanceDict, PyInstance, setInstanceDict } from "../../object/shapes";
import { Slot } from "../../object/slots";
import { isInstance, PyType, TypeFlag } from "../../object/type";
import { cast, copyValues, hasType, Keywords, None, PyObject, typeOf, valueOf, Vector } from "../../object/value";
import { dictType, isDict, newDict, PyDict } from "../../types/dict/dict";
import { copyDict, startUpdateFromArguments } from "../../types/dict/update";
import { TypeError } from "../../types/exceptions/hierarchy";
import { newBoundMethod } from "../../types/functions/callables";
import { itemCountOf, itemsOf } from "../../types/list/list";
import { newBuilder, StringBuilder } from "../../types/str/builder";
import { PyStr } from "../../types/str/string";
import { allocateTuple, emptyTuple, isTuple, PyTuple, tupleFrom, tupleOf, tupleType } from "../../types/tuple/tuple";

/** The type of Placeholder, which marks the place of a positional argument that a partial's caller supplies. */
export const placeholderType = defineType<PyObject>("functools._PlaceholderType");

const placeholder = staticData<PyObject>();

/** Immortal. */
export function thePlaceholder(): Value {
  placeholder.refcount = IMMORTAL_COUNT;
  placeholder.type = placeholderType;
  return placeholder.value;
}

@slot(Slot.Construct, placeholderType)
function constructPlaceholder(type: PyType, args: Vector, count: i32, keywords: Keywords): Value {
  return count || keywords ? raise(TypeError, "PlaceholderType takes no arguments") : thePlaceholder();
}

/** Return the name under which pickle finds it. */
@slot(Slot.Repr, placeholderType)
@method("__reduce__", placeholderType)
function namePlaceholder(self: Value): Value {
  return "Placeholder".value;
}

//  0 PyInstance | 16 callable | 24 positional | 28 named | 32 placeholderCount
@unmanaged
export class PyPartial extends PyInstance {
  /** What is called. */
  @member("func")
  callable: Owned;
  /** The positional arguments that go first. */
  @member("args")
  positional: Own<PyTuple>;
  /** The keyword arguments, which a call can override. */
  @member("keywords")
  named: Own<PyDict>;
  placeholderCount: i32;
}

/** A callable with some of its arguments already given. */
export const partialType = defineType<PyPartial>(
  "functools.partial",
  TypeFlag.Base | TypeFlag.HasDict | TypeFlag.AllowsWeakReferences,
);

function countPlaceholders(items: Vector, count: i32): i32 {
  if (count && items[count - 1] == placeholder.value) return raise(TypeError, "trailing Placeholders are not allowed");
  let total = 0;
  for (let index = 0; index < count; index++) total += <i32>(items[index] == placeholder.value);
  return total;
}

/** A partial's arguments, with its placeholders filled from `given` and the rest of those after them. */
function joinArguments(partial: PyPartial, given: Vector, count: i32, keywordCount: i32): PyTuple | null {
  const stored = partial.positional;
  const filling = min(partial.placeholderCount, count);
  const rest = count + keywordCount - filling;
  if (!stored.length && !rest) return emptyTuple;
  const joined = allocateTuple(stored.length + rest);
  if (!joined) return null;
  for (let index = 0, next = 0; index < stored.length; index++) {
    const isFilled = next < filling && stored.items[index] == placeholder.value;
    joined.items[index] = retain(isFilled ? given[next] : stored.items[index]);
    next += <i32>isFilled;
  }
  copyValues(joined.items.skip(stored.length), given.skip(filling), rest);
  return joined;
}

/** A copy of a dict, with a call's keyword arguments over it. */
function joinKeywords(stored: PyDict, keywords: Keywords, values: Vector): PyDict | null {
  using joined = copyDict(stored);
  if (!joined || !settle(startUpdateFromArguments(joined, "partial", values, 0, keywords))) return null;
  return joined;
}

function assign(partial: PyPartial, callable: Value, positional: PyTuple, named: PyDict): Status {
  const placeholderCount = countPlaceholders(positional.items, positional.length);
  if (placeholderCount < 0) return false;
  retain(callable);
  retain(positional);
  retain(named);
  release(partial.callable);
  release(partial.positional);
  release(partial.named);
  partial.callable = callable;
  partial.positional = positional;
  partial.named = named;
  partial.placeholderCount = placeholderCount;
  return true;
}

/** Whether a callable is a partial with nothing of its own that a partial of it would lose. */
function canBeFlattened(callable: Value): bool {
  if (typeOf(callable).slot(Slot.Call) != partialType.slot(Slot.Call) || !isInstance(callable, partialType))
    return false;
  const attributes = attributesOf(callable);
  return attributes.shape == dictionaryShape ? !attributes.dict.length : !attributes.shape.length;
}

@slot(Slot.Construct, partialType)
@signature("func, /, *args, **keywords")
function construct(type: PyType, args: Vector, count: i32, keywords: Keywords): PyPartial | null {
  if (!count) return raise(TypeError, "type 'partial' takes at least one argument");
  if (!isCallable(args[0])) return raise(TypeError, "the first argument must be callable");
  if (countPlaceholders(args, count) < 0) return null;
  for (let index = 0; index < keywordCountOf(keywords); index++) {
    if (args[count + index] != placeholder.value) continue;
    return raise(TypeError, "Placeholder cannot be passed as a keyword argument");
  }
  const inner = canBeFlattened(args[0]) ? cast<PyPartial>(args[0]) : null;
  using callable = retain(inner ? inner.callable : args[0]);
  using positional = inner ? joinArguments(inner, args.skip(1), count - 1, 0) : tupleFrom(args.skip(1), count - 1);
  if (!positional) return null;
  const values = args.skip(count);
  using named = inner ? joinKeywords(inner.named, keywords, values) : keywordsToDict(keywords, values);
  using partial = newInstance<PyPartial>(type);
  if (!named || !partial || !assign(partial, callable, positional, named)) return null;
  return partial;
}

@slot(Slot.Call)
function callPartial(self: PyPartial, args: Vector, count: i32, keywords: Keywords): Deferred {
  if (count < self.placeholderCount) {
    const problem = "missing positional arguments in 'partial' call";
    return raise(TypeError, `${problem}; expected at least ${self.placeholderCount}, got ${count}`);
  }
  // The call can reach `__setstate__`, which replaces what the partial holds.
  using callable: Value = retain(self.callable);
  if (self.positional.length == 1 && !self.named.length) {
    using first: Value = retain(self.positional.items[0]);
    return startCallVector(callable, first, args, count, keywords);
  }
  const keywordCount: i32 = self.named.length ? 0 : keywordCountOf(keywords);
  using joined = joinArguments(self, args, count, keywordCount);
  if (!joined) return 0;
  if (!self.named.length) return startCallVector(callable, 0, joined.items, joined.length - keywordCount, keywords);
  using named: PyDict | null = keywords ? joinKeywords(self.named, keywords, args.skip(count)) : retain(self.named);
  return named ? startCallSpread(callable, joined, named) : 0;
}

@slot(Slot.DescriptorGet, partialType, cacheWrapperType)
function bind(self: Value, instance: Value): Owned {
  return !instance || instance == None ? retain(self) : valueOf(newBoundMethod(self, instance));
}

/** Adds `, repr` for each positional argument and `, name=repr` for each named one. */
export function addArgumentsText(text: StringBuilder, args: Vector, count: i32, named: PyDict | null): void {
  for (let index = 0; index < count; index++) text.add(", ").addRepr(args[index]);
  if (!named) return;
  for (let position = 0; position < named.used; position++) {
    using key = retain(named.entry(position).key);
    using value = retain(named.entry(position).value);
    if (key) text.add(", ").addStr(key).add("=").addRepr(value);
  }
}

@slot(Slot.Repr)
function represent(self: PyPartial): PyStr | null {
  using module = getAttribute(self.type.value, "__module__");
  const entered = module ? enterRepr(self.value) : -1;
  if (entered <= 0) return entered ? null : "...";
  using callable = retain(self.callable);
  using positional = retain(self.positional);
  using named = retain(self.named);
  const text = newBuilder().addStr(module).add(".").add(self.type.qualifiedName).add("(").addRepr(callable);
  addArgumentsText(text, positional.items, positional.length, named);
  leaveRepr(self.value);
  return text.add(")").finish();
}

/** Return what pickle needs to make the partial again. */
@method("__reduce__")
function reduce(self: PyPartial): PyTuple | null {
  const attributes = instanceDict(self.value);
  if (!attributes) return null;
  using arguments_ = tupleOf(self.callable);
  using state = tupleOf(
    self.callable,
    self.positional.value,
    self.named.value,
    attributes.length ? attributes.value : None,
  );
  return arguments_ && state ? tupleOf(self.type.value, arguments_.value, state.value) : null;
}

/** Restore what `__reduce__` saved. */
@method("__setstate__")
function setState(self: PyPartial, state: Value): Status {
  const parts = cast<PyTuple>(state).items;
  const isValid =
    isTuple(state) &&
    itemCountOf(state) == 4 &&
    isCallable(parts[0]) &&
    isTuple(parts[1]) &&
    (parts[2] == None || isDict(parts[2])) &&
    (parts[3] == None || isDict(parts[3]));
  if (!isValid) return raise(TypeError, "invalid partial state");
  const given = cast<PyDict>(parts[2]);
  using positional = hasType(parts[1], tupleType)
    ? retain(cast<PyTuple | null>(parts[1]))
    : tupleFrom(itemsOf(parts[1]), itemCountOf(parts[1]));
  using named = parts[2] == None ? newDict() : given.type == dictType ? retain(given) : copyDict(given);
  using attributes = parts[3] == None ? newDict() : retain(cast<PyDict>(parts[3]));
  if (!positional || !named || !attributes || !assign(self, parts[0], positional, named)) return false;
  setInstanceDict(self.value, attributes);
  return true;
}
