/** Add an item at the end. */
@method
function append(self: PyList, object: Value): Status {
  return listAppend(self, object);
}

/** Add the items of an iterable at the end. */
@method
function extend(self: PyList, iterable: Value): Deferred {
  return startListExtend(self, iterable);
}

/** Remove the item at `index` and return it. */
@method
function pop(self: PyList, index: Index = -1): Owned {
  if (!self.length) return raise(IndexError, "pop from empty list");
  const position = index < 0 ? index + self.length : index;
  if (<u64>position >= <u64>self.length) return raise(IndexError, "pop index out of range");
  const tail = self.items.skip(<i32>position);
  const item = tail[0];
  self.length--;
  if (position < <i64>self.length) memory.copy(tail.address, tail.address + 8, (self.length - <i32>position) << 3);
  return item;
}
