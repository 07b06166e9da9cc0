// The core's side of the mailbox. See assembly/system/wire.ts.

import { copyBytes } from "../../heap/bytes";
import { Owned, Value } from "../../heap/references";
import { readConstant, readDouble } from "./decode";
import { MAX_SAFE_INTEGER } from "./encode";
import { cast, False, isSmallInt, None, tagInt, True, untagInt, valueOf, Vector } from "../../object/value";
import { MailboxSize, WireTag } from "../../system/wire";
import { floatValue, isFloat } from "../../types/float/float";
import { isStr, PyStr, stringFromLatin1 } from "../../types/str/string";

export const mailbox = memory.data(MailboxSize.Slots * MailboxSize.Slot, 8);

export function readSlot(index: i32): Owned {
  const slot = mailbox + index * MailboxSize.Slot;
  const tag = load<WireTag>(slot);
  if (tag == WireTag.Int32) return tagInt(load<i32>(slot, 4));
  if (tag == WireTag.Ascii) return valueOf(stringFromLatin1(slot + 8, load<i32>(slot, 4)));
  return tag <= WireTag.True ? readConstant(tag) : readDouble(tag, load<f64>(slot, 8));
}

/** False if the value does not fit. */
export function writeSlot(index: i32, value: Value): bool {
  const slot = mailbox + index * MailboxSize.Slot;
  let tag = WireTag.Float;
  if (isSmallInt(value)) {
    const integer = untagInt(value);
    if (abs(integer) > MAX_SAFE_INTEGER) return false;
    tag = integer == <i64>(<i32>integer) ? WireTag.Int32 : WireTag.SafeInteger;
    store<i32>(slot, <i32>integer, 4);
    store<f64>(slot, <f64>integer, 8);
  } else if (value == None || value == True || value == False) {
    tag = value == None ? WireTag.None : value == True ? WireTag.True : WireTag.False;
  } else if (isFloat(value)) {
    store<f64>(slot, floatValue(value), 8);
  } else {
    const text = cast<PyStr>(value);
    if (!isStr(value) || !text.isAscii || text.length > MailboxSize.Text) return false;
    tag = WireTag.Ascii;
    store<i32>(slot, text.length, 4);
    copyBytes(slot + 8, text.data, text.length);
  }
  store<WireTag>(slot, tag);
  return true;
}

export function writeSlots(values: Vector, count: i32): bool {
  if (count > MailboxSize.Slots) return false;
  for (let index = 0; index < count; index++) if (!writeSlot(index, values[index])) return false;
  return true;
}
