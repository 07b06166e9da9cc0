// Calling a Python function: binding its arguments to its parameters, in a new frame.

import { CodeFlag, PyCode } from "./code";
import { claimFrame, Frame, hasRoomAbove, pushFrame, recycleFrame, stockFrame } from "./frame";
import { raiseRecursionError, thread } from "./thread";
import { release, retain, Value } from "../heap/references";
import { NO_ARGUMENTS } from "../object/calls";
import { begin } from "../object/continuation";
import { Deferred, Raised, Status } from "../object/declarations";
import { raise } from "../object/errors";
import { plural } from "../object/native";
import { raiseUnexpectedKeyword } from "../object/suggestions";
import { cast, Keywords, valueOf, Vector } from "../object/value";
import { dictGetString, dictSet, newDict, PyDict } from "../types/dict/dict";
import { TypeError } from "../types/exceptions/hierarchy";
import { newFunction, PyFunction } from "../types/functions/callables";
import { newBuilder } from "../types/str/builder";
import { equalStrings, PyStr } from "../types/str/string";
import { allocateTuple, emptyTuple, PyTuple } from "../types/tuple/tuple";

/** Pushes a frame for the call. Unless `self` is 0 it goes before the `count` positional arguments. */
export function startFunction(
  callee: PyFunction,
  self: Value,
  items: Vector,
  count: i32,
  keywords: Keywords,
): Deferred {
  const code = callee.code;
  if (!hasRoomAbove(thread.frame)) return raiseRecursionError();
  if (!code.spareFrames && !stockFrame(code)) return 0;
  const frame = claimFrame(retain(callee), code);
  frame.previous = null;
  const first = <i32>(self != 0);
  if (!keywords && code.directArity == count + first) {
    if (self) frame.registers[0] = retain(self);
    for (let index = 0; index < count; index++) frame.registers[first + index] = retain(items[index]);
  } else if (!bindArguments(frame, self, items, count, keywords)) {
    recycleFrame(frame);
    return 0;
  }
  frame.pc = code.entry;
  return pushFrame(frame);
}

/** Runs the code of a module, a class body or `exec`, with a namespace: any mapping. */
export function startInNamespace(callee: PyFunction, namespace: Value): Deferred {
  const started = begin(startFunction(callee, 0, NO_ARGUMENTS, 0, null));
  if (started) thread.frame.namespace = retain(namespace);
  return started;
}

/** `closure` must suit the code's free variables. */
export function startCode(code: PyCode, globals: PyDict, namespace: Value, closure: PyTuple | null = null): Deferred {
  const callee = newFunction(code, globals);
  if (!callee) return 0;
  callee.closure = retain(closure);
  const started = begin(startInNamespace(callee, namespace));
  release(callee);
  return started;
}

function bindArguments(frame: Frame, self: Value, items: Vector, count: i32, keywords: Keywords): Status {
  const code = frame.code;
  const registers = frame.registers;
  const first = <i32>(self != 0);
  const given = count + first;
  const bound = min(given, code.argumentCount);
  for (let index = 0; index < bound; index++) registers[index] = retain(index < first ? self : items[index - first]);
  let star = code.argumentCount + code.keywordOnlyCount;
  if (code.has(CodeFlag.VariablePositional)) {
    const rest = given > bound ? allocateTuple(given - bound) : emptyTuple;
    if (!rest) return false;
    for (let index = bound; index < given; index++) {
      rest.items[index - bound] = retain(index < first ? self : items[index - first]);
    }
    registers[star] = rest.value;
    star++;
  }
  if (code.has(CodeFlag.VariableKeywords)) {
    registers[star] = valueOf(newDict());
    if (!registers[star]) return false;
  }
  if (keywords) {
    const extra = code.has(CodeFlag.VariableKeywords) ? cast<PyDict>(registers[star]) : null;
    if (!bindKeywords(frame, keywords, items.skip(count), extra)) return false;
  }
  if (given > bound && !code.has(CodeFlag.VariablePositional)) return raiseTooManyPositional(frame, given);
  return bindDefaults(frame, bound) && (!code.keywordOnlyCount || bindKeywordDefaults(frame));
}

@inline
function findParameter(code: PyCode, name: PyStr, start: i32, end: i32): i32 {
  const names = code.localNames.items;
  for (let index = start; index < end; index++) if (names[index] == name.value) return index;
  for (let index = start; index < end; index++) if (equalStrings(code.localName(index), name)) return index;
  return -1;
}

