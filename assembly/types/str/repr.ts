// A string as a literal.

import { chargeForScan, spendInRounds } from "../../eval/limits";
import { copyBytesInline } from "../../heap/bytes";
import { char } from "../../object/declarations";
import { Slot } from "../../object/slots";
import { writeHexPair } from "../bytes/hexadecimal";
import { newBuilder, StringBuilder } from "./builder";
import { newString, newStringInline, PyStr } from "./string";
import { copyRun } from "../text/characters";
import { padRun } from "../text/rewrite";
import { findCharacter } from "../text/search";
import { Sides } from "../text/split";
import { hasTrait, Trait } from "../text/unicode";

/** Adds `\xhh`, `\uhhhh` or `\Uhhhhhhhh`. */
export function addEscapedCharacter(builder: StringBuilder, character: u32): void {
  const text = builder.reserve(10, 0);
  if (!text) return;
  const target = text.data + (text.length << (<i32>text.shift));
  const start = text.shift ? wideEscape : target;
  const count = <i32>(writeEscape(start, character) - start);
  if (text.shift) copyRun(target, text.shift, wideEscape, 0, count);
  text.length += count;
}

const wideEscape = memory.data(10, 8);

/** Writes up to ten bytes, and gives their end. */
@inline
export function writeEscape(target: usize, character: u32): usize {
  const count = character < 0x100 ? 2 : character < 0x10000 ? 4 : 8;
  store<u16>(target, char("\\") | ((count == 2 ? char("x") : count == 4 ? char("u") : char("U")) << 8));
  for (let offset = count; offset; offset -= 2, character >>= 8) writeHexPair(target + offset, character & 0xff);
  return target + count + 2;
}

/** The first position from `start` whose character may need an escape. */
function skipPlain(text: PyStr, start: i32, quote: u32): i32 {
  let index = start;
  for (; !text.shift && index < text.length; index += 16) {
    const from = min(index, text.length - 16);
    const block = v128.load(text.data + from);
    const special = v128.or(i8x16.eq(block, i8x16.splat(<i8>quote)), i8x16.eq(block, i8x16.splat(<i8>char("\\"))));
    const unprintable = i8x16.gt_u(i8x16.sub(block, i8x16.splat(32)), i8x16.splat(94));
    const bits = i8x16.bitmask(v128.or(special, unprintable)) >> (index - from);
    if (!bits) continue;
    index += ctz(bits);
    break;
  }
  for (; index < text.length; index++) {
    const character = text.at(index);
    if (character == quote || character == char("\\")) break;
    if (character - 32 > 94 && !hasTrait(character, Trait.Printable)) break;
  }
  return min(index, text.length);
}

@inline
function hasCharacter(text: PyStr, character: u32): bool {
  return findCharacter(text.data, text.length, text.shift, character) >= 0;
}

@slot(Slot.Repr)
export function representString(self: PyStr): PyStr | null {
  chargeForScan(self.length);
  if (self.isAscii && skipPlain(self, 0, char("'")) == self.length) {
    const quoted = newStringInline(<i64>self.length + 2, 0);
    if (!quoted) return null;
    store<u8>(quoted.data, char("'"));
    copyBytesInline(quoted.data + 1, self.data, self.length);
    store<u8>(quoted.data + self.length + 1, char("'"));
    return quoted;
  }
  const quote = hasCharacter(self, char("'")) && !hasCharacter(self, char('"')) ? char('"') : char("'");
  let end = skipPlain(self, 0, quote);
  if (end == self.length) {
    const plain = newString(<i64>end + 2, self.widest);
    if (plain) padRun(plain.data, self.shift, end + 2, self.data, end, self.shift, quote, Sides.Both);
    return plain;
  }
  const literal = newBuilder().addCharacter(quote).addSlice(self, 0, end);
  for (let escapes = 0; end < self.length && literal.text; escapes++) {
    if (!spendInRounds(escapes)) literal.fail();
    const character = self.at(end);
    if (character == quote || character == char("\\")) literal.addCharacter(char("\\")).addCharacter(character);
    else if (character == 9) literal.add("\\t");
    else if (character == 10) literal.add("\\n");
    else if (character == 13) literal.add("\\r");
    else addEscapedCharacter(literal, character);
    const start = end + 1;
    end = skipPlain(self, start, quote);
    literal.addSlice(self, start, end);
  }
  return literal.addCharacter(quote).finish();
}
