// The Mersenne Twister, MT19937, seeded and read as CPython does so that a seed gives the same numbers.

import { free } from "../heap/allocator";
import { zeroWords } from "../heap/bytes";
import { Owned, retain, Value } from "../heap/references";
import { startCallImported } from "../object/calls";
import { settle } from "../object/continuation";
import { asIndexObject, toInt64 } from "../object/conversions";
import { defineModule, defineType, Status } from "../object/declarations";
import { errorOccurred, raise } from "../object/errors";
import { allocateBytes, newInstance } from "../object/memory";
import { hashOf } from "../object/protocols";
import { Slot } from "../object/slots";
import { PyType, TypeFlag } from "../object/type";
import { cast, isSmallInt, Keywords, None, PyObject, tagInt, untagInt, Vector } from "../object/value";
import { acquireBytes } from "../types/bytes/buffer";
import { OverflowError, TypeError, ValueError } from "../types/exceptions/hierarchy";
import { newFloat } from "../types/float/float";
import {
  allocateInt,
  finishInt,
  intBitLength,
  intSign,
  intToInt64,
  isInt,
  newUnsignedInt,
  viewInt,
} from "../types/int/int";
import { limbAt, setLimb } from "../types/int/limbs";
import { addTypeToModule, PyModule } from "../types/module";
import { PyStr } from "../types/str/string";
import { isTuple, newTuple, PyTuple } from "../types/tuple/tuple";

/** The generator behind `random`. */
export const randomModule = defineModule("_random");

const WORD_COUNT = 624;
const MIDDLE_WORD = 397;

//  0 refcount | 4 type | 8 position | 12 words -> u32[624] | 16 wasSeeded
@unmanaged
export class PyRandom extends PyObject {
  position: i32;
  words: usize;
  /** By the script, and not from the system's randomness. */
  wasSeeded: bool;

  @inline
  word(index: i32): u32 {
    return load<u32>(this.words + (index << 2));
  }

  @inline
  setWord(index: i32, word: u32): void {
    store<u32>(this.words + (index << 2), word);
  }

  clearContents(): void {
    // The collector may clear an instance that a finaliser can still reach.
    if (this.refcount) return;
    free(this.words);
    this.words = 0;
  }
}

/** A generator of pseudo-random numbers with a state of its own. */
export const randomType = defineType<PyRandom>("_random.Random", TypeFlag.Base);

@moduleSetup
function setUp(module: PyModule): Status {
  return addTypeToModule(module, randomType);
}

function twist(self: PyRandom): void {
  for (let index = 0; index < WORD_COUNT; index++) {
    const joined = (self.word(index) & 0x80000000) | (self.word(index + 1 < WORD_COUNT ? index + 1 : 0) & 0x7fffffff);
    const far = self.word(index + MIDDLE_WORD - (index + MIDDLE_WORD < WORD_COUNT ? 0 : WORD_COUNT));
    self.setWord(index, far ^ (joined >> 1) ^ ((joined & 1) * 0x9908b0df));
  }
  self.position = 0;
}

@inline
function nextWord(self: PyRandom): u32 {
  if (self.position >= WORD_COUNT) twist(self);
  let word = self.word(self.position);
  self.position++;
  word ^= word >> 11;
  word ^= (word << 7) & 0x9d2c5680;
  word ^= (word << 15) & 0xefc60000;
  return word ^ (word >> 18);
}

@inline
function scrambledBefore(self: PyRandom, index: i32, factor: u32): u32 {
  return (self.word(index - 1) ^ (self.word(index - 1) >> 30)) * factor;
}

function seedWithKey(self: PyRandom, key: usize, count: i32): void {
  self.setWord(0, 19650218);
  for (let index = 1; index < WORD_COUNT; index++)
    self.setWord(index, scrambledBefore(self, index, 1812433253) + index);
  const keyedSteps = max(count, WORD_COUNT);
  for (let step = 0, index = 1; step < keyedSteps + WORD_COUNT - 1; step++) {
    const place = count ? step % count : 0;
    const addend = step >= keyedSteps ? <u32>-index : count ? <u32>limbAt(key, place) + place : 0;
    self.setWord(
      index,
      (self.word(index) ^ scrambledBefore(self, index, step < keyedSteps ? 1664525 : 1566083941)) + addend,
    );
    if (++index < WORD_COUNT) continue;
    self.setWord(0, self.word(WORD_COUNT - 1));
    index = 1;
  }
  self.setWord(0, 0x80000000);
  self.position = WORD_COUNT;
}

