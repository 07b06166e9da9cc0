import { free, tryAllocate } from "./allocator";
import { Contents } from "./blocks";
import { zeroWords } from "./bytes";

/** A map from an object's address to a word that is not 0. It keeps rare facts out of every object's header. */
@unmanaged
export class AddressTable {
  /** Pairs of key and word, with open addressing. */
  entries: usize;
  mask: u32;
  count: u32;

  @inline
  private home(key: usize): u32 {
    return (<u32>((<u64>key * 0x9e3779b97f4a7c15) >> 36)) & this.mask;
  }

  @inline
  private entry(index: u32): usize {
    return this.entries + (index << 3);
  }

  /** Where `key` is, or the gap where it belongs. */
  @inline
  private find(key: usize): u32 {
    let index = this.home(key);
    while (load<usize>(this.entry(index)) && load<usize>(this.entry(index)) != key) index = (index + 1) & this.mask;
    return index;
  }

  get(key: usize): usize {
    return this.count ? load<usize>(this.entry(this.find(key)), 4) : 0;
  }

  /** Fails only when the key is new and there is no memory. */
  set(key: usize, word: usize): bool {
    if (this.count * 2 >= this.mask && !this.get(key) && !this.grow()) return false;
    const entry = this.entry(this.find(key));
    if (!load<usize>(entry)) this.count++;
    store<u64>(entry, ((<u64>word) << 32) | key);
    return true;
  }

  remove(key: usize): void {
    if (!this.get(key)) return;
    this.count--;
    // Later entries of the same run move up, so that no search stops short of them.
    let gap = this.find(key);
    for (let index = (gap + 1) & this.mask; load<usize>(this.entry(index)); index = (index + 1) & this.mask) {
      const displacement = (index - this.home(load<usize>(this.entry(index)))) & this.mask;
      if (displacement < ((index - gap) & this.mask)) continue;
      store<u64>(this.entry(gap), load<u64>(this.entry(index)));
      gap = index;
    }
    store<u64>(this.entry(gap), 0);
  }

  reset(): void {
    free(this.entries);
    this.entries = 0;
    this.mask = this.count = 0;
  }

  private grow(): bool {
    const old = this.entries;
    const oldCapacity = old ? this.mask + 1 : 0;
    const capacity = max<u32>(oldCapacity * (oldCapacity < 0x10000 ? 4 : 2), 64);
    const entries = tryAllocate(capacity << 3, Contents.Bytes);
    if (!entries) return false;
    zeroWords(entries, capacity << 3);
    this.entries = entries;
    this.mask = capacity - 1;
    for (let index: u32 = 0; index < oldCapacity; index++) {
      const pair = load<u64>(old + (index << 3));
      if (pair) store<u64>(this.entry(this.find(<usize>pair)), pair);
    }
    free(old);
    return true;
  }
}
