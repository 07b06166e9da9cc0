import { spendFuel } from "../../eval/fuel";
import { Own, Owned, Value } from "../../heap/references";
import { visit } from "../../heap/walk";
import { matchType, newMatch } from "./match";
import { RegexMode, runRegex } from "./matcher";
import { GroupSpans, RegexProgram } from "./program";
import { acquireSubjectFor } from "./subject";
import { Index } from "../../object/conversions";
import { defineType, dispose, Hash } from "../../object/declarations";
import { equals } from "../../object/operators";
import { hashOf, reprOf } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { TypeFlag } from "../../object/type";
import { boolValue, cast, hasType, None, NotImplemented, PyObject, valueOf } from "../../object/value";
import { PyBytes } from "../../types/bytes/bytes";
import { newDict, PyDict } from "../../types/dict/dict";
import { newMappingProxy } from "../../types/dict/proxy";
import { listAppendOwned, newList, PyList } from "../../types/list/list";
import { newBuilder, StringBuilder } from "../../types/str/builder";
import { hashBytes } from "../../types/str/hash";
import { isStr, PyStr } from "../../types/str/string";
import { equalBytes } from "../../types/text/characters";
import { PyTuple } from "../../types/tuple/tuple";

@unmanaged
export class PyPattern extends PyObject {
  /** A str, something bytes-like, or None. */
  @member
  pattern: Owned;
  @member
  flags: i32;
  @member("groups")
  groupCount: i32;
  code: Own<PyBytes>;
  groupsByName: Own<PyDict>;
  /** For each group, its name or None. */
  groupNames: Own<PyTuple>;
  program: RegexProgram;

  visitContents(): void {
    if (changetype<usize>(this.program)) visit(valueOf(this.program.prefix));
  }

  clearContents(): void {
    dispose(this.program);
    store<usize>(changetype<usize>(this), 0, offsetof<PyPattern>("program"));
  }
}

/** A compiled regular expression. */
export const patternType = defineType<PyPattern>("re.Pattern", TypeFlag.AllowsWeakReferences);

function findOne(self: PyPattern, string: Value, pos: i64, endpos: i64, mode: RegexMode): Owned {
  using subject = acquireSubjectFor(self, string);
  if (!subject) return 0;
  const start = subject.clamp(pos);
  const end = subject.clamp(endpos);
  const found = runRegex(self.program, subject, start, end, mode);
  if (found <= 0) return found ? 0 : None;
  return valueOf(newMatch(self, string, start, end));
}

/** Match at the start of the string. Give a Match, or None. */
@method("match")
@keywords
function matchStart(self: PyPattern, string: Value, pos: Index = 0, endpos: Index = i64.MAX_VALUE): Owned {
  return findOne(self, string, pos, endpos, RegexMode.Match);
}

/** Match the whole of the string. Give a Match, or None. */
@method
@keywords
function fullmatch(self: PyPattern, string: Value, pos: Index = 0, endpos: Index = i64.MAX_VALUE): Owned {
  return findOne(self, string, pos, endpos, RegexMode.Whole);
}

/** Find the first match in the string. Give a Match, or None. */
@method
@keywords
function search(self: PyPattern, string: Value, pos: Index = 0, endpos: Index = i64.MAX_VALUE): Owned {
  return findOne(self, string, pos, endpos, RegexMode.Search);
}

/** How to go on from the end of the last match, so that an empty one is not found twice. */
@inline
export function modeAfterMatch(spans: GroupSpans): RegexMode {
  return spans.start(0) == spans.end(0) ? RegexMode.MustAdvance : RegexMode.Match;
}

/** List the matches that do not overlap: their texts, or those of their groups if the pattern has any. */
@method
@keywords
function findall(self: PyPattern, string: Value, pos: Index = 0, endpos: Index = i64.MAX_VALUE): PyList | null {
  using subject = acquireSubjectFor(self, string);
  if (!subject) return null;
  using results = newList();
  using empty = subject.slice(0, 0);
  if (!results || !empty) return null;
  const spans = self.program.spans;
  const count = self.groupCount;
  const end = subject.clamp(endpos);
  for (let start = subject.clamp(pos), mode = RegexMode.Match; ; start = spans.end(0), mode = modeAfterMatch(spans)) {
    const found = runRegex(self.program, subject, start, end, mode | RegexMode.Search);
    if (found < 0) return null;
    if (!found) break;
    const item = count > 1 ? valueOf(subject.groups(spans, count, empty)) : subject.group(spans, count, empty);
    if (!item || !listAppendOwned(results, item) || !spendFuel(1)) return null;
  }
  return results;
}

