// What Unicode says of a code point. tools/unicode/ generates the tables.

import { chargeForScan } from "../../eval/limits";
import {
  CASE_EXPANSIONS,
  CHARACTER_BRANCHES,
  CHARACTER_LEAVES,
  CHARACTER_PAGES,
  CHARACTER_RECORDS,
} from "../../generated/unicode";
import { char } from "../../object/declarations";
import { PyStr } from "../str/string";

export const enum Trait {
  Alphabetic = 1,
  Decimal = 2,
  Digit = 4,
  Numeric = 8,
  Lower = 16,
  Upper = 32,
  Title = 64,
  Cased = 128,
  CaseIgnorable = 256,
  Space = 512,
  Printable = 1024,
  StartsIdentifier = 2048,
  ContinuesIdentifier = 4096,
  Alphanumeric = Alphabetic | Decimal | Digit | Numeric,
}

export const enum Casing {
  Lower,
  Upper,
  Title,
  Fold,
}

//  0 traits | 2 decimal | 3 expansions | 4 mappings[Casing]
@unmanaged
export class CharacterRecord {
  traits: u16;
  /** -1 if it is not a decimal digit. */
  decimal: i8;
  /** Bit `casing` is set where that mapping gives several characters. */
  expansions: u8;

  @inline
  has(traits: Trait): bool {
    return ((<i32>this.traits) & traits) != 0;
  }

  @inline
  expands(casing: Casing): bool {
    return (((<i32>this.expansions) >> casing) & 1) != 0;
  }

  /** What to add to the code point. If the mapping expands, this is a position in CASE_EXPANSIONS. */
  @inline
  mapping(casing: Casing): i32 {
    return load<i32>(changetype<usize>(this) + (casing << 2), 4);
  }

  /** The address of the mapping's 16-bit characters, which end with 0. */
  @inline
  expansion(casing: Casing): usize {
    return CASE_EXPANSIONS + (this.mapping(casing) << 1);
  }
}

const RECORD_SIZE: usize = 20;

/** A trie of three levels, by the top 12, middle 5 and low 4 bits. The leaves for Latin-1 come first, in order. */
@inline
export function characterRecord(character: u32): CharacterRecord {
  let position = character;
  if (character > 0xff) {
    const page = <u32>load<u8>(CHARACTER_PAGES + (character >> 9));
    const leaf = <u32>load<u16>(CHARACTER_BRANCHES + (((page << 5) | ((character >> 4) & 31)) << 1));
    position = (leaf << 4) | (character & 15);
  }
  return changetype<CharacterRecord>(
    CHARACTER_RECORDS + <usize>load<u16>(CHARACTER_LEAVES + (position << 1)) * RECORD_SIZE,
  );
}

/** Whether the character has any of these traits. */
export function hasTrait(character: u32, traits: Trait): bool {
  return characterRecord(character).has(traits);
}

export function isUnicodeSpace(character: u32): bool {
  return hasTrait(character, Trait.Space);
}

/** The value of a decimal digit of any script, or -1. */
export function unicodeDecimal(character: u32): i32 {
  if (character < 0x80) return character - char("0") < 10 ? <i32>(character - char("0")) : -1;
  return characterRecord(character).decimal;
}

/** The first character of a case mapping, which is what regular expressions compare. */
export function mapCharacterCase(character: u32, casing: Casing): u32 {
  const record = characterRecord(character);
  return record.expands(casing) ? <u32>load<u16>(record.expansion(casing)) : character + record.mapping(casing);
}

/** Whether the string is a name in Python's grammar. Keywords count. */
@method("isidentifier")
export function isIdentifier(self: PyStr): bool {
  const length = self.length;
  if (!length || !hasTrait(self.at(0), Trait.StartsIdentifier)) return false;
  let index = 1;
  while (index < length && characterRecord(self.at(index)).has(Trait.ContinuesIdentifier)) index++;
  chargeForScan(index);
  return index == length;
}
