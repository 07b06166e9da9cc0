// Making, describing and converting memoryviews.

import { encodeAscii } from "../../codecs/utf8";
import { retain, Value } from "../../heap/references";
import { succeeded } from "../../object/attributes";
import { toIndex } from "../../object/conversions";
import { char, Hash, Status } from "../../object/declarations";
import { errorOccurred, raise } from "../../object/errors";
import { hashOf } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { PyType } from "../../object/type";
import { boolValue, MISSING, tagInt, valueOf, Vector } from "../../object/value";
import { PyBytes } from "../bytes/bytes";
import { TypeError, ValueError } from "../exceptions/hierarchy";
import { isInt } from "../int/int";
import { isList, itemCountOf, itemsOf } from "../list/list";
import { itemSizeOfCode } from "./items";
import {
  allocateMemoryView,
  MAX_VIEW_DIMENSIONS,
  memoryviewType,
  newMemoryView,
  PyMemoryView,
  releaseMemoryView,
} from "./memoryview";
import { acquireAnyBytes, bytesOfView } from "./subscript";
import { newBuilder } from "../str/builder";
import { hashBytes } from "../str/hash";
import { exactString, PyStr } from "../str/string";
import { emptyTuple, isTuple, newTuple, PyTuple } from "../tuple/tuple";

@slot(Slot.Construct, memoryviewType)
@keywords
function constructMemoryView(_type: PyType, object: Value): PyMemoryView | null {
  return newMemoryView(object);
}

/** Make a view that meets some `inspect.BufferFlags`. */
@classMethod("_from_flags", memoryviewType)
@keywords
function viewFromFlags(_type: PyType, object: Value, flags: i32): PyMemoryView | null {
  return newMemoryView(object, flags);
}

/** Give the view itself. */
@method("__enter__")
function enterView(self: PyMemoryView): Value {
  return self.check() ? self.value : 0;
}

/** Release the view. */
@method("__exit__")
function exitView(self: PyMemoryView, _excInfo: Vector, _count: i32): Status {
  return releaseMemoryView(self);
}

@slot(Slot.Repr)
function reprView(self: PyMemoryView): PyStr | null {
  return newBuilder()
    .add(self.exporter ? "<memory at " : "<released memory at ")
    .addAddress(self.value)
    .add(">")
    .finish();
}

function hasByteFormat(code: u32): bool {
  return code == char("B") || code == char("b") || code == char("c");
}

@slot(Slot.Hash)
function hashView(self: PyMemoryView): Hash {
  if (self.hash) return self.hash;
  if (!self.check()) return -1;
  if (!self.isReadOnly) return raise(ValueError, "cannot hash writable memoryview object");
  if (!hasByteFormat(self.code)) {
    return raise(ValueError, "memoryview: hashing is restricted to formats 'B', 'b' or 'c'");
  }
  using bytes = acquireAnyBytes(self.value);
  using exporter = retain(self.exporter);
  if (!bytes || hashOf(exporter) == -1) return -1;
  self.hash = hashBytes(bytes.data, bytes.length);
  return self.hash;
}

/** Copy the items into bytes: by rows for "C", by columns for "F", or as they lie for "A". */
@method
@keywords
function tobytes(self: PyMemoryView, order: PyStr | null = "C"): PyBytes | null {
  if (!self.check()) return null;
  const letter = !order ? char("C") : order.length == 1 ? order.at(0) : 0;
  if (letter != char("C") && letter != char("F") && letter != char("A")) {
    return raise(ValueError, "order must be 'C', 'F' or 'A'");
  }
  return bytesOfView(self, letter == char("F") || (letter == char("A") && self.isContiguous(true)));
}

/** Give a view of the same memory that cannot be written through. */
@method
function toreadonly(self: PyMemoryView): PyMemoryView | null {
  const view = newMemoryView(self.value);
  if (view) view.isReadOnly = true;
  return view;
}

function applyShape(view: PyMemoryView, shape: Value): Status {
  let size = <i64>view.itemSize;
  for (let index = view.dimensions - 1; index >= 0; index--) {
    const item = itemsOf(shape)[index];
    if (!isInt(item)) return raise(TypeError, "memoryview.cast(): elements of shape must be integers");
    const extent = toIndex(item);
    if (errorOccurred()) return false;
    if (extent <= 0) return raise(ValueError, "memoryview.cast(): elements of shape must be integers > 0");
    if (extent > i64.MAX_VALUE / size) return raise(ValueError, "memoryview.cast(): product(shape) > SSIZE_MAX");
    view.setDimension(index, <i32>extent, <i32>size);
    size *= extent;
  }
  if (size != <i64>view.length) return raise(TypeError, "memoryview: product(shape) * itemsize != buffer size");
  return true;
}

