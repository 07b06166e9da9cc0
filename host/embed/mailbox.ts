// The host's side of the mailbox. See assembly/system/wire.ts.
import { MailboxSize, WireTag } from "../../assembly/system/wire.ts";
import type { CoreExports } from "../generated/boundary.ts";

const WORDS = MailboxSize.Slot / 4;
const DOUBLES = MailboxSize.Slot / 8;

export class Mailbox {
  private bytes = new Uint8Array(0);
  private words = new Int32Array(0);
  private doubles = new Float64Array(0);

  constructor(private readonly core: CoreExports) {}

  /** This comes before any other use. A view has no length once its memory has grown. */
  open(): this {
    if (this.words.length) return this;
    const [{ buffer }, address] = [this.core.memory, this.core.mailboxAddress()];
    this.bytes = new Uint8Array(buffer, address, MailboxSize.Slots * MailboxSize.Slot);
    this.words = new Int32Array(buffer, address, MailboxSize.Slots * WORDS);
    this.doubles = new Float64Array(buffer, address, MailboxSize.Slots * DOUBLES);
    return this;
  }

  putDouble(slot: number, tag: WireTag, number: number): void {
    this.words[slot * WORDS] = tag;
    this.doubles[slot * DOUBLES + 1] = number;
  }

  /** False if the value does not fit. */
  put(slot: number, value: unknown): boolean {
    const { words } = this;
    if (typeof value === "number") {
      const tag = tagOfNumber(value);
      words[slot * WORDS + 1] = value;
      this.putDouble(slot, tag, value);
    } else if (typeof value === "string") return this.putText(slot, value);
    else if (typeof value === "boolean") words[slot * WORDS] = value ? WireTag.True : WireTag.False;
    else if (value === null || value === undefined) words[slot * WORDS] = WireTag.None;
    else return false;
    return true;
  }

  private putText(slot: number, text: string): boolean {
    if (text.length > MailboxSize.Text) return false;
    const start = slot * MailboxSize.Slot + 8;
    let union = 0;
    for (let index = 0; index < text.length; index++) union |= this.bytes[start + index] = text.charCodeAt(index);
    this.words[slot * WORDS] = WireTag.Ascii;
    this.words[slot * WORDS + 1] = text.length;
    return union < 0x80;
  }

  get(slot: number): unknown {
    const tag: WireTag = this.words[slot * WORDS];
    const word = this.words[slot * WORDS + 1];
    if (tag === WireTag.Int32) return word;
    if (tag <= WireTag.True) return tag === WireTag.None ? null : tag === WireTag.True;
    if (tag !== WireTag.Ascii) return this.doubles[slot * DOUBLES + 1];
    let text = "";
    const start = slot * MailboxSize.Slot + 8;
    for (let index = 0; index < word; index++) text += String.fromCharCode(this.bytes[start + index]);
    return text;
  }
}

/** As an int, -0 would lose its sign. */
export function tagOfNumber(number: number): WireTag {
  if ((number | 0) === number) return number || 1 / number > 0 ? WireTag.Int32 : WireTag.Float;
  return Number.isSafeInteger(number) ? WireTag.SafeInteger : WireTag.Float;
}
