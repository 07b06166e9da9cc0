// Reading the core's memory, and asking the core about it.
import type { CoreExports } from "../generated/boundary.ts";
import { LAYOUT } from "../generated/layout.ts";
import { functionAt } from "./install.ts";

/** Strings, bytes, tuples, lists, dicts and sets all keep their length here. */
export const LENGTH = LAYOUT.list.length;

export class Heap {
  words: Uint32Array;

  constructor(readonly core: CoreExports) {
    this.words = new Uint32Array(core.memory.buffer);
  }

  /** Call after anything that can grow the memory, which empties the old view. */
  refresh(): void {
    if (!this.words.length) this.words = new Uint32Array(this.core.memory.buffer);
  }

  word(address: number): number {
    return this.words[address >>> 2];
  }

  setWord(address: number, word: number): void {
    this.words[address >>> 2] = word;
  }

  byte(address: number): number {
    return (this.words[address >>> 2] >>> ((address & 3) * 8)) & 0xff;
  }

  setByte(address: number, byte: number): void {
    new Uint8Array(this.words.buffer)[address] = byte;
  }

  /** A number if that is exact. */
  value(address: number): number | bigint {
    const [low, high] = [this.word(address), this.word(address + 4) | 0];
    return Math.abs(high) < 2 ** 20 ? high * 2 ** 32 + low : (BigInt(high) << 32n) | BigInt(low);
  }

  typeOf(object: number): number {
    return this.word(object + LAYOUT.object.type);
  }

  hasFlag(type: number, flag: number): boolean {
    return (this.word(type + LAYOUT.type.flags) & flag) !== 0;
  }

  slot(type: number, slot: number): number {
    return this.word(type + LAYOUT.type.slots + slot * 4);
  }

  text(string: number): string {
    if (this.byte(string + LAYOUT.str.shift)) return "?";
    const length = Math.min(this.word(string + LENGTH), 100);
    return String.fromCharCode(...new Uint8Array(this.words.buffer, string + LAYOUT.str.data, length));
  }

  /** The addresses of a tuple's items, which must be objects. */
  items(tuple: number): number[] {
    return Array.from({ length: this.word(tuple + LENGTH) }, (_, index) =>
      this.word(tuple + LAYOUT.tuple.items + index * 8),
    );
  }

  /** Calls a function of the core by its index in the table. A parameter of type Value takes a bigint. */
  ask(helper: number, ...operands: (number | bigint)[]): number {
    const result = functionAt(this.core, helper)(...operands) as number | bigint;
    this.refresh();
    return Number(result) >>> 0;
  }

  /** Whether an address that a cache kept still has an object of this type. */
  isLive(address: number, type: number): boolean {
    return !(address & 3) && !!this.ask(LAYOUT.helper.isLiveContainer, address) && this.typeOf(address) === type;
  }
}
