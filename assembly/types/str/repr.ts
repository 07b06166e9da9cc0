// A string as a literal.

import { chargeForScan, spendInRounds } from "../../eval/limits";
import { copyBytesInline } from "../../heap/bytes";
import { char } from "../../object/declarations";
import { Slot } from "../../object/slots";
import { writeHexPair } from "../bytes/hexadecimal";
import { newBuilder, StringBuilder } from "./builder";
import { newString, newStringInline, PyStr } from "./string";
import { padRun } from "../text/rewrite";
import { findCharacter } from "../text/search";
import { Sides } from "../text/split";
import { hasTrait, Trait } from "../text/unicode";

/** Adds `\xhh`, `\uhhhh` or `\Uhhhhhhhh`. */
export function addEscapedCharacter(builder: StringBuilder, character: u32): void {
  const count = character < 0x100 ? 2 : character < 0x10000 ? 4 : 8;
  const text = builder.reserve(count + 2, 0);
  if (!text) return;
  const start = text.length;
  text.length += count + 2;
  if (!text.shift && count < 8) {
    const target = text.data + start;
    store<u16>(target, char("\\") | ((count == 2 ? char("x") : char("u")) << 8));
    if (count == 4) writeHexPair(target + 2, character >> 8);
    return writeHexPair(target + count, character & 0xff);
  }
  text.put(start, char("\\"));
  text.put(start + 1, count == 2 ? char("x") : count == 4 ? char("u") : char("U"));
  for (let index = count + 1; index > 1; index--, character >>= 4) {
    text.put(start + index, load<u8>("0123456789abcdef".data + (character & 15)));
  }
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
