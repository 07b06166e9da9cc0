import { Contents } from "../../heap/blocks";
import { copyBytesInline } from "../../heap/bytes";
import { Own, release, retain, Value } from "../../heap/references";
import { visit } from "../../heap/walk";
import { defineType, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { allocateObject, newInstance } from "../../object/memory";
import { plural } from "../../object/native";
import { TypeFlag } from "../../object/type";
import { cast, hasType, typeOf, valueOf } from "../../object/value";
import {
  BufferFlag,
  bufferWrapperType,
  ByteView,
  exportMemory,
  finishBufferWrapper,
  isBytesLike,
  lockBytes,
  PyBufferWrapper,
  PyExporter,
  requestBuffer,
} from "../bytes/buffer";
import { bytearrayType } from "../bytes/bytearray";
import { bytesType } from "../bytes/bytes";
import { BufferError, TypeError, ValueError } from "../exceptions/hierarchy";
import { PyStr } from "../str/string";

export const MAX_VIEW_DIMENSIONS = 64;

//  0 refcount | 4 type | 8 length | 12 data | 16 exports | 20 format | 24 exporter | 32 hash | 40 itemSize
// 44 dimensions | 48 code | 52 isReadOnly | 56 an extent and a stride for each dimension
/** `data` is the address of the first item, and `length` the size of all the items together. */
@unmanaged
export class PyMemoryView extends PyExporter {
  format: Own<PyStr>;
  /** Locked, or 0 once the view is released. */
  exporter: Value;
  /** 0 until it is needed. */
  hash: i64;
  itemSize: i32;
  dimensions: i32;
  /** The format's one letter. */
  code: u32;
  isReadOnly: bool;

  @inline
  extent(dimension: i32): i32 {
    return load<i32>(changetype<usize>(this) + (dimension << 3), 56);
  }

  @inline
  stride(dimension: i32): i32 {
    return load<i32>(changetype<usize>(this) + (dimension << 3), 60);
  }

  setDimension(dimension: i32, extent: i32, stride: i32): void {
    store<i32>(changetype<usize>(this) + (dimension << 3), extent, 56);
    store<i32>(changetype<usize>(this) + (dimension << 3), stride, 60);
  }

  setFormat(format: PyStr, itemSize: i32): void {
    release(this.format);
    this.format = retain(format);
    this.code = format.at(format.length - 1);
    this.itemSize = itemSize;
  }

  /** Fails if the view has been released, as any Python code may do. */
  check(): Status {
    if (!this.exporter) return raise(ValueError, "operation forbidden on released memoryview object");
    return true;
  }

  isContiguous(byColumns: bool): bool {
    if (this.dimensions == 1) return this.extent(0) == 1 || this.stride(0) == this.itemSize;
    if (!this.length) return true;
    let expected = this.itemSize;
    for (let index = 0; index < this.dimensions; index++) {
      const dimension = byColumns ? index : this.dimensions - 1 - index;
      if (this.extent(dimension) != 1 && this.stride(dimension) != expected) return false;
      expected *= this.extent(dimension);
    }
    return true;
  }

  visitContents(): void {
    visit(this.exporter);
  }

  clearContents(): void {
    const exporter = this.exporter;
    this.exporter = 0;
    if (exporter) cast<ByteView>(exporter).dispose();
  }
}

/** A window on the memory of another object, which copies nothing. */
export const memoryviewType = defineType<PyMemoryView>(
  "memoryview",
  TypeFlag.VariableSize | TypeFlag.Sequence | TypeFlag.AllowsWeakReferences,
);

/** A view that locks `exporter`, for the caller to describe. */
export function allocateMemoryView(exporter: Value, dimensions: i32): PyMemoryView | null {
  const view = newInstance<PyMemoryView>(memoryviewType, dimensions << 3);
  if (!view) return null;
  view.exporter = valueOf(lockBytes(exporter));
  view.dimensions = dimensions;
  return view;
}

/** Another view like `source`, which keeps the memory in place through `exporter`. */
export function copyMemoryView(source: PyMemoryView, exporter: Value): PyMemoryView | null {
  const size = offsetof<PyMemoryView>() + (source.dimensions << 3);
  const view = allocateObject<PyMemoryView>(memoryviewType, (size + 7) & ~7, Contents.Container);
  if (!view) return null;
  copyBytesInline(changetype<usize>(view) + 8, changetype<usize>(source) + 8, ((size + 7) & ~7) - 8);
  view.exports = 0;
  view.hash = 0;
  view.exporter = valueOf(lockBytes(exporter));
  retain(view.format);
  return view;
}

/** `memoryview(value)`. */
export function newMemoryView(value: Value, flags: i32 = BufferFlag.FullReadOnly): PyMemoryView | null {
  const type = typeOf(value);
  if (type == bytearrayType || (type == bytesType && !(flags & BufferFlag.Writable))) return exportMemory(value);
  if (type == memoryviewType) {
    const source = cast<PyMemoryView>(value);
    return source.check() ? copyMemoryView(source, source.exporter) : null;
  }
  if (isBytesLike(value)) return requestBuffer(value, flags);
  return raise(TypeError, `memoryview: a bytes-like object is required, not '${type.fullName}'`);
}

/** Let go of the underlying memory. The view cannot be used afterwards. */
@method("release")
export function releaseMemoryView(self: PyMemoryView): Status {
  if (self.exports) return raise(BufferError, `memoryview has ${self.exports} exported buffer${plural(self.exports)}`);
  using exporter = retain(self.exporter);
  self.clearContents();
  if (exporter && hasType(exporter, bufferWrapperType) && !cast<PyExporter>(exporter).exports) {
    finishBufferWrapper(cast<PyBufferWrapper>(exporter));
  }
  return true;
}
