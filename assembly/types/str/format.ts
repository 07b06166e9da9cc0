// `str.format`, `str.format_map` and `str.__format__`.

import { spendFuel } from "../../eval/fuel";
import { release, retain, Value } from "../../heap/references";
import { startGetAttribute, toAttributeName } from "../../object/attributes";
import { keywordCountOf, NO_ARGUMENTS } from "../../object/calls";
import { wait } from "../../object/continuation";
import { char, Deferred } from "../../object/declarations";
import { errorOccurred, raise, raiseWith } from "../../object/errors";
import { allocateBytes } from "../../object/memory";
import { startAscii, startFormat, startGetItem, startRepr, startStr } from "../../object/protocols";
import { ABSENT, cast, hasType, isSmallInt, Keywords, untagInt, valueOf, Vector } from "../../object/value";
import { dictGet, dictType, PyDict } from "../dict/dict";
import { IndexError, KeyError, ValueError } from "../exceptions/hierarchy";
import { newBuilder } from "./builder";
import { formatterIteratorType, newMarkupReader, PyMarkupReader } from "./markup";
import { PyStr, strType, substring } from "./string";
import { equalRuns } from "../text/characters";
import {
  padFormatted,
  parseFormatNumber,
  parseFormatSpecification,
  raiseUnknownFormatCode,
  showFormatCode,
} from "../text/specification";
import { PyTuple } from "../tuple/tuple";

/** A specification may have fields, but theirs may not. */
const MAX_FIELD_DEPTH = 2;
const MANUAL_NUMBERING = -1;

/** Everything in it is borrowed from the call. */
@unmanaged
class FormatArguments {
  items: Vector;
  count: i32;
  keywords: Keywords;
  /** The argument of `format_map`, or 0. */
  mapping: Value;
  /** The number for the next `{}`, or MANUAL_NUMBERING. */
  nextIndex: i32;
}

function startNamedArgument(reader: PyMarkupReader, given: FormatArguments): Deferred {
  const text: PyStr = reader.text;
  const size: i32 = reader.keyEnd - reader.keyStart;
  for (let index: i32 = 0; index < keywordCountOf(given.keywords); index++) {
    const name = cast<PyStr>(changetype<PyTuple>(given.keywords).items[index]);
    const address = text.data + (reader.keyStart << (<i32>text.shift));
    if (name.length == size && equalRuns(name.data, name.shift, address, text.shift, size)) {
      return retain(given.items[given.count + index]);
    }
  }
  using key: Value = valueOf(substring(text, reader.keyStart, reader.keyEnd));
  if (!key) return 0;
  const stored: Value = hasType(given.mapping, dictType) ? dictGet(cast<PyDict>(given.mapping), key) : ABSENT;
  if (stored != ABSENT) return retain(stored);
  return given.mapping ? startGetItem(given.mapping, key) : raiseWith(KeyError, key);
}

/** The argument that a field's name begins with. */
function startArgument(reader: PyMarkupReader, given: FormatArguments): Deferred {
  reader.isAttribute = false;
  reader.readKey();
  let index: i64 = given.nextIndex;
  if (reader.keyStart == reader.keyEnd) {
    if (index == MANUAL_NUMBERING) {
      return raise(ValueError, "cannot switch from manual field specification to automatic field numbering");
    }
    given.nextIndex++;
  } else {
    index = parseFormatNumber(reader.text, reader.keyStart, reader.keyEnd);
    if (index < 0) return errorOccurred() ? 0 : startNamedArgument(reader, given);
    if (given.nextIndex > 0) {
      return raise(ValueError, "cannot switch from automatic field numbering to manual field specification");
    }
    given.nextIndex = MANUAL_NUMBERING;
  }
  if (given.mapping) return raise(ValueError, "Format string contains positional fields");
  if (index < <i64>given.count) return retain(given.items[<i32>index]);
  return raise(IndexError, `Replacement index ${index} out of range for positional args tuple`);
}

/** Follows the rest of a field's name from its argument, and applies the conversion. */
function startFieldValue(reader: PyMarkupReader, argument: Value): Deferred {
  release(reader.subject);
  reader.subject = retain(argument);
  while (reader.nameStart < reader.nameEnd) {
    const outer: Value = reader.subject;
    using accessor: Value = reader.readAccessor();
    using key: Value = accessor && reader.isAttribute ? valueOf(toAttributeName(accessor)) : retain(accessor);
    if (!key) return 0;
    const inner = wait(reader.isAttribute ? startGetAttribute(outer, cast<PyStr>(key)) : startGetItem(outer, key));
    if (!inner) return 0;
    reader.subject = inner;
    release(outer);
  }
  const value: Value = reader.subject;
  const conversion: u32 = reader.conversion;
  if (!conversion) return retain(value);
  if (conversion == char("s")) return startStr(value);
  if (conversion == char("r")) return startRepr(value);
  if (conversion == char("a")) return startAscii(value);
  using shown: PyStr | null = showFormatCode(conversion);
  return shown ? raise(ValueError, `Unknown conversion specifier ${shown}`) : 0;
}