/** Give a view of the same memory with another format or shape. */
@method("cast")
@keywords
function castView(self: PyMemoryView, format: PyStr, shape: Value = MISSING): PyMemoryView | null {
  if (!self.check()) return null;
  if (!self.isContiguous(false)) return raise(TypeError, "memoryview: casts are restricted to C-contiguous views");
  if ((shape || self.dimensions != 1) && !self.length) {
    return raise(TypeError, "memoryview: cannot cast view with zeros in shape or strides");
  }
  if (shape && !isList(shape) && !isTuple(shape)) return raise(TypeError, "shape must be a list or a tuple");
  const dimensions = shape ? itemCountOf(shape) : 1;
  if (dimensions > MAX_VIEW_DIMENSIONS) return raise(ValueError, "memoryview: number of dimensions must not exceed 64");
  if (self.dimensions != 1 && dimensions != 1) return raise(TypeError, "memoryview: cast must be 1D -> ND or ND -> 1D");
  if (!format.isAscii && !succeeded(valueOf(encodeAscii(format)))) return null;
  const isPlain = format.length == 1 || (format.length == 2 && format.at(0) == char("@"));
  const code = isPlain ? format.at(format.length - 1) : 0;
  const itemSize = itemSizeOfCode(code);
  if (!itemSize) {
    const rule = "must be a native single character format prefixed with an optional '@'";
    return raise(ValueError, `memoryview: destination format ${rule}`);
  }
  if (!hasByteFormat(code) && !hasByteFormat(self.code)) {
    return raise(TypeError, "memoryview: cannot cast between two non-byte formats");
  }
  if (self.length % itemSize) return raise(TypeError, "memoryview: length is not a multiple of itemsize");
  using view = allocateMemoryView(self.exporter, dimensions);
  using exactFormat = exactString(format);
  if (!view || !exactFormat) return null;
  view.data = self.data;
  view.length = self.length;
  view.isReadOnly = self.isReadOnly;
  view.setFormat(exactFormat, itemSize);
  if (!shape) view.setDimension(0, self.length / itemSize, itemSize);
  else if (!applyShape(view, shape)) return null;
  return view;
}

function whileUnreleased(view: PyMemoryView, value: Value): Value {
  return view.check() ? value : 0;
}

/** The object whose memory this is. */
@getter("obj")
function viewObject(self: PyMemoryView): Value {
  return whileUnreleased(self, self.exporter);
}

/** The size of all the items together. */
@getter("nbytes")
function viewByteCount(self: PyMemoryView): Value {
  return whileUnreleased(self, tagInt(self.length));
}

/** Whether writing is forbidden. */
@getter("readonly")
function viewIsReadOnly(self: PyMemoryView): Value {
  return whileUnreleased(self, boolValue(self.isReadOnly));
}

/** The size of one item. */
@getter("itemsize")
function viewItemSize(self: PyMemoryView): Value {
  return whileUnreleased(self, tagInt(self.itemSize));
}

/** The type of the items, as `struct` spells it. */
@getter("format")
function viewFormat(self: PyMemoryView): Value {
  return whileUnreleased(self, self.format.value);
}

/** The number of dimensions. */
@getter("ndim")
function viewDimensions(self: PyMemoryView): Value {
  return whileUnreleased(self, tagInt(self.dimensions));
}

function describeDimensions(view: PyMemoryView, asStrides: bool): PyTuple | null {
  const tuple = view.check() ? newTuple(view.dimensions) : null;
  for (let index = 0; tuple && index < view.dimensions; index++) {
    tuple.items[index] = tagInt(asStrides ? view.stride(index) : view.extent(index));
  }
  return tuple;
}

/** The number of items along each dimension. */
@getter("shape")
function viewShape(self: PyMemoryView): PyTuple | null {
  return describeDimensions(self, false);
}

/** The bytes from one item to the next along each dimension. */
@getter("strides")
function viewStrides(self: PyMemoryView): PyTuple | null {
  return describeDimensions(self, true);
}

/** Empty, since no exporter has arrays of pointers. */
@getter("suboffsets")
function viewSuboffsets(self: PyMemoryView): Value {
  return whileUnreleased(self, emptyTuple.value);
}

/** Whether the items lie side by side, row after row. */
@getter("c_contiguous")
function viewHasRows(self: PyMemoryView): Value {
  return whileUnreleased(self, boolValue(self.isContiguous(false)));
}

/** Whether the items lie side by side, column after column. */
@getter("f_contiguous")
function viewHasColumns(self: PyMemoryView): Value {
  return whileUnreleased(self, boolValue(self.isContiguous(true)));
}

/** Whether the items lie side by side. */
@getter("contiguous")
function viewIsContiguous(self: PyMemoryView): Value {
  return whileUnreleased(self, boolValue(self.isContiguous(false) || self.isContiguous(true)));
}
