import { Contents } from "../../heap/blocks";
import { copyBytes } from "../../heap/bytes";
import { Own, Owned, retain, Value } from "../../heap/references";
import { addShortRepr, PyPattern } from "./pattern";
import { GroupSpans, LAST_GROUP_REGISTER } from "./program";
import { acquireSubject } from "./subject";
import { hasIndex, toIndexOr } from "../../object/conversions";
import { defineType } from "../../object/declarations";
import { errorOccurred, raise } from "../../object/errors";
import { allocateObject } from "../../object/memory";
import { Slot } from "../../object/slots";
import { TypeFlag } from "../../object/type";
import { isSmallInt, MISSING, None, PyObject, tagInt, untagInt, Vector } from "../../object/value";
import { dictGet, dictSet, newDict, PyDict } from "../../types/dict/dict";
import { IndexError } from "../../types/exceptions/hierarchy";
import { newBuilder } from "../../types/str/builder";
import { PyStr } from "../../types/str/string";
import { newTuple, pairOf, PyTuple } from "../../types/tuple/tuple";

//  0 refcount | 4 type | 8 string | 16 pattern | 20 start | 24 end | 28 lastGroup | 32 spans
@unmanaged
export class PyMatch extends PyObject {
  @member
  string: Owned;
  @member("re")
  pattern: Own<PyPattern>;
  @member("pos")
  start: i32;
  @member("endpos")
  end: i32;
  /** The group that closed last, or 0. */
  lastGroup: i32;

  @inline
  get spans(): GroupSpans {
    return changetype<GroupSpans>(changetype<usize>(this) + offsetof<PyMatch>());
  }
}

/** The result of a successful match. */
export const matchType = defineType<PyMatch>("re.Match", TypeFlag.VariableSize | TypeFlag.NotSequence);

/** The match that the pattern has just found. */
export function newMatch(pattern: PyPattern, string: Value, start: i32, end: i32): PyMatch | null {
  const size = (<usize>pattern.groupCount + 1) << 3;
  const match = allocateObject<PyMatch>(matchType, offsetof<PyMatch>() + size, Contents.Container);
  if (!match) return null;
  match.string = retain(string);
  match.pattern = retain(pattern);
  match.start = start;
  match.end = end;
  match.lastGroup = load<i32>(pattern.program.registers + LAST_GROUP_REGISTER);
  copyBytes(changetype<usize>(match.spans), changetype<usize>(pattern.program.spans), size);
  return match;
}

/** The number of a group that is given by number or name, or -1. */
function groupNumber(self: PyMatch, key: Value): i32 {
  let number: i64 = -1;
  if (hasIndex(key)) number = toIndexOr(key, null);
  else if (self.pattern.groupsByName.length) {
    const named = dictGet(self.pattern.groupsByName, key);
    if (isSmallInt(named)) number = untagInt(named);
  }
  if (<u64>number <= <u64>self.pattern.groupCount) return <i32>number;
  if (errorOccurred()) return -1;
  return raise(IndexError, "no such group");
}

function groupText(self: PyMatch, key: Value, otherwise: Value): Owned {
  const number = groupNumber(self, key);
  if (number < 0) return 0;
  using subject = acquireSubject(self.string);
  return subject ? subject.group(self.spans, number, otherwise) : 0;
}

@slot(Slot.GetItem)
function getGroup(self: PyMatch, key: Value): Owned {
  return groupText(self, key, None);
}

/** The text of a group, by number or name, or a tuple for several. Group 0, the default, is the whole match. */
@method
function group(self: PyMatch, args: Vector, count: i32): Owned {
  if (count <= 1) return groupText(self, count ? args[0] : tagInt(0), None);
  using texts = newTuple(count);
  if (!texts) return 0;
  for (let index = 0; index < count; index++) {
    const text = groupText(self, args[index], None);
    if (!text) return 0;
    texts.items[index] = text;
  }
  return texts.value;
}

/** The texts of all the groups, with `default` for those that took no part. */
@method
@keywords
function groups(self: PyMatch, default_: Value = None): PyTuple | null {
  using subject = acquireSubject(self.string);
  return subject ? subject.groups(self.spans, self.pattern.groupCount, default_) : null;
}

/** The texts of the named groups, with `default` for those that took no part. */
@method
@keywords
function groupdict(self: PyMatch, default_: Value = None): PyDict | null {
  using texts = newDict();
  const names = self.pattern.groupsByName;
  for (let index = 0; texts && index < names.used; index++) {
    using name: Value = retain(names.entry(index).key);
    if (!name) continue;
    using text = groupText(self, name, default_);
    if (!text || !dictSet(texts, name, text)) return null;
  }
  return texts;
}

/** Where a group starts, or -1 if it took no part. */
@method("start")
function startOfGroup(self: PyMatch, group: Value = MISSING): Owned {
  const number = group ? groupNumber(self, group) : 0;
  return number < 0 ? 0 : tagInt(self.spans.start(number));
}

/** Where a group ends, or -1 if it took no part. */
@method("end")
function endOfGroup(self: PyMatch, group: Value = MISSING): Owned {
  const number = group ? groupNumber(self, group) : 0;
  return number < 0 ? 0 : tagInt(self.spans.end(number));
}

/** Where a group starts and ends. */
@method
function span(self: PyMatch, group: Value = MISSING): PyTuple | null {
  const number = group ? groupNumber(self, group) : 0;
  return number < 0 ? null : pairOf(tagInt(self.spans.start(number)), tagInt(self.spans.end(number)));
}

/** The span of every group. */
@getter
function regs(self: PyMatch): PyTuple | null {
  using spans = newTuple(self.pattern.groupCount + 1);
  for (let index = 0; spans && index < spans.length; index++) {
    const pair = span(self, tagInt(index));
    if (!pair) return null;
    spans.items[index] = pair.value;
  }
  return spans;
}

/** The number of the group that closed last, or None. */
@getter
function lastindex(self: PyMatch): Value {
  return self.lastGroup ? tagInt(self.lastGroup) : None;
}

/** The name of the group that closed last, or None. */
@getter
function lastgroup(self: PyMatch): Value {
  const names = self.pattern.groupNames;
  return self.lastGroup && self.lastGroup < names.length ? names.items[self.lastGroup] : None;
}

@slot(Slot.Repr)
function represent(self: PyMatch): PyStr | null {
  using whole = groupText(self, tagInt(0), None);
  if (!whole) return null;
  const text = newBuilder().addOwned(`<re.Match object; span=(${self.spans.start(0)}, ${self.spans.end(0)}), match=`);
  return addShortRepr(text, whole, 50).add(">").finish();
}