function startFormatField(reader: PyMarkupReader, argument: Value, given: FormatArguments, depth: i32): Deferred {
  const isBare: bool = reader.nameStart >= reader.nameEnd && !reader.conversion;
  using value = wait(isBare ? retain(argument) : startFieldValue(reader, argument));
  if (!value) return 0;
  const start: i32 = reader.specificationStart;
  const end: i32 = reader.specificationEnd;
  using specification = wait(
    reader.hasNestedFields
      ? startExpand(reader.text, start, end, given, depth + 1)
      : valueOf(substring(reader.text, start, end)),
  );
  return specification ? startFormat(value, cast<PyStr>(specification)) : 0;
}

function startExpand(text: PyStr, start: i32, end: i32, given: FormatArguments, depth: i32): Deferred {
  if (depth >= MAX_FIELD_DEPTH) return raise(ValueError, "Max string recursion exceeded");
  using held: PyMarkupReader | null = newMarkupReader(formatterIteratorType, text, start, end);
  if (!held) return 0;
  const reader: PyMarkupReader = changetype<PyMarkupReader>(held);
  using result = newBuilder();
  while (reader.position < end) {
    if (!spendFuel(1) || !reader.readPiece()) return 0;
    if (reader.literalStart < reader.literalEnd) result.addSlice(text, reader.literalStart, reader.literalEnd);
    if (!result.text) return 0;
    if (!reader.hasField) continue;
    using argument = wait(startArgument(reader, given));
    if (!argument) return 0;
    const isPlain: bool = reader.nameStart == reader.specificationEnd;
    const isAlone: bool = isPlain && reader.position == end && !result.length;
    if (isAlone && !reader.conversion && hasType(argument, strType)) return argument;
    if (isPlain && !reader.conversion && isSmallInt(argument)) result.addInteger(untagInt(argument));
    else if (isPlain && !reader.conversion && hasType(argument, strType)) result.add(cast<PyStr>(argument));
    else {
      const formatted = wait(startFormatField(reader, argument, given, depth));
      result.addOwned(cast<PyStr | null>(formatted));
    }
    if (!result.text) return 0;
  }
  return valueOf(result.take());
}

function startFormatString(text: PyStr, items: Vector, count: i32, keywords: Keywords, mapping: Value): Deferred {
  using memory: usize = allocateBytes(offsetof<FormatArguments>());
  if (!memory) return 0;
  const given: FormatArguments = changetype<FormatArguments>(memory);
  given.items = items;
  given.count = count;
  given.keywords = keywords;
  given.mapping = mapping;
  given.nextIndex = 0;
  return startExpand(text, 0, text.length, given, 0);
}

/** The string with each field in braces replaced by a formatted argument. */
@method
function format(self: PyStr, args: Vector, count: i32, keywords: Keywords): Deferred {
  return startFormatString(self, args, count, keywords, 0);
}

/** Like `format`, with the named fields looked up in a mapping. */
@method
function formatMap(self: PyStr, mapping: Value): Deferred {
  return startFormatString(self, NO_ARGUMENTS, 0, null, mapping);
}

/** The string, cut and padded as a format specification says. */
@method("__format__")
function formatText(self: PyStr, formatSpec: PyStr): Deferred {
  if (!formatSpec.length) return startStr(self.value);
  return valueOf(layOutString(self, formatSpec));
}

export function layOutString(text: PyStr, specification: PyStr): PyStr | null {
  const parsed = parseFormatSpecification(specification, text.value, char("s"), char("<"));
  if (!parsed) return null;
  if (parsed.type != char("s")) return raiseUnknownFormatCode(parsed.type, text.value);
  let refused: PyStr | null = null;
  if (parsed.sign) refused = parsed.sign == char(" ") ? "Space" : "Sign";
  else if (parsed.coercesZero) refused = "Negative zero coercion (z)";
  else if (parsed.isAlternate) refused = "Alternate form (#)";
  else if (parsed.align == char("=")) refused = "'=' alignment";
  if (refused) return raise(ValueError, `${refused} not allowed in string format specifier`);
  if (parsed.precision < 0) return padFormatted(text, parsed);
  using kept = substring(text, 0, <i32>min<u64>(<u64>parsed.precision, <u64>text.length));
  return kept ? padFormatted(kept, parsed) : null;
}