function bindKeywords(frame: Frame, keywords: PyTuple, values: Vector, extra: PyDict | null): Status {
  const code = frame.code;
  const end = code.argumentCount + code.keywordOnlyCount;
  for (let position = 0; position < keywords.length; position++) {
    const name = cast<PyStr>(keywords.items[position]);
    const index = findParameter(code, name, code.positionalOnlyCount, end);
    if (index < 0) {
      if (!extra) return raiseUnknownKeyword(frame, keywords, name);
      if (!dictSet(extra, name.value, values[position])) return false;
    } else if (frame.registers[index]) {
      return raise(TypeError, `${frame.callee.qualifiedName}() got multiple values for argument '${name}'`);
    } else {
      frame.registers[index] = retain(values[position]);
    }
  }
  return true;
}

function bindDefaults(frame: Frame, bound: i32): Status {
  const count = frame.code.argumentCount;
  const defaults = frame.callee.defaults;
  const firstDefault = count - (defaults ? defaults.length : 0);
  for (let index = bound; index < count; index++) {
    if (frame.registers[index]) continue;
    if (index < firstDefault) return raiseMissing(frame, index, firstDefault, "positional");
    frame.registers[index] = retain(changetype<PyTuple>(defaults).items[index - firstDefault]);
  }
  return true;
}

function bindKeywordDefaults(frame: Frame): Status {
  const code = frame.code;
  const defaults = frame.callee.keywordDefaults;
  const end = code.argumentCount + code.keywordOnlyCount;
  let isComplete = true;
  for (let index = code.argumentCount; index < end; index++) {
    if (!frame.registers[index] && defaults)
      frame.registers[index] = retain(dictGetString(defaults, code.localName(index)));
    if (!frame.registers[index]) isComplete = false;
  }
  if (isComplete) return true;
  return raiseMissing(frame, code.argumentCount, end, "keyword-only");
}

function raiseMissing(frame: Frame, start: i32, end: i32, kind: PyStr): Raised {
  let count = 0;
  for (let index = start; index < end; index++) count += <i32>!frame.registers[index];
  const message = newBuilder().addOwned(`${frame.callee.qualifiedName}() missing ${count} required ${kind} `);
  message.add("argument").add(plural(count)).add(": ");
  for (let index = start, listed = 0; index < end; index++) {
    if (frame.registers[index]) continue;
    if (listed) message.add(listed < count - 1 ? ", " : count == 2 ? " and " : ", and ");
    message.addRepr(frame.code.localName(index).value);
    listed++;
  }
  return raise(TypeError, message.finish());
}

function raiseTooManyPositional(frame: Frame, given: i32): Raised {
  const most = frame.code.argumentCount;
  const defaults = frame.callee.defaults;
  let named = 0;
  for (let index = 0; index < frame.code.keywordOnlyCount; index++) named += <i32>(frame.registers[most + index] != 0);
  const message = newBuilder().add(frame.callee.qualifiedName).add("() takes ");
  if (defaults && defaults.length) message.addOwned(`from ${most - defaults.length} to ${most} positional arguments`);
  else message.addOwned(`${most} positional argument${plural(most)}`);
  message.add(" but ").addInteger(given);
  if (named)
    message.addOwned(` positional argument${plural(given)} (and ${named} keyword-only argument${plural(named)})`);
  return raise(TypeError, message.add(given == 1 && !named ? " was given" : " were given").finish());
}

function raiseUnknownKeyword(frame: Frame, keywords: PyTuple, name: PyStr): Raised {
  const code = frame.code;
  const callee = frame.callee.qualifiedName;
  using misplaced = newBuilder();
  for (let index = 0; index < code.positionalOnlyCount; index++) {
    for (let position = 0; position < keywords.length; position++) {
      if (!equalStrings(code.localName(index), cast<PyStr>(keywords.items[position]))) continue;
      misplaced.add(misplaced.length ? ", " : "").add(code.localName(index));
    }
  }
  using names = misplaced.take();
  if (!names) return 0;
  if (names.length)
    return raise(TypeError, `${callee}() got some positional-only arguments passed as keyword arguments: '${names}'`);
  const candidateCount = code.argumentCount + code.keywordOnlyCount - code.positionalOnlyCount;
  return raiseUnexpectedKeyword(callee, name, code.localNames.items.skip(code.positionalOnlyCount), candidateCount);
}
