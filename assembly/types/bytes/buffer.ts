// The buffer protocol. A type exports its memory by having a `__buffer__` method that gives a memoryview.
//
// A native type does so by extending PyExporter, defining `__buffer__` with `exportMemory`, naming itself on
// `releaseBuffer`, and leaving its memory in place while `exports` is not 0. One that keeps its bytes in a bytearray
// has nothing to do but hand out `newMemoryView` of that.

import { Own, Owned, releaseInline, retain, Value } from "../../heap/references";
import { succeeded } from "../../object/attributes";
import { startCallSpecial } from "../../object/calls";
import { settle } from "../../object/continuation";
import { defineType, Status } from "../../object/declarations";
import { errorMatches, raise, reportUnraisable } from "../../object/errors";
import { lookupType } from "../../object/lookup";
import { newInstance } from "../../object/memory";
import { Slot } from "../../object/slots";
import { PyType, TypeFlag } from "../../object/type";
import { cast, hasType, None, PyObject, tagInt, typeName, typeOf } from "../../object/value";
import { bytearrayType } from "./bytearray";
import { bytesType, isBytes, PyBytes } from "./bytes";
import { BufferError, TypeError, ValueError } from "../exceptions/hierarchy";
import { methodDescriptorType } from "../functions/descriptors";
import {
  allocateMemoryView,
  copyMemoryView,
  memoryviewType,
  PyMemoryView,
  releaseMemoryView,
} from "../memoryview/memoryview";
import { PyStr } from "../str/string";

/** The requests of `inspect.BufferFlags`. */
export const enum BufferFlag {
  Simple = 0,
  Writable = 1,
  Format = 4,
  Shape = 8,
  Strides = 0x10,
  RowContiguous = 0x20,
  ColumnContiguous = 0x40,
  AnyContiguous = 0x80,
  FullReadOnly = 0x11c,
}

//  0 refcount | 4 type | 8 length | 12 data | 16 exports
@unmanaged
export class PyExporter extends PyObject {
  /** In bytes. */
  length: i32;
  data: usize;
  exports: i32;
}

//  0 references | 4 type | 8 length | 12 data
/** Contiguous bytes that stay in place until `dispose`. It is the exporter itself, so taking one allocates nothing. */
@unmanaged
export class ByteView {
  references: u32;
  type: PyType;
  length: i32;
  data: usize;

  @inline
  at(index: i32): u32 {
    return load<u8>(this.data + index);
  }

  dispose(): void {
    if (!this.type.has(TypeFlag.Bytes)) changetype<PyExporter>(this).exports--;
    releaseInline(this);
  }
}

/** Holds the memory of bytes or of a PyExporter in place, with no regard for an overridden `__buffer__`. */
@inline
export function lockBytes(value: Value): ByteView {
  const view = cast<ByteView>(value);
  view.references++;
  if (view.type.has(TypeFlag.Bytes)) view.data = cast<PyBytes>(value).data;
  else cast<PyExporter>(value).exports++;
  return view;
}

export function isBytesLike(value: Value): bool {
  const type = typeOf(value);
  return type == bytesType || type == bytearrayType || lookupType(type, "__buffer__") != 0;
}

/** The contiguous bytes of any exporter, for `using`. */
export function acquireBytes(value: Value, writable: bool = false): ByteView | null {
  const type = typeOf(value);
  if ((type == bytesType && !writable) || type == bytearrayType) return lockBytes(value);
  return acquireExported(value, writable);
}

@cold
function acquireExported(value: Value, writable: bool): ByteView | null {
  const type = typeOf(value);
  const flags = writable ? BufferFlag.Writable : BufferFlag.Simple;
  if (type == memoryviewType) return checkBufferRequest(cast<PyMemoryView>(value), flags) ? lockBytes(value) : null;
  using view = requestBuffer(value, flags);
  return view ? lockBytes(view.value) : null;
}

/** Like `acquireBytes` for writing, with the error of a function that fills its argument. */
export function acquireWritableArgument(
  value: Value,
  functionName: PyStr,
  argument: PyStr = "argument",
): ByteView | null {
  const view = acquireBytes(value, true);
  if (view || !(errorMatches(TypeError) || errorMatches(BufferError) || errorMatches(ValueError))) return view;
  const actual = value == None ? "None" : typeName(value);
  return raise(TypeError, `${functionName}() ${argument} must be read-write bytes-like object, not ${actual}`);
}

