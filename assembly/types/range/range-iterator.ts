//  0 refcount | 4 type | 8 current | 16 step | 24 remaining
/** Iterates over a range all of whose items fit a tag. */
@unmanaged
export class PyRangeIterator extends PyObject {
  current: i64;
  step: i64;
  remaining: i64;

  /** The next item. There must be one. */
  @inline
  advance(): Value {
    const current = this.current;
    this.current = current + this.step;
    this.remaining--;
    return tagInt(current);
  }
}

export const rangeIteratorType = defineType<PyRangeIterator>("range_iterator");

@slot(Slot.Next)
function nextInRange(self: PyRangeIterator): Owned {
  return self.remaining ? self.advance() : ABSENT;
}
