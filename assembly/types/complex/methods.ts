import { taggedToFloat } from "../../eval/instructions/arithmetic";
import { isPointer, Owned, retain, Value } from "../../heap/references";
import { keywordCountOf } from "../../object/calls";
import { toDouble } from "../../object/conversions";
import { char, showRepr, showType } from "../../object/declarations";
import { errorOccurred, raise, warn } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { Slot } from "../../object/slots";
import { PyType } from "../../object/type";
import { ABSENT, cast, hasType, Keywords, tagInt, valueOf, Vector } from "../../object/value";
import {
  boxComplex,
  callComplexMethod,
  Complex,
  complexOf,
  complexType,
  complexValue,
  imaginaryPart,
  isComplex,
  newComplex,
  PyComplex,
  realPart,
  toComplex,
} from "./complex";
import { DeprecationWarning, TypeError, ValueError } from "../exceptions/hierarchy";
import { hasSignBit, newFloat } from "../float/float";
import { asNumberOfType } from "../float/methods";
import { convertToDouble, isRealNumber } from "../float/slots";
import { FloatReader, floatToText, readerOfNumber } from "../float/text";
import { isNumberSpace, numberSpelling, withoutSeparators } from "../int/text";
import { equalStrings, isStr, PyStr } from "../str/string";
import { pairOf, PyTuple } from "../tuple/tuple";

@slot(Slot.Repr, complexType)
function represent(self: PyComplex): PyStr | null {
  using imaginary = floatToText(self.imag, char("r"), 0);
  if (!imaginary) return null;
  if (self.real == 0 && !hasSignBit(self.real)) return `${imaginary}j`;
  using real = floatToText(self.real, char("r"), 0);
  return real ? `(${real}${imaginary.at(0) == char("-") ? "" : "+"}${imaginary}j)` : null;
}

@slot(Slot.Positive, complexType)
function exactComplex(self: PyComplex): Owned {
  return self.type == complexType ? retain(self.value) : newComplex(self.real, self.imag);
}

/** The number itself, as a plain complex. */
@method("__complex__")
function toExact(self: PyComplex): Owned {
  return exactComplex(self);
}

/** The number with the sign of its imaginary part changed. */
@method
function conjugate(self: PyComplex): Owned {
  return newComplex(self.real, -self.imag);
}

@method("__getnewargs__")
function getNewArguments(self: PyComplex): PyTuple | null {
  return pairOf(newFloat(self.real), newFloat(self.imag));
}

/** Convert a number, but not text, to a complex. */
@classMethod(complexType)
function fromNumber(type: PyType, number: Value): Owned {
  if (hasType(number, complexType)) return asNumberOfType(type, retain(number));
  const z = toComplex(number);
  return errorOccurred() ? 0 : asNumberOfType(type, boxComplex(z));
}

function instanceOf(type: PyType, z: Complex): Owned {
  if (errorOccurred()) return 0;
  if (type == complexType) return boxComplex(z);
  const instance = newInstance<PyComplex>(type);
  if (instance) v128.store(changetype<usize>(instance), z, 8);
  return valueOf(instance);
}

/** A float, or a sign alone or nothing before a "j", which stands for 1. */
function readCoefficient(reader: FloatReader): f64 {
  const start = reader.cursor;
  const number = reader.readFloat();
  if (reader.cursor != start) return number;
  const sign = reader.readSign();
  if ((reader.next | 32) != char("j")) reader.cursor = start;
  return sign;
}

function parse(type: PyType, source: Value): Owned {
  using spelling = numberSpelling(source);
  using text = spelling ? withoutSeparators(spelling, 0, 10) : null;
  if (!text) return 0;
  const reader = readerOfNumber(text);
  const isBracketed = reader.skip(char("("));
  while (isNumberSpace(reader.next)) reader.cursor++;
  const start = reader.cursor;
  let z = complexOf(readCoefficient(reader), 0);
  let isValid = true;
  if (reader.skipWord("j")) z = complexOf(0, realPart(z));
  else if (reader.cursor == start) isValid = false;
  else if (reader.next == char("+") || reader.next == char("-")) {
    z = complexOf(realPart(z), readCoefficient(reader));
    isValid = reader.skipWord("j");
  }
  while (isNumberSpace(reader.next)) reader.cursor++;
  if (isValid && (!isBracketed || reader.skip(char(")"))) && reader.isDone) return instanceOf(type, z);
  for (let index = 0; index < text.length; index++) {
    if (text.at(index) == char("_"))
      return raise(ValueError, `could not convert string to complex: ${showRepr(source)}`);
  }
  return raise(ValueError, "complex() arg is a malformed string");
}

function convert(type: PyType, value: Value): Owned {
  if (type == complexType && hasType(value, complexType)) return retain(value);
  if (isStr(value)) return parse(type, value);
  using converted = callComplexMethod(value);
  if (converted != ABSENT) return converted ? instanceOf(type, complexValue(converted)) : 0;
  if (isRealNumber(value)) return instanceOf(type, complexOf(toDouble(value), 0));
  return raise(TypeError, `complex() argument must be a string or a number, not ${showType(value)}`);
}

/** One of two arguments, as a real number or, with a warning, as a complex one. */
function partOf(given: Value, converted: Value, name: PyStr): Complex {
  const isStillComplex = isComplex(converted);
  if (!isRealNumber(given)) {
    const message = `complex() argument '${name}' must be a real number, not ${showType(given)}`;
    if (isStillComplex) warn(DeprecationWarning, message);
    else raise(TypeError, message);
  }
  if (errorOccurred()) return complexOf(0, 0);
  return isStillComplex ? complexValue(converted) : complexOf(convertToDouble(given), 0);
}

function combine(type: PyType, real: Value, imag: Value): Owned {
  if (!isPointer(real) && !isPointer(imag))
    return instanceOf(type, complexOf(taggedToFloat(real), taggedToFloat(imag)));
  using converted = callComplexMethod(real);
  if (!converted) return 0;
  const first = converted == ABSENT ? real : converted;
  const z = partOf(real, first, "real");
  if (!imag || errorOccurred()) return instanceOf(type, z);
  const w = partOf(imag, imag, "imag");
  const x = isComplex(imag) ? realPart(z) - imaginaryPart(w) : realPart(z);
  return instanceOf(type, complexOf(x, isComplex(first) ? realPart(w) + imaginaryPart(z) : realPart(w)));
}

@slot(Slot.Construct, complexType)
@signature("real=0, imag=0")
function construct(type: PyType, args: Vector, count: i32, keywords: Keywords): Owned {
  const total = count + keywordCountOf(keywords);
  if (total > 2) return raise(TypeError, `complex() takes at most 2 arguments (${total} given)`);
  // A lone argument means something else when it is passed by name.
  if (count == 1 && !keywords) return convert(type, args[0]);
  let real: Value = count ? args[0] : tagInt(0);
  let imag: Value = count > 1 ? args[1] : 0;
  for (let index = count; index < total; index++) {
    const name = cast<PyStr>(keywords!.items[index - count]);
    if (equalStrings(name, "imag")) imag = args[index];
    else if (!equalStrings(name, "real"))
      return raise(TypeError, `complex() got an unexpected keyword argument '${name}'`);
    else if (count) return raise(TypeError, "argument for complex() given by name ('real') and position (1)");
    else real = args[index];
  }
  return combine(type, real, imag);
}