/** Split the string at each match, up to `maxsplit` times. The texts of groups go between the parts. */
@method
@keywords
function split(self: PyPattern, string: Value, maxsplit: Index = 0): PyList | null {
  using subject = acquireSubjectFor(self, string);
  if (!subject) return null;
  using parts = newList();
  if (!parts) return null;
  const spans = self.program.spans;
  let start = 0;
  for (let count: i64 = 0, mode = RegexMode.Match; !maxsplit || count < maxsplit; count++) {
    const found = runRegex(self.program, subject, start, subject.length, mode | RegexMode.Search);
    if (found < 0 || !spendFuel(1)) return null;
    if (!found) break;
    for (let group = 0; group <= self.groupCount; group++) {
      const part = group ? subject.group(spans, group, None) : subject.slice(start, spans.start(0));
      if (!part || !listAppendOwned(parts, part)) return null;
    }
    start = spans.end(0);
    mode = modeAfterMatch(spans);
  }
  const rest = subject.slice(start, subject.length);
  if (!rest || !listAppendOwned(parts, rest)) return null;
  return parts;
}

/** The number of each named group. */
@getter
function groupindex(self: PyPattern): Owned {
  return self.groupsByName.length ? valueOf(newMappingProxy(self.groupsByName.value)) : valueOf(newDict());
}

const enum Flag {
  Locale = 4,
  Unicode = 32,
  Ascii = 256,
}

function flagName(flag: i32): PyStr | null {
  if (flag == 2) return "IGNORECASE";
  if (flag == Flag.Locale) return "LOCALE";
  if (flag == 8) return "MULTILINE";
  if (flag == 16) return "DOTALL";
  if (flag == Flag.Unicode) return "UNICODE";
  if (flag == 64) return "VERBOSE";
  if (flag == 128) return "DEBUG";
  return flag == Flag.Ascii ? "ASCII" : null;
}

/** Adds a value's repr, cut to `most` characters. */
export function addShortRepr(builder: StringBuilder, value: Value, most: i32): StringBuilder {
  using text = builder.text ? reprOf(value) : null;
  return text ? builder.addSlice(text, 0, min(text.length, most)) : builder.fail();
}

@slot(Slot.Repr)
function represent(self: PyPattern): PyStr | null {
  let flags = self.flags;
  if (isStr(self.pattern) && (flags & (Flag.Locale | Flag.Unicode | Flag.Ascii)) == Flag.Unicode) flags ^= Flag.Unicode;
  const text = addShortRepr(newBuilder().add("re.compile("), self.pattern, 200);
  let separator: PyStr = ", ";
  for (let flag = 1; flag <= Flag.Ascii; flag <<= 1) {
    const name = flagName(flags & flag);
    if (!name) continue;
    text.add(separator).add("re.").add(name);
    separator = "|";
    flags ^= flag;
  }
  if (flags)
    text
      .add(separator)
      .add("0x")
      .addHexadecimal(<u32>flags);
  return text.add(")").finish();
}

@slot(Slot.Hash)
function hashPattern(self: PyPattern): Hash {
  const hash = hashOf(self.pattern);
  if (hash == -1) return -1;
  const mixed = hash ^ hashBytes(self.code.data, self.code.length) ^ (<i64>self.flags);
  return mixed == -1 ? -2 : mixed;
}

@slot(Slot.Equal, Slot.NotEqual)
function comparePatterns(self: PyPattern, value: Value, slot: Slot): Owned {
  if (!hasType(value, patternType)) return NotImplemented;
  const other = cast<PyPattern>(value);
  const isAlike =
    self.flags == other.flags &&
    isStr(self.pattern) == isStr(other.pattern) &&
    self.code.length == other.code.length &&
    equalBytes(self.code.data, other.code.data, self.code.length);
  const isEqual = isAlike ? equals(self.pattern, other.pattern) : 0;
  return isEqual < 0 ? 0 : boolValue(isEqual > 0 == (slot == Slot.Equal));
}

/** Give the object itself, since it never changes. */
@method("__copy__", patternType, matchType)
function copy(self: Value): Value {
  return self;
}

/** Give the object itself, since it never changes. */
@method("__deepcopy__", patternType, matchType)
function deepCopy(self: Value, _memo: Value): Value {
  return self;
}
