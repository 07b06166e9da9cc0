import { free, tryReallocate } from "./allocator";
import { Contents, heap } from "./blocks";

/** A growable list of addresses that owns none of them. */
@unmanaged
export class AddressList {
  items: usize;
  length: i32;
  capacity: i32;

  @inline
  at(index: i32): usize {
    return load<usize>(this.items + (index << 2));
  }

  /** Fails only when there is no memory. */
  @inline
  push(address: usize): bool {
    if (this.length == this.capacity && !this.grow()) return false;
    store<usize>(this.items + (this.length << 2), address);
    this.length++;
    return true;
  }

  @inline
  pop(): usize {
    this.length--;
    return this.at(this.length);
  }

  /** Removes the last occurrence of an address, keeping the order of the rest. */
  remove(address: usize): void {
    for (let index = this.length - 1; index >= 0; index--) {
      if (this.at(index) != address) continue;
      this.length--;
      memory.copy(this.items + (index << 2), this.items + (index << 2) + 4, (this.length - index) << 2);
      return;
    }
  }

  reset(): void {
    free(this.items);
    this.items = 0;
    this.length = this.capacity = 0;
  }

  private grow(): bool {
    const capacity = max(this.capacity * 2, 4);
    // The collector's work lists are what brings a full heap back under its limit.
    const limit = heap.limit;
    heap.limit = usize.MAX_VALUE;
    const items = tryReallocate(this.items, capacity << 2, Contents.Bytes);
    heap.limit = limit;
    if (!items) return false;
    this.items = items;
    this.capacity = capacity;
    return true;
  }
}
