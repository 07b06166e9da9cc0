// Native functions. The build derives a definition and an entry point from each typed signature.

import { retain, Value } from "../heap/references";
import { Raised, Status } from "./declarations";
import { raise } from "./errors";
import { Slot } from "./slots";
import { raiseUnexpectedKeyword } from "./suggestions";
import { isInstance, isSubtype, PyType } from "./type";
import { cast, Keywords, None, typeName, typeOf, Vector } from "./value";
import { TypeError } from "../types/exceptions/hierarchy";
import { listAppend, listType, newList } from "../types/list/list";
import { equalStrings, PyStr } from "../types/str/string";
import { PyTuple } from "../types/tuple/tuple";

export const enum NativeKind {
  Function,
  Method,
  ClassMethod,
  StaticMethod,
  /** A constructor, initialiser or call slot. Errors name the type. */
  Slot,
}

//  0 entry | 4 next | 8 owner | 12 name | 16 docstring | 20 signature | 24 kind and flags | 28 counts | 32 names
/** Static, and laid out by tools/core/signatures.ts. */
@unmanaged
export class NativeDefinition {
  /** (self, items, count, keywords): Deferred */
  entry: u32;
  next: NativeDefinition | null;
  /** A PyType, or for a function a ModuleDefinition. */
  owner: usize;
  name: PyStr;
  docstring: PyStr | null;
  signature: PyStr;
  kind: u8;
  takesRest: bool;
  takesAnyKeywords: bool;
  padding: u8;
  parameterCount: u8;
  requiredCount: u8;
  positionalOnlyCount: u8;
  positionalCount: u8;

  @inline
  parameterName(index: i32): PyStr {
    return load<PyStr>(changetype<usize>(this) + (index << 2), 32);
  }
}

@unmanaged
export class ModuleDefinition {
  name: PyStr;
  docstring: PyStr | null;
  firstFunction: NativeDefinition | null;
  /** (module: PyModule): Status, or 0. */
  setUp: u32;
  next: ModuleDefinition | null;
}

const boundArguments = changetype<Vector>(memory.data(32 * 8, 8));

export function plural(count: i64): PyStr {
  return count == 1 ? "" : "s";
}

/** Of two definitions of one method, that which `self` has from its type. */
export function nearerDefinition(self: Value, first: NativeDefinition, second: NativeDefinition): NativeDefinition {
  const owner = changetype<PyType>(second.owner);
  const isFirstUnsuited = !isInstance(self, changetype<PyType>(first.owner));
  return isInstance(self, owner) && (isFirstUnsuited || isSubtype(owner, changetype<PyType>(first.owner)))
    ? second
    : first;
}

/** The name without its owner, as most argument errors give it. */
function shortName(definition: NativeDefinition): PyStr {
  return definition.kind == <u8>NativeKind.Slot ? changetype<PyType>(definition.owner).name : definition.name;
}

function qualifiedNativeName(definition: NativeDefinition, self: Value): PyStr | null {
  if (definition.kind == <u8>NativeKind.Slot) return retain(shortName(definition));
  if (definition.kind != <u8>NativeKind.Function) {
    const owner = definition.kind == <u8>NativeKind.ClassMethod ? <usize>self : definition.owner;
    return `${changetype<PyType>(owner).qualifiedName}.${definition.name}`;
  }
  const module = changetype<ModuleDefinition>(definition.owner).name;
  return module == "builtins" ? retain(definition.name) : `${module}.${definition.name}`;
}

/** The errors of a function with no keyword parameters, whose wording depends on its calling convention. */
function rejectPositional(definition: NativeDefinition, self: Value, count: i32, keywords: Keywords): Raised {
  using name = qualifiedNativeName(definition, self);
  if (!name) return 0;
  if (keywords && !definition.takesAnyKeywords) return raise(TypeError, `${name}() takes no keyword arguments`);
  const least = <i32>definition.requiredCount;
  const most = definition.takesRest ? i32.MAX_VALUE : <i32>definition.positionalCount;
  if (definition.kind != <u8>NativeKind.Slot && least == most && most <= 1) {
    return raise(TypeError, `${name}() takes ${most ? "exactly one argument" : "no arguments"} (${count} given)`);
  }
  const expected = count < least ? least : most;
  const bound = least == most ? "" : count < least ? "at least " : "at most ";
  const short = shortName(definition);
  return raise(TypeError, `${short} expected ${bound}${expected} argument${plural(expected)}, got ${count}`);
}