/** Start again from an int, from the hash of anything else, or for None from the system's randomness. */
@method
function seed(self: PyRandom, n: Value = None): Status {
  self.wasSeeded = n != None;
  if (n == None) {
    using noise = settle(startCallImported("posix", "urandom", tagInt(WORD_COUNT * 4)));
    using view = noise ? acquireBytes(noise) : null;
    if (!view) return false;
    seedWithKey(self, view.data, view.length >> 2);
    return true;
  }
  const hash = isInt(n) ? 0 : hashOf(n);
  using key = isInt(n) ? retain(n) : hash == -1 ? 0 : newUnsignedInt(hash);
  if (key) seedWithKey(self, viewInt(key).limbs, viewInt(key).limbCount);
  return key != 0;
}

@slot(Slot.Construct, randomType)
function construct(type: PyType, _args: Vector, _count: i32, _keywords: Keywords): PyRandom | null {
  using self = newInstance<PyRandom>(type);
  if (!self) return null;
  self.words = allocateBytes(WORD_COUNT * 4);
  if (!self.words) return null;
  zeroWords(self.words, WORD_COUNT * 4);
  return self;
}

@slot(Slot.Initialize)
function initialize(self: PyRandom, args: Vector, count: i32, keywords: Keywords): Status {
  if (keywords && self.type.slot(Slot.Initialize) == randomType.slot(Slot.Initialize)) {
    return raise(TypeError, "Random() takes no keyword arguments");
  }
  if (count > 1) return raise(TypeError, `Random expected at most 1 argument, got ${count}`);
  return seed(self, count ? args[0] : None);
}

/** A float from 0 up to 1. */
@method
function random(self: PyRandom): Owned {
  const upper = <i64>(nextWord(self) >> 5);
  return newFloat(<f64>((upper << 26) | (nextWord(self) >> 6)) * 1.1102230246251565e-16);
}

/** The next `bits` bits, or 32 if that is fewer. */
function nextBits(self: PyRandom, bits: i64): u64 {
  return (<u64>nextWord(self)) >> (32 - min<i64>(bits, 32));
}

function toUnsigned64(value: Value, negativeError: PyType, negativeMessage: PyStr, typeName: PyStr): i64 {
  if (intSign(value) < 0) return raise(negativeError, negativeMessage);
  if (intBitLength(value) > 64) return raise(OverflowError, `Python int too large ${typeName}`);
  return intToInt64(value);
}

/** An int of k random bits. */
@method
function getrandbits(self: PyRandom, k: Value): Owned {
  if (k > tagInt(0) && k <= tagInt(32) && isSmallInt(k)) return tagInt(nextBits(self, untagInt(k)));
  using width = asIndexObject(k);
  if (!width) return 0;
  const bits = toUnsigned64(width, ValueError, "Cannot convert negative int", "for C uint64_t");
  if (errorOccurred()) return 0;
  const count = <i64>((<u64>bits) >> 5) + <i64>((bits & 31) != 0);
  const result = allocateInt(count);
  if (!result) return 0;
  for (let index = 0; index < <i32>count; index++) setLimb(result.limbs, index, nextBits(self, bits - 32 * <i64>index));
  return finishInt(result, <i32>count, false);
}

/** The state, as a tuple for `setstate`. */
@method
function getstate(self: PyRandom): PyTuple | null {
  const state = newTuple(WORD_COUNT + 1);
  if (!state) return null;
  for (let index = 0; index < WORD_COUNT; index++) state.items[index] = tagInt(self.word(index));
  state.items[WORD_COUNT] = tagInt(self.position);
  return state;
}

/** Go back to a state that `getstate` gave. */
@method
function setstate(self: PyRandom, state: Value): Status {
  if (!isTuple(state)) return raise(TypeError, "state vector must be a tuple");
  if (cast<PyTuple>(state).length != WORD_COUNT + 1) return raise(ValueError, "state vector is the wrong size");
  const items = cast<PyTuple>(state).items;
  self.wasSeeded = true;
  for (let index = 0; index < WORD_COUNT; index++) {
    if (!isInt(items[index])) return raise(TypeError, "an integer is required");
    toUnsigned64(
      items[index],
      OverflowError,
      "can't convert negative value to unsigned int",
      "to convert to C unsigned long",
    );
    if (errorOccurred()) return false;
  }
  const position = toInt64(items[WORD_COUNT]);
  if (errorOccurred()) return false;
  if (<u64>position > <u64>WORD_COUNT) return raise(ValueError, "invalid state");
  for (let index = 0; index < WORD_COUNT; index++) self.setWord(index, <u32>intToInt64(items[index]));
  self.position = <i32>position;
  return true;
}

/** Return whether a script chose the generator's state. */
@method(randomModule, "_was_seeded")
function wasSeededByScript(generator: PyRandom): bool {
  return generator.wasSeeded;
}
