import { clearObjectAt, Own, Value } from "../../heap/references";
import { defineType } from "../../object/declarations";
import { raise } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { Slot } from "../../object/slots";
import { PyType, TypeFlag } from "../../object/type";
import { PyObject } from "../../object/value";
import { BufferFlag, checkBufferRequest, isBytesLike, requestBuffer } from "../../types/bytes/buffer";
import { BufferError, ValueError } from "../../types/exceptions/hierarchy";
import { allocateMemoryView, copyMemoryView, newMemoryView, PyMemoryView } from "../../types/memoryview/memoryview";

//  0 refcount | 4 type | 8 view
@unmanaged
export class PyPickleBuffer extends PyObject {
  /** Null once it is released. */
  view: Own<PyMemoryView | null>;
}

/** Marks an object's memory as fit to be pickled out of band. */
export const pickleBufferType = defineType<PyPickleBuffer>("pickle.PickleBuffer", TypeFlag.AllowsWeakReferences);

@slot(Slot.Construct, pickleBufferType)
function construct(type: PyType, buffer: Value): PyPickleBuffer | null {
  using self = newInstance<PyPickleBuffer>(type);
  if (!self) return null;
  self.view = isBytesLike(buffer) ? newMemoryView(buffer) : requestBuffer(buffer, BufferFlag.FullReadOnly);
  if (!self.view) return null;
  return self;
}

/** Borrowed. */
export function viewOfPickleBuffer(self: PyPickleBuffer): PyMemoryView | null {
  const view = self.view;
  if (!view) return raise(ValueError, "operation forbidden on released PickleBuffer object");
  return view.check() ? view : null;
}

/** Give a memoryview of the underlying object. */
@method("__buffer__")
function exportBuffer(self: PyPickleBuffer, flags: i32): PyMemoryView | null {
  const view = viewOfPickleBuffer(self);
  if (!view) return null;
  return checkBufferRequest(view, flags) ? copyMemoryView(view, view.exporter) : null;
}

/** Return the memory as a flat memoryview of bytes. It must be contiguous. */
@method
function raw(self: PyPickleBuffer): PyMemoryView | null {
  const view = viewOfPickleBuffer(self);
  if (!view) return null;
  if (!view.isContiguous(false) && !view.isContiguous(true)) {
    return raise(BufferError, "cannot extract raw buffer from non-contiguous buffer");
  }
  const flat = allocateMemoryView(view.exporter, 1);
  if (!flat) return null;
  flat.data = view.data;
  flat.length = view.length;
  flat.isReadOnly = view.isReadOnly;
  flat.setFormat("B", 1);
  flat.setDimension(0, view.length, 1);
  return flat;
}

/** Let go of the underlying object. */
@method("release")
function releaseView(self: PyPickleBuffer): void {
  clearObjectAt(changetype<usize>(self) + offsetof<PyPickleBuffer>("view"));
}