/** Fails if a view is not what the flags ask for. */
export function checkBufferRequest(view: PyMemoryView, flags: i32): Status {
  if (!view.check()) return false;
  let fault: PyStr | null = null;
  const needsRows = (flags & BufferFlag.RowContiguous) != 0 || !(flags & BufferFlag.Strides);
  if (flags & BufferFlag.Writable && view.isReadOnly) fault = "writable";
  else if (needsRows && !view.isContiguous(false)) fault = "C-contiguous";
  else if (flags & BufferFlag.ColumnContiguous && !view.isContiguous(true)) fault = "Fortran contiguous";
  else if (flags & BufferFlag.AnyContiguous && !view.isContiguous(false) && !view.isContiguous(true)) {
    fault = "contiguous";
  }
  if (fault) return raise(BufferError, `memoryview: underlying buffer is not ${fault}`);
  return true;
}

/** A view of one dimension over the whole of bytes or of a PyExporter. The format is a literal. */
export function exportMemory(exporter: Value, format: PyStr = "B", itemSize: i32 = 1): PyMemoryView | null {
  const view = allocateMemoryView(exporter, 1);
  if (!view) return null;
  const source = cast<ByteView>(exporter);
  view.data = source.data;
  view.length = source.length;
  view.isReadOnly = isBytes(exporter);
  view.setFormat(format, itemSize);
  view.setDimension(0, source.length / itemSize, itemSize);
  return view;
}

/** Give a memoryview of this object's memory. */
@method("__buffer__", bytesType, bytearrayType, memoryviewType)
function exportBuffer(self: Value, flags: i32): PyMemoryView | null {
  if (hasType(self, memoryviewType)) {
    const view = cast<PyMemoryView>(self);
    return checkBufferRequest(view, flags) ? copyMemoryView(view, self) : null;
  }
  if (flags & BufferFlag.Writable && isBytes(self)) return raise(BufferError, "Object is not writable.");
  return exportMemory(self);
}

/** Release a memoryview that `__buffer__` gave. */
@method("__release_buffer__", bytearrayType, memoryviewType)
export function releaseBuffer(self: Value, buffer: Value): Status {
  if (!hasType(buffer, memoryviewType)) return raise(TypeError, "expected a memoryview object");
  const view = cast<PyMemoryView>(buffer);
  if (!view.exporter) return raise(ValueError, "memoryview's buffer has already been released");
  if (view.exporter != self) return raise(ValueError, "memoryview's buffer is not this object");
  return releaseMemoryView(view);
}

/** Stands between views and a class's own `__buffer__`, to call `__release_buffer__` when the last view has gone. */
@unmanaged
export class PyBufferWrapper extends PyExporter {
  /** 0 once it has been told. */
  owner: Owned;
  /** Locked. */
  view: Own<PyMemoryView | null>;

  clearContents(): void {
    const view = this.view;
    if (view && this.owner) view.exports--;
  }
}

export const bufferWrapperType = defineType<PyBufferWrapper>("_buffer_wrapper");

/** A method of the value's type that is written in Python, or 0. */
function overriddenMethod(value: Value, name: PyStr): Value {
  const method = lookupType(typeOf(value), name);
  return method && !hasType(method, methodDescriptorType) ? method : 0;
}

@slot(Slot.Finalize)
export function finishBufferWrapper(self: PyBufferWrapper): void {
  using owner: Value = self.owner;
  if (!owner) return;
  using view: PyMemoryView = changetype<PyMemoryView>(self.view);
  self.owner = 0;
  self.view = null;
  view.exports--;
  const method = overriddenMethod(owner, "__release_buffer__");
  if (method && !succeeded(settle(startCallSpecial(method, owner, view.value)))) {
    reportUnraisable(`Exception ignored in __release_buffer__ of ${typeName(owner)}`, None);
  }
  if (view.exporter == owner && !view.exports) releaseMemoryView(view);
}

/** A new view of any exporter's memory, which meets the flags. */
export function requestBuffer(value: Value, flags: i32): PyMemoryView | null {
  const method = lookupType(typeOf(value), "__buffer__");
  if (!method) return raise(TypeError, `a bytes-like object is required, not '${typeName(value)}'`);
  const isNative = hasType(method, methodDescriptorType) && !overriddenMethod(value, "__release_buffer__");
  using result = settle(startCallSpecial(method, value, tagInt(flags)));
  if (!result) return null;
  if (!hasType(result, memoryviewType)) return raise(TypeError, "__buffer__ returned non-memoryview object");
  const view = cast<PyMemoryView>(result);
  if (!checkBufferRequest(view, flags)) return null;
  if (isNative && view.refcount == 1) return retain(view);
  using wrapper = newInstance<PyBufferWrapper>(bufferWrapperType);
  if (!wrapper) return null;
  wrapper.owner = retain(value);
  wrapper.view = changetype<PyMemoryView>(lockBytes(result));
  return copyMemoryView(view, wrapper.value);
}
