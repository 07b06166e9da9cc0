import { Own, Owned, release, retain, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { packStructItem, unpackStructItem } from "./items";
import { compileStructLayout, StructError, structFormatBytes, StructLayout } from "./layout";
import { Index, toIndexOr } from "../../object/conversions";
import { defineModule, defineType, showRepr, Status } from "../../object/declarations";
import { errorOccurred, raise } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { Slot } from "../../object/slots";
import { PyType, TypeFlag } from "../../object/type";
import { ABSENT, cast, hasType, Keywords, PyObject, typeName, valueOf, Vector } from "../../object/value";
import { acquireBytes, ByteView, exportMemory } from "../../types/bytes/buffer";
import { newBytes, PyBytes } from "../../types/bytes/bytes";
import { dictGetString, dictSet, newDict, PyDict } from "../../types/dict/dict";
import { IndexError, RuntimeError, TypeError } from "../../types/exceptions/hierarchy";
import { newUnsignedInt } from "../../types/int/int";
import { PyMemoryView } from "../../types/memoryview/memoryview";
import { addTypeToModule, PyModule } from "../../types/module";
import { PyStr, stringFromLatin1, strType } from "../../types/str/string";
import { fillRun } from "../../types/text/characters";
import { newTuple, PyTuple } from "../../types/tuple/tuple";

/** Conversions between Python values and the bytes of C structs. */
export const structModule = defineModule("_struct");

const MAX_CACHED_LAYOUTS = 100;

//  0 refcount | 4 type | 8 layout | 12 format
/** Both fields are null until `__init__` has run. */
@unmanaged
export class PyStruct extends PyObject {
  layout: Own<StructLayout | null>;
  format: Own<PyBytes | null>;
}

/** A compiled format, which packs and unpacks bytes. */
export const structType = defineType<PyStruct>("_struct.Struct", TypeFlag.Base | TypeFlag.AllowsWeakReferences);

//  0 refcount | 4 type | 8 layout | 12 memory | 16 offset
@unmanaged
export class PyUnpackIterator extends PyObject {
  layout: Own<StructLayout>;
  /** A view that nobody else has, or null once the iterator is exhausted. */
  memory: Own<PyMemoryView | null>;
  offset: i32;
}

export const unpackIteratorType = defineType<PyUnpackIterator>("_struct.unpack_iterator");

@unmanaged
class LayoutCache {
  byFormat: Own<PyDict | null>;
}

const cache = staticData<LayoutCache>();

@moduleSetup
function setUp(module: PyModule): Status {
  return addTypeToModule(module, structType) && addTypeToModule(module, StructError);
}

/** Forget the compiled formats. */
@method("_clearcache")
function clearCache(): void {
  release(cache.byFormat);
  cache.byFormat = null;
}

/** 0 means that the format was not given. */
function layoutOfFormat(format: Value): StructLayout | null {
  if (!format) return raise(TypeError, "missing format argument");
  const isCacheable = hasType(format, strType);
  const known = isCacheable && cache.byFormat ? dictGetString(cache.byFormat!, cast<PyStr>(format)) : 0;
  if (known) return retain(cast<StructLayout>(known));
  using bytes = structFormatBytes(format);
  using layout = bytes ? compileStructLayout(bytes) : null;
  if (!layout || !isCacheable) return layout;
  if (cache.byFormat && cache.byFormat!.length >= MAX_CACHED_LAYOUTS) clearCache();
  if (!cache.byFormat) cache.byFormat = newDict();
  if (!cache.byFormat || !dictSet(cache.byFormat!, format, layout.value)) return null;
  return layout;
}

function layoutOfStruct(self: PyStruct): StructLayout | null {
  if (!self.layout) return raise(RuntimeError, "Struct object is not initialized");
  return retain(self.layout);
}

function checkItemCount(layout: StructLayout, count: i32, name: PyStr): Status {
  if (layout.itemCount == <i64>count) return true;
  return raise(StructError, `${name} expected ${layout.itemCount} items for packing (got ${count})`);
}

function packItems(layout: StructLayout, target: usize, values: Vector): Status {
  fillRun(target, 0, 0, <i32>layout.size);
  for (let index = 0, next = 0; index < layout.fieldCount; index++) {
    const field = layout.field(index);
    for (let item: i64 = 0; item < field.count; item++, next++) {
      const place = target + <usize>(field.offset + item * field.size);
      if (!packStructItem(place, field.code, <i32>field.size, values[next], layout.isLittleEndian)) return false;
    }
  }
  return true;
}

function unpackItems(layout: StructLayout, source: usize): PyTuple | null {
  using values = newTuple(layout.itemCount);
  if (!values) return null;
  for (let index = 0, next = 0; index < layout.fieldCount; index++) {
    const field = layout.field(index);
    for (let item: i64 = 0; item < field.count; item++, next++) {
      const place = source + <usize>(field.offset + item * field.size);
      const value = unpackStructItem(place, field.code, <i32>field.size, layout.isLittleEndian);
      if (!value) return null;
      values.items[next] = value;
    }
  }
  return values;
}

/** Where a struct starts in a buffer, given an offset that may count from the end, or -1. */
function startWithin(view: ByteView, offset: i64, size: i64, isPacking: bool): i32 {
  const length = <i64>view.length;
  if (offset < 0 && offset + size > 0) {
    const lack = isPacking ? "no space to pack" : "not enough data to unpack";
    return raise(StructError, `${lack} ${size} bytes at offset ${offset}`);
  }
  if (offset < -length) return raise(StructError, `offset ${offset} out of range for ${length}-byte buffer`);
  if (offset < 0 || length - offset >= size) return <i32>(offset < 0 ? offset + length : offset);
  using needed = newUnsignedInt(offset + size);
  if (!needed) return -1;
  const name = isPacking ? "pack_into" : "unpack_from";
  const action = isPacking ? "packing" : "unpacking";
  return raise(
    StructError,
    `${name} requires a buffer of at least ${showRepr(needed)} bytes for ${action} ${size} bytes at offset ${offset} (actual buffer size is ${length})`,
  );
}

// Each function named `...With` consumes a layout, which is null after a failure.

function packWith(owned: StructLayout | null, values: Vector, count: i32): PyBytes | null {
  using layout = owned;
  if (!layout || !checkItemCount(layout, count, "pack")) return null;
  using bytes = newBytes(layout.size);
  if (!bytes || !packItems(layout, bytes.data, values)) return null;
  return bytes;
}

function packIntoWith(owned: StructLayout | null, args: Vector, count: i32): Status {
  using layout = owned;
  if (!layout) return false;
  if (count < 2) return raise(StructError, `pack_into expected ${count ? "offset" : "buffer"} argument`);
  if (!checkItemCount(layout, count - 2, "pack_into")) return false;
  using view = acquireBytes(args[0], true);
  if (!view) return raise(TypeError, `argument must be read-write bytes-like object, not ${typeName(args[0])}`);
  const offset = toIndexOr(args[1], IndexError);
  const start = errorOccurred() ? -1 : startWithin(view, offset, layout.size, true);
  return start >= 0 && packItems(layout, view.data + start, args.skip(2));
}

function unpackWith(owned: StructLayout | null, buffer: Value): PyTuple | null {
  using layout = owned;
  using view = layout ? acquireBytes(buffer) : null;
  if (!layout || !view) return null;
  if (<i64>view.length != layout.size) return raise(StructError, `unpack requires a buffer of ${layout.size} bytes`);
  return unpackItems(layout, view.data);
}

function unpackFromWith(owned: StructLayout | null, buffer: Value, offset: i64): PyTuple | null {
  using layout = owned;
  using view = layout ? acquireBytes(buffer) : null;
  if (!layout || !view) return null;
  const start = startWithin(view, offset, layout.size, false);
  return start < 0 ? null : unpackItems(layout, view.data + start);
}

function iterateWith(owned: StructLayout | null, buffer: Value): PyUnpackIterator | null {
  using layout = owned;
  if (!layout) return null;
  if (!layout.size) return raise(StructError, "cannot iteratively unpack with a struct of length 0");
  using view = acquireBytes(buffer);
  if (!view) return null;
  if (<i64>view.length % layout.size) {
    return raise(StructError, `iterative unpacking requires a buffer of a multiple of ${layout.size} bytes`);
  }
  using iterator = newInstance<PyUnpackIterator>(unpackIteratorType);
  if (!iterator) return null;
  iterator.layout = retain(layout!);
  iterator.memory = exportMemory(valueOf(view));
  if (!iterator.memory) return null;
  return iterator;
}

/** How many structs are left. */
@method("__length_hint__")
function remainingCount(self: PyUnpackIterator): i64 {
  const view = self.memory;
  return view && view.check() ? <i64>(view.length - self.offset) / self.layout.size : view ? -1 : 0;
}

@slot(Slot.Next)
function next(self: PyUnpackIterator): Owned {
  const remaining = remainingCount(self);
  if (remaining < 0) return 0;
  if (!remaining) {
    release(self.memory);
    self.memory = null;
    return ABSENT;
  }
  const source = self.memory!.data + self.offset;
  self.offset += <i32>self.layout.size;
  return valueOf(unpackItems(self.layout, source));
}

/** The number of bytes in a struct of this format. */
@method
function calcsize(format: Value): i64 {
  using layout = layoutOfFormat(format);
  return layout ? layout.size : -1;
}

/** `pack(format, *values)`: the values as bytes. */
@method
function pack(args: Vector, count: i32): PyBytes | null {
  return packWith(layoutOfFormat(count ? args[0] : 0), args.skip(1), count - 1);
}

/** `pack_into(format, buffer, offset, *values)`: write the values into a buffer. */
@method
function packInto(args: Vector, count: i32): Status {
  return packIntoWith(layoutOfFormat(count ? args[0] : 0), args.skip(1), count - 1);
}

/** The values in a buffer that is exactly as long as the struct. */
@method
function unpack(format: Value, buffer: Value): PyTuple | null {
  return unpackWith(layoutOfFormat(format), buffer);
}

/** The values in a buffer, from an offset on. */
@method
@keywords("buffer")
function unpackFrom(format: Value, buffer: Value, offset: Index = 0): PyTuple | null {
  return unpackFromWith(layoutOfFormat(format), buffer, offset);
}

/** Iterate over the structs that fill a buffer. */
@method
function iterUnpack(format: Value, buffer: Value): PyUnpackIterator | null {
  return iterateWith(layoutOfFormat(format), buffer);
}

@slot(Slot.Construct, structType)
function construct(type: PyType, _args: Vector, _count: i32, _keywords: Keywords): PyStruct | null {
  return newInstance<PyStruct>(type);
}

@slot(Slot.Initialize)
@keywords
function initialize(self: PyStruct, format: Value): Status {
  using bytes = structFormatBytes(format);
  const layout = bytes ? compileStructLayout(bytes) : null;
  if (!layout) return false;
  release(self.layout);
  release(self.format);
  self.layout = layout;
  self.format = retain(bytes);
  return true;
}

/** The format string. */
@getter
function format(self: PyStruct): PyStr | null {
  using layout = layoutOfStruct(self);
  return layout ? stringFromLatin1(self.format!.data, self.format!.length) : null;
}

/** The number of bytes in the struct. */
@getter
function size(self: PyStruct): i64 {
  return self.layout ? self.layout!.size : -1;
}

@slot(Slot.Repr)
function represent(self: PyStruct): PyStr | null {
  using text = format(self);
  return text ? `${self.type.name}(${showRepr(text.value)})` : null;
}

/** The size in memory, in bytes. */
@method("__sizeof__")
function sizeInMemory(self: PyStruct): i64 {
  using layout = layoutOfStruct(self);
  return layout ? <i64>self.type.basicSize + layout.length : -1;
}

/** The values as bytes. */
@method("pack")
function packStruct(self: PyStruct, values: Vector, count: i32): PyBytes | null {
  return packWith(layoutOfStruct(self), values, count);
}

/** `pack_into(buffer, offset, *values)`: write the values into a buffer. */
@method("pack_into")
function packStructInto(self: PyStruct, args: Vector, count: i32): Status {
  return packIntoWith(layoutOfStruct(self), args, count);
}

/** The values in a buffer that is exactly as long as the struct. */
@method("unpack")
function unpackStruct(self: PyStruct, buffer: Value): PyTuple | null {
  return unpackWith(layoutOfStruct(self), buffer);
}

/** The values in a buffer, from an offset on. */
@method("unpack_from")
@keywords
function unpackStructFrom(self: PyStruct, buffer: Value, offset: Index = 0): PyTuple | null {
  return unpackFromWith(layoutOfStruct(self), buffer, offset);
}

/** Iterate over the structs that fill a buffer. */
@method("iter_unpack")
function iterateStructs(self: PyStruct, buffer: Value): PyUnpackIterator | null {
  return iterateWith(layoutOfStruct(self), buffer);
}
