// tee. The copies share a chain of blocks of items, each of which is freed when the last copy has left it.

import { Own, Owned, release, retain, Value } from "../../heap/references";
import { itertoolsModule } from "./module";
import { wait } from "../../object/continuation";
import { Index } from "../../object/conversions";
import { Deferred, defineType } from "../../object/declarations";
import { raise } from "../../object/errors";
import { startIterate, startNext } from "../../object/iteration";
import { newInstance } from "../../object/memory";
import { Slot } from "../../object/slots";
import { PyType, TypeFlag } from "../../object/type";
import { ABSENT, cast, hasType, PyObject, valueOf } from "../../object/value";
import { RuntimeError, ValueError } from "../../types/exceptions/hierarchy";
import { listAppendOwned, newList, PyList } from "../../types/list/list";
import { newTuple } from "../../types/tuple/tuple";

const BLOCK_LENGTH = 57;

//  0 refcount | 4 type | 8 source | 16 items | 20 next | 24 isReading
@unmanaged
export class PyTeeBlock extends PyObject {
  source: Owned;
  items: Own<PyList>;
  next: Own<PyTeeBlock | null>;
  isReading: bool;
}

//  0 refcount | 4 type | 8 block | 12 index
@unmanaged
export class PyTee extends PyObject {
  block: Own<PyTeeBlock>;
  index: i32;
}

/** Items that the copies of an iterator share. */
export const teeBlockType = defineType<PyTeeBlock>("itertools._tee_dataobject");
/** An iterator that can be copied. */
export const teeType = defineType<PyTee>("itertools._tee", TypeFlag.AllowsWeakReferences);

function newBlock(source: Value): PyTeeBlock | null {
  using items = newList(BLOCK_LENGTH);
  const block = items ? newInstance<PyTeeBlock>(teeBlockType) : null;
  if (!block) return null;
  block.source = retain(source);
  block.items = retain(items!);
  return block;
}

function newTee(block: PyTeeBlock, index: i32): PyTee | null {
  const copy = newInstance<PyTee>(teeType);
  if (!copy) return null;
  copy.block = retain(block);
  copy.index = index;
  return copy;
}

/** An independent iterator from the same position. */
@method("__copy__")
function copyTee(self: PyTee): PyTee | null {
  return newTee(self.block, self.index);
}

@slot(Slot.Construct, teeType)
function startTee(type: PyType, iterable: Value): Deferred {
  using source = wait(startIterate(iterable));
  if (hasType(source, teeType)) return valueOf(copyTee(cast<PyTee>(source)));
  using block = source ? newBlock(source) : null;
  return block ? valueOf(newTee(block, 0)) : 0;
}

@slot(Slot.Next)
function nextShared(self: PyTee): Deferred {
  if (self.index >= BLOCK_LENGTH) {
    const full = self.block;
    if (!full.next) full.next = newBlock(full.source);
    if (!full.next) return 0;
    self.block = retain(changetype<PyTeeBlock>(full.next));
    self.index = 0;
    release(full);
  }
  // While the source runs, this copy cannot pass the item that it waits for, so the block stays alive.
  const block: PyTeeBlock = self.block;
  if (self.index >= block.items.length) {
    if (block.isReading) return raise(RuntimeError, "cannot re-enter the tee iterator");
    block.isReading = true;
    const item = wait(startNext(block.source));
    block.isReading = false;
    if (item == ABSENT) return ABSENT;
    if (!listAppendOwned(block.items, item)) return 0;
  }
  self.index++;
  return retain(block.items.items[self.index - 1]);
}

/** A tuple of `n` independent iterators over the same items. */
@method(itertoolsModule)
function tee(iterable: Value, n: Index = 2): Deferred {
  if (n < 0) return raise(ValueError, "n must be >= 0");
  using copies = newTuple(n);
  if (!copies) return 0;
  for (let index = 0; index < copies.length; index++) {
    const copy = wait(startTee(teeType, index ? copies.items[0] : iterable));
    if (!copy) return 0;
    copies.items[index] = copy;
  }
  return copies.value;
}
