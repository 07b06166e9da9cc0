// The tests that `match` makes of its subject.

import { checkOperand } from "./variables";
import { Owned, retain, Value } from "../../heap/references";
import { getOptionalAttribute, startGetOptionalAttribute, toAttributeName } from "../../object/attributes";
import { keywordCountOf, startCallMethod } from "../../object/calls";
import { wait } from "../../object/continuation";
import { Deferred, showRepr, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { plural } from "../../object/native";
import { startLength } from "../../object/protocols";
import { hasTypeFlag, isType, objectType, PyType, TypeFlag } from "../../object/type";
import {
  ABSENT,
  boolValue,
  cast,
  hasType,
  Keywords,
  None,
  PyObject,
  tagInt,
  True,
  typeName,
  typeOf,
  valueOf,
} from "../../object/value";
import { startIsInstance } from "../../types/classes/instance-checks";
import { dictGet, dictType, PyDict } from "../../types/dict/dict";
import { TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { isExactSequence, itemCountOf, itemsOf } from "../../types/list/list";
import { newSet, PySet, setAdd, setType } from "../../types/set/set";
import { equalStrings, PyStr, strType } from "../../types/str/string";
import { newTuple, PyTuple, tupleType } from "../../types/tuple/tuple";

export function executeIsSequence(subject: Value): Owned {
  return boolValue(hasTypeFlag(subject, TypeFlag.Sequence));
}

export function executeIsMapping(subject: Value): Owned {
  return boolValue(hasTypeFlag(subject, TypeFlag.Mapping));
}

export function executeGetLength(subject: Value): Deferred {
  return isExactSequence(subject) ? tagInt(itemCountOf(subject)) : startLength(subject);
}

export function executeMatchKeys(subject: Value, keys: Value): Deferred {
  if (!checkOperand(keys, tupleType)) return 0;
  const count: i32 = itemCountOf(keys);
  const isPlain: bool = hasType(subject, dictType);
  using values: PyTuple | null = newTuple(count);
  using seen: PySet | null = newSet(setType);
  // Asking with `get` leaves a defaultdict as it was.
  using missing: Value = isPlain ? ABSENT : valueOf(newInstance<PyObject>(objectType));
  if (!values || !seen || !missing) return 0;
  for (let index = 0; index < count; index++) {
    const key: Value = itemsOf(keys)[index];
    if (count > 1) {
      if (!setAdd(seen, key)) return 0;
      if (seen.length == index) return raise(ValueError, `mapping pattern checks duplicate key (${showRepr(key)})`);
    }
    using value = wait(
      isPlain ? retain(dictGet(cast<PyDict>(subject), key)) : startCallMethod(subject, "get", key, missing),
    );
    if (!value || value == missing) return value ? None : 0;
    values.items[index] = retain(value);
  }
  return values.value;
}

function checkPositionalCount(type: PyType, allowed: i32, given: i32): Status {
  if (given <= allowed) return true;
  const patterns = "positional sub-pattern";
  return raise(TypeError, `${type.fullName}() accepts ${allowed} ${patterns}${plural(allowed)} (${given} given)`);
}

/** A class's `__match_args__`, checked, or ABSENT if its one sub-pattern is for the subject itself. */
function positionalNamesOf(type: PyType, count: i32): Owned {
  using names = getOptionalAttribute(type.value, "__match_args__");
  if (!names) return 0;
  if (names == ABSENT) return checkPositionalCount(type, <i32>type.has(TypeFlag.MatchesSelf), count) ? ABSENT : 0;
  if (!hasType(names, tupleType)) {
    return raise(TypeError, `${type.fullName}.__match_args__ must be a tuple (got ${typeName(names)})`);
  }
  if (!checkPositionalCount(type, itemCountOf(names), count)) return 0;
  return names;
}

/** The attribute that a sub-pattern is for, or 0 if it is for the subject itself. */
@inline
function attributeAt(index: i32, names: Value, positionalCount: i32, keywords: Keywords): Value {
  if (index >= positionalCount) return changetype<PyTuple>(keywords).items[index - positionalCount];
  return names == ABSENT ? 0 : cast<PyTuple>(names).items[index];
}

export function executeMatchClass(subject: Value, pattern: Value, positionalCount: i32, keywords: Keywords): Deferred {
  if (!isType(pattern)) return raise(TypeError, "called match pattern must be a class");
  const type = cast<PyType>(pattern);
  const isMatch = wait(typeOf(subject) == type ? True : startIsInstance(subject, pattern));
  if (isMatch != True) return isMatch ? None : 0;
  using names: Value = positionalCount ? positionalNamesOf(type, positionalCount) : ABSENT;
  using values: PyTuple | null = names ? newTuple(<i64>positionalCount + keywordCountOf(keywords)) : null;
  if (!values) return 0;
  for (let index = 0; index < values.length; index++) {
    const given: Value = attributeAt(index, names, positionalCount, keywords);
    if (!given) {
      values.items[index] = retain(subject);
      continue;
    }
    if (!hasType(given, strType)) {
      return raise(TypeError, `__match_args__ elements must be strings (got ${typeName(given)})`);
    }
    for (let earlier = 0; names != ABSENT && earlier < min(index, positionalCount); earlier++) {
      if (!equalStrings(cast<PyStr>(cast<PyTuple>(names).items[earlier]), cast<PyStr>(given))) continue;
      return raise(TypeError, `${type.fullName}() got multiple sub-patterns for attribute ${showRepr(given)}`);
    }
    using name: PyStr | null = cast<PyStr>(given).isInterned ? retain(cast<PyStr>(given)) : toAttributeName(given);
    if (!name) return 0;
    const value = wait(startGetOptionalAttribute(subject, name));
    if (!value || value == ABSENT) return value ? None : 0;
    values.items[index] = value;
  }
  return values.value;
}
