// What the reader and the writer share. Each is a struct and its arrays in one allocation.

import { free } from "../../heap/allocator";
import { zeroWords } from "../../heap/bytes";
import { Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { BzipReader } from "./reader";
import { BzipWriter } from "./writer";
import { Index } from "../../object/conversions";
import { defineModule, defineType, Status } from "../../object/declarations";
import { allocateBytes, newInstance, reallocateBytes } from "../../object/memory";
import { TypeFlag } from "../../object/type";
import { PyObject, tagInt } from "../../object/value";
import { acquireBytes } from "../../types/bytes/buffer";
import { BytesBuilder, newBytesBuilder } from "../../types/bytes/builder";
import { PyBytes } from "../../types/bytes/bytes";
import { PyTuple, tupleOf } from "../../types/tuple/tuple";

/** The streams under `_bz2`. */
export const codersModule = defineModule("_coders");

export const enum Coded {
  /** It has stopped for want of input. */
  Hungry = 0,
  Ended = 1,
  BadData = 2,
  /** It has stopped for want of room. */
  Full = 3,
  /** An exception is set. */
  Failed = 4,
}

/** The run that is under way. No Python runs during one. */
@unmanaged
export class Coding {
  input: usize;
  inputEnd: usize;
  output: BytesBuilder;
  /** How long the output may be. */
  limit: i32;

  /** The address of the output's end, after which `size` bytes may be written. It is 0 on failure. */
  reserve(size: i32): usize {
    const address = this.output.extend(size);
    if (address) this.output.length -= size;
    return address;
  }

  /** Reserves what a decoder may write next, within the limit, and gives its size or else -1. */
  room(): i32 {
    const length = this.output.length;
    const spare = this.output.bytes!.length - length;
    const size = min(this.limit - length, min(spare ? spare : length + 1, 1 << 16));
    return this.reserve(size) ? size : -1;
  }

  @inline
  get start(): usize {
    return changetype<PyBytes>(this.output.bytes).data;
  }

  @inline
  wroteUpTo(end: usize): void {
    this.output.length = <i32>(end - this.start);
  }
}

export const coding = staticData<Coding>();

//  0 refcount | 4 type | 8 isReader | 9 isSpoilt | 12 state | 16 block | 20 blockSize
@unmanaged
export class PyCoder extends PyObject {
  isReader: bool;
  /** By bad data, or by a failure in the middle of a stage. */
  isSpoilt: bool;
  state: usize;
  /** It takes no more of a block's room than it needs. */
  block: usize;
  blockSize: i32;

  /** Lets the block hold `size` bytes. */
  growBlock(size: i32, most: i32): Status {
    if (size <= this.blockSize) return true;
    const roomy = min(2 * size + 256, most);
    const block = reallocateBytes(this.block, roomy);
    if (!block) return false;
    this.block = block;
    this.blockSize = roomy;
    return true;
  }

  clearContents(): void {
    free(this.state);
    free(this.block);
    this.state = this.block = 0;
  }
}

/** Compresses or decompresses a stream. */
export const coderType = defineType<PyCoder>("_coders.Coder", TypeFlag.Acyclic);

/** The first `zeroed` bytes of its state are cleared. */
export function newCoder(isReader: bool, size: usize, zeroed: usize): PyCoder | null {
  using coder = newInstance<PyCoder>(coderType);
  if (!coder) return null;
  coder.isReader = isReader;
  coder.state = allocateBytes(size);
  if (!coder.state) return null;
  zeroWords(coder.state, zeroed);
  return coder;
}

/** Code `data` from `start` on, and return a status, the position reached and the output. A decoder keeps to `limit`. */
@method("run")
function runCoder(
  self: PyCoder,
  data: Value,
  start: Index = 0,
  isLast: bool = false,
  limit: Index = -1,
): PyTuple | null {
  using view = acquireBytes(data);
  if (!view) return null;
  const first = <i32>min<u64>(start, view.length);
  const most = <i32>min<u64>(limit, i32.MAX_VALUE);
  using output = newBytesBuilder(min(most, self.isReader ? 3 * min(view.length - first, 1 << 16) + 64 : 64));
  if (!output.bytes) return null;
  coding.input = view.data + first;
  coding.inputEnd = view.data + view.length;
  coding.output = output;
  coding.limit = most;
  let status = Coded.BadData;
  if (!self.isReader) status = changetype<BzipWriter>(self.state).run(self, isLast);
  else if (!self.isSpoilt) status = changetype<BzipReader>(self.state).run(self);
  using bytes = status == Coded.Failed ? null : output.take();
  return bytes ? tupleOf(tagInt(status), tagInt(coding.input - view.data), bytes.value) : null;
}
