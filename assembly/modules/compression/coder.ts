// What the four coders share. Each is a struct and its arrays in one allocation, with no pointers into itself.

import { free } from "../../heap/allocator";
import { copyBytes, zeroWords } from "../../heap/bytes";
import { Own, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { BzipReader } from "./bzip-reader";
import { BzipWriter } from "./bzip-writer";
import { Deflater } from "./deflate";
import { Inflater } from "./inflate";
import { Index } from "../../object/conversions";
import { defineModule, defineType, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { allocateBytes, newInstance, reallocateBytes } from "../../object/memory";
import { TypeFlag } from "../../object/type";
import { PyObject, tagInt } from "../../object/value";
import { acquireBytes } from "../../types/bytes/buffer";
import { BytesBuilder, newBytesBuilder } from "../../types/bytes/builder";
import { PyBytes } from "../../types/bytes/bytes";
import { TypeError } from "../../types/exceptions/hierarchy";
import { PyStr } from "../../types/str/string";
import { PyTuple, tupleOf } from "../../types/tuple/tuple";

/** The streams under `zlib` and `_bz2`. */
export const codersModule = defineModule("_coders");

/** As zlib numbers them. */
export const enum Coded {
  /** It has stopped for want of input. */
  Hungry = 0,
  Ended = 1,
  NeedsDictionary = 2,
  Misused = -2,
  BadData = -3,
  /** It has stopped for want of room. */
  Full = 3,
  /** An exception is set. */
  Failed = 4,
}

export const enum CoderKind {
  Deflate,
  Inflate,
  Bzip,
  Bunzip,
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

//  0 refcount | 4 type | 8 kind | 12 size | 16 state | 20 block | 24 blockSize | 28 message
@unmanaged
export class PyCoder extends PyObject {
  kind: CoderKind;
  size: i32;
  state: usize;
  /** For bzip2, which takes no more of a block's room than it needs. */
  block: usize;
  blockSize: i32;
  /** What is wrong with the data. */
  @member
  message: Own<PyStr | null>;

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

  /** The message is a literal. */
  refuse(message: PyStr): Coded {
    this.message = message;
    return Coded.BadData;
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
export function newCoder(kind: CoderKind, size: usize, zeroed: usize): PyCoder | null {
  using coder = newInstance<PyCoder>(coderType);
  if (!coder) return null;
  coder.kind = kind;
  coder.size = <i32>size;
  coder.state = allocateBytes(size);
  if (!coder.state) return null;
  zeroWords(coder.state, zeroed);
  return coder;
}

/** Return an independent coder in the same state. */
@method("copy")
function copyCoder(self: PyCoder): PyCoder | null {
  if (self.kind >= CoderKind.Bzip) return raise(TypeError, "this kind of coder cannot be copied");
  const twin = newCoder(self.kind, self.size, 0);
  if (!twin) return null;
  copyBytes(twin.state, self.state, self.size);
  twin.message = self.message;
  return twin;
}

/** Code `data` from `start` on, and return a status, the position reached and the output. A decoder keeps to `limit`. */
@method("run")
function runCoder(self: PyCoder, data: Value, start: Index = 0, flush: i32 = 0, limit: Index = -1): PyTuple | null {
  using view = acquireBytes(data);
  if (!view) return null;
  const first = <i32>min<u64>(start, view.length);
  const most = <i32>min<u64>(limit, i32.MAX_VALUE);
  const isDecoder = self.kind == CoderKind.Inflate || self.kind == CoderKind.Bunzip;
  using output = newBytesBuilder(min(most, isDecoder ? 3 * min(view.length - first, 1 << 16) + 64 : 64));
  if (!output.bytes) return null;
  coding.input = view.data + first;
  coding.inputEnd = view.data + view.length;
  coding.output = output;
  coding.limit = most;
  let status = Coded.BadData;
  if (self.kind == CoderKind.Deflate) status = changetype<Deflater>(self.state).run(flush);
  else if (self.kind == CoderKind.Bzip) status = changetype<BzipWriter>(self.state).run(self, flush != 0);
  else if (self.message) status = Coded.BadData;
  else if (self.kind == CoderKind.Inflate) status = changetype<Inflater>(self.state).run(self);
  else status = changetype<BzipReader>(self.state).run(self);
  using bytes = status == Coded.Failed ? null : output.take();
  return bytes ? tupleOf(tagInt(status), tagInt(coding.input - view.data), bytes.value) : null;
}