function checkCounts(definition: NativeDefinition, count: i32, keywordCount: i32): Status {
  const name = shortName(definition);
  const total = <i32>definition.parameterCount;
  const most = <i32>definition.positionalCount;
  const required = <i32>definition.requiredCount;
  if (!definition.takesRest && count + keywordCount > total) {
    // CPython words this differently for the two constructors that it gives a shortcut.
    if (!keywordCount && (equalStrings(name, "str") || equalStrings(name, "int"))) {
      return raise(TypeError, `${name} expected at most ${total} arguments, got ${count}`);
    }
    const noun = count ? "argument" : "keyword argument";
    return raise(TypeError, `${name}() takes at most ${total} ${noun}${plural(total)} (${count + keywordCount} given)`);
  }
  const least = min(required, <i32>definition.positionalOnlyCount);
  if (count >= least && (count <= most || definition.takesRest)) return true;
  if (!most) return raise(TypeError, `${name}() takes no positional arguments`);
  const expected = count < least ? least : most;
  const isExact = count < least ? least == most && !definition.takesRest : required >= most;
  const bound = isExact ? "exactly" : count < least ? "at least" : "at most";
  return raise(
    TypeError,
    `${name}() takes ${bound} ${expected} positional argument${plural(expected)} (${count} given)`,
  );
}

function rejectKeyword(definition: NativeDefinition, keyword: PyStr): Raised {
  using candidates = newList();
  if (!candidates) return 0;
  for (let index = <i32>definition.positionalOnlyCount; index < <i32>definition.parameterCount; index++) {
    if (!listAppend(candidates, definition.parameterName(index).value)) return 0;
  }
  return raiseUnexpectedKeyword(shortName(definition), keyword, candidates.items, candidates.length);
}

/** Puts each argument in its parameter's place, with 0 for those not given. The vector is good until the next call. */
export function bindNative(
  definition: NativeDefinition,
  self: Value,
  items: Vector,
  count: i32,
  keywords: Keywords,
): Vector {
  const failure = changetype<Vector>(0);
  const total = <i32>definition.parameterCount;
  if (<i32>definition.positionalOnlyCount == total) {
    const fits = count >= <i32>definition.requiredCount && (definition.takesRest || count <= total);
    if (!fits || !leavesKeywordsToInitializer(definition, self)) {
      rejectPositional(definition, self, count, keywords);
      return failure;
    }
    keywords = null;
  }
  const keywordCount = keywords ? keywords.length : 0;
  if (!checkCounts(definition, count, keywordCount)) return failure;
  const given = min(count, <i32>definition.positionalCount);
  for (let index = 0; index < total; index++) boundArguments[index] = index < given ? items[index] : 0;
  let unknown: PyStr | null = null;
  for (let position = 0; position < keywordCount; position++) {
    const keyword = cast<PyStr>(changetype<PyTuple>(keywords).items[position]);
    let index = <i32>definition.positionalOnlyCount;
    while (index < total && !equalStrings(definition.parameterName(index), keyword)) index++;
    if (index == total) {
      if (!unknown) unknown = keyword;
    } else if (index < given) {
      const name = shortName(definition);
      raise(TypeError, `argument for ${name}() given by name ('${keyword}') and position (${index + 1})`);
      return failure;
    } else {
      boundArguments[index] = items[count + position];
    }
  }
  for (let index = given; index < <i32>definition.requiredCount; index++) {
    if (boundArguments[index]) continue;
    const missing = definition.parameterName(index);
    raise(TypeError, `${shortName(definition)}() missing required argument '${missing}' (pos ${index + 1})`);
    return failure;
  }
  if (!unknown) return boundArguments;
  rejectKeyword(definition, unknown);
  return failure;
}

/** A native `__new__` ignores keywords that a subclass's `__init__` takes. Only list does the reverse as well. */
function leavesKeywordsToInitializer(definition: NativeDefinition, self: Value): bool {
  if (definition.kind != <u8>NativeKind.Slot) return false;
  const owner = changetype<PyType>(definition.owner);
  if (definition.entry == owner.slot(Slot.Construct)) {
    return cast<PyType>(self).slot(Slot.Initialize) != owner.slot(Slot.Initialize);
  }
  const isInitializer = definition.entry == owner.slot(Slot.Initialize) && owner == listType;
  return isInitializer && typeOf(self).slot(Slot.Construct) != owner.slot(Slot.Construct);
}

export function badArgument(definition: NativeDefinition, index: i32, expected: PyStr, value: Value): Raised {
  const name = shortName(definition);
  const actual = value == None ? "None" : typeName(value);
  if (index >= <i32>definition.positionalOnlyCount) {
    return raise(
      TypeError,
      `${name}() argument '${definition.parameterName(index)}' must be ${expected}, not ${actual}`,
    );
  }
  if (definition.parameterCount == 1 && definition.requiredCount == 1) {
    return raise(TypeError, `${name}() argument must be ${expected}, not ${actual}`);
  }
  return raise(TypeError, `${name}() argument ${index + 1} must be ${expected}, not ${actual}`);
}
