import { chargeForScan } from "../eval/limits";
import { Owned, Value } from "../heap/references";
import { defineModule } from "../object/declarations";
import { raise } from "../object/errors";
import { Slot } from "../object/slots";
import { PyType } from "../object/type";
import { ABSENT, boolValue, cast, None, typeName, valueOf } from "../object/value";
import { TypeError } from "../types/exceptions/hierarchy";
import { fieldNameIteratorType, formatterIteratorType, newMarkupReader, PyMarkupReader } from "../types/str/markup";
import { characterString, isStr, PyStr, substring } from "../types/str/string";
import { pairOf, PyTuple, tupleOf } from "../types/tuple/tuple";

/** The parser behind `str.format`, for `string.Formatter`. */
export const stringHelperModule = defineModule("_string");

function readerOf(type: PyType, text: Value): PyMarkupReader | null {
  if (!isStr(text)) return raise(TypeError, `expected str, got ${typeName(text)}`);
  chargeForScan(cast<PyStr>(text).length);
  return newMarkupReader(type, cast<PyStr>(text), 0, cast<PyStr>(text).length);
}

/** Iterate over a format string as tuples of literal text, field name, specification and conversion. */
@method
function formatterParser(text: Value): PyMarkupReader | null {
  return readerOf(formatterIteratorType, text);
}

@slot(Slot.Next, formatterIteratorType)
function nextPiece(self: PyMarkupReader): Owned {
  if (self.position >= self.end) return ABSENT;
  if (!self.readPiece()) return 0;
  using literal = substring(self.text, self.literalStart, self.literalEnd);
  if (!literal) return 0;
  if (!self.hasField) return valueOf(tupleOf(literal.value, None, None, None));
  using name = substring(self.text, self.nameStart, self.nameEnd);
  using specification = substring(self.text, self.specificationStart, self.specificationEnd);
  using conversion = self.conversion ? valueOf(characterString(self.conversion)) : None;
  if (!name || !specification || !conversion) return 0;
  return valueOf(tupleOf(literal.value, name.value, specification.value, conversion));
}

/** A field name's first part, and an iterator over the rest as pairs of "is an attribute" and key. */
@method
function formatterFieldNameSplit(name: Value): PyTuple | null {
  const reader = readerOf(fieldNameIteratorType, name);
  if (!reader) return null;
  reader.readKey();
  return pairOf(reader.keyObject(), reader.value);
}

@slot(Slot.Next, fieldNameIteratorType)
function nextAccessor(self: PyMarkupReader): Owned {
  if (self.nameStart >= self.nameEnd) return ABSENT;
  const key = self.readAccessor();
  return valueOf(pairOf(boolValue(self.isAttribute), key));
}
