// Making a string piece by piece. A template literal is a chain of these calls.

import { freeInline, tryAllocate, tryReallocate } from "../../heap/allocator";
import { Contents } from "../../heap/blocks";
import { copyBytesInline } from "../../heap/bytes";
import { release, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { char } from "../../object/declarations";
import { raiseMemoryError } from "../../object/errors";
import { reprOf, strOf } from "../../object/protocols";
import { typeOf } from "../../object/value";
import { characterString, copyCharacters, newString, newStringInline, PyStr, widestIn } from "./string";
import { copyRun, fillRun } from "../text/characters";
import { qualifiedTypeName } from "../type-names";

const FIRST_CAPACITY = 40;

/** After a failure it ignores what is added, so only `finish` needs checking. */
@unmanaged
export class StringBuilder {
  /** Its `length` is what has been written. Null after a failure. */
  text: PyStr | null;
  capacity: i32;

  @inline
  get length(): i32 {
    const text = this.text;
    return text ? text.length : 0;
  }

  /** Gives up, because an exception is set. */
  fail(): StringBuilder {
    release(this.text);
    this.text = null;
    return this;
  }

  /** The text, with room for `count` more characters up to `widest`, or null. The caller adds to its length. */
  @inline
  reserve(count: i64, widest: u32): PyStr | null {
    const text = this.text;
    if (!text || (count <= <i64>(this.capacity - text.length) && (widest < 0x80 || widest <= text.widest))) return text;
    return this.grow(text, count, widest);
  }

  private grow(text: PyStr, count: i64, widest: u32): PyStr | null {
    const needed = min<i64>(count, i32.MAX_VALUE) + text.length;
    const capacity =
      needed <= <i64>this.capacity
        ? <i64>this.capacity
        : max<i64>(needed + min<i64>(needed >> 3, 256), <i64>this.capacity + (this.capacity >> 1));
    const grown = newString(capacity, max(widest, text.widest));
    if (grown) {
      copyCharacters(grown, 0, text, 0, text.length);
      grown.length = text.length;
      this.capacity = <i32>capacity;
    }
    release(text);
    this.text = grown;
    return grown;
  }

  @inline
  addCharacter(character: u32): StringBuilder {
    const text = this.reserve(1, character);
    if (text) {
      text.put(text.length, character);
      text.length++;
    }
    return this;
  }

  addRepeated(character: u32, count: i64): StringBuilder {
    const text = count > 0 ? this.reserve(count, character) : null;
    if (!text) return this;
    fillRun(text.data + (text.length << (<i32>text.shift)), text.shift, character, <i32>count);
    text.length += <i32>count;
    return this;
  }

  addSlice(source: PyStr, start: i32, end: i32): StringBuilder {
    const narrow = this.text;
    if (!narrow || narrow.shift || !source.isAscii || end - start > this.capacity - narrow.length) {
      return this.addAnySlice(source, start, end);
    }
    const target = narrow.data + narrow.length;
    narrow.length += end - start;
    copyBytesInline(target, source.data + start, end - start);
    return this;
  }

  private addAnySlice(source: PyStr, start: i32, end: i32): StringBuilder {
    const isWhole = end - start == source.length;
    const text = this.reserve(end - start, isWhole ? source.widest : widestIn(source, start, end));
    if (!text) return this;
    const target = text.data + (text.length << (<i32>text.shift));
    copyRun(target, text.shift, source.data + (start << (<i32>source.shift)), source.shift, end - start);
    text.length += end - start;
    return this;
  }

  add(source: PyStr): StringBuilder {
    return this.addSlice(source, 0, source.length);
  }

  /** Adds a string and releases it. Null, from a call that failed, fails the builder. */
  addOwned(source: PyStr | null): StringBuilder {
    if (!source) return this.fail();
    this.add(source);
    release(source);
    return this;
  }

  addInteger(integer: i64): StringBuilder {
    if (integer < 0) this.addCharacter(char("-"));
    let magnitude = <u64>abs(integer);
    let count = 1;
    for (let bound: u64 = 10; magnitude >= bound; bound *= 10) count++;
    const text = this.reserve(count, char("0"));
    if (!text) return this;
    for (let index = count - 1; index >= 0; index--) {
      // Some engines really divide by a 64-bit constant.
      const rest = magnitude >> 32 ? magnitude / 10 : (magnitude * 0xcccccccd) >> 35;
      text.put(text.length + index, char("0") + <u32>(magnitude - rest * 10));
      magnitude = rest;
    }
    text.length += count;
    return this;
  }

  /** Lower-case hexadecimal, padded with zeros to `width`. */
  addHexadecimal(integer: u64, width: i32 = 1): StringBuilder {
    for (let digit = max(width, (67 - <i32>clz(integer)) >> 2) - 1; digit >= 0; digit--) {
      const nibble = (<u32>(integer >> (<u64>(digit << 2)))) & 15;
      this.addCharacter(nibble + (nibble < 10 ? char("0") : char("a") - 10));
    }
    return this;
  }

  /** An object's address as its repr shows it, which is also its `id`. */
  addAddress(object: Value): StringBuilder {
    return this.add("0x").addHexadecimal(<u64>object);
  }

  addRepr(value: Value): StringBuilder {
    return this.text ? this.addOwned(reprOf(value)) : this;
  }

  addStr(value: Value): StringBuilder {
    return this.text ? this.addOwned(strOf(value)) : this;
  }

  addType(value: Value): StringBuilder {
    return this.text ? this.addOwned(qualifiedTypeName(typeOf(value))) : this;
  }

  /** A part of a template: a borrowed PyStr or a machine integer. */
  @inline
  addPart<T>(part: T): StringBuilder {
    if (isReference<T>()) return this.add(changetype<PyStr>(part));
    else return this.addInteger(<i64>part);
  }

  /** The string so far, or null if anything failed. The builder is spent, but still has to be disposed of. */
  take(): PyStr | null {
    const text = this.text;
    this.text = null;
    if (!text) return null;
    if (text.length > 100 && this.capacity - text.length <= text.length >> 3) return text;
    if (text.length > 1) {
      return changetype<PyStr>(
        tryReallocate(changetype<usize>(text), offsetof<PyStr>() + text.byteLength, Contents.Leaf),
      );
    }
    const shared = text.length ? characterString(text.at(0)) : "";
    release(text);
    return shared;
  }

  dispose(): void {
    if (this.text) release(this.text);
    if (this != failedBuilder) freeInline(changetype<usize>(this));
  }

  /** `take` and `dispose`, for a builder that is not in a `using` variable. */
  finish(): PyStr | null {
    const text = this.take();
    this.dispose();
    return text;
  }
}

const failedBuilder = staticData<StringBuilder>();

export function newBuilder(): StringBuilder {
  const builder = changetype<StringBuilder | null>(tryAllocate(offsetof<StringBuilder>(), Contents.Bytes));
  if (!builder) {
    raiseMemoryError();
    return failedBuilder;
  }
  const text = newStringInline(FIRST_CAPACITY, 0);
  if (text) text.length = 0;
  builder.text = text;
  builder.capacity = FIRST_CAPACITY;
  return builder;
}
