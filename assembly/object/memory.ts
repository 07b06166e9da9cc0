// Allocation that raises MemoryError. Sizes are 64 bits wide, so that a count times an item size cannot wrap.

import { frameType } from "../eval/frame";
import { chargeSteps } from "../eval/limits";
import { tryAllocate, tryReallocate, usableSize } from "../heap/allocator";
import { Contents, MAX_ALLOCATION } from "../heap/blocks";
import { zeroWords } from "../heap/bytes";
import { MAX_SMALL_SIZE } from "../heap/pages";
import { Value } from "../heap/references";
import { raiseMemoryError } from "./errors";
import { attributesOf, newRootShape, PyInstance, Shape } from "./shapes";
import { PyType, TypeFlag } from "./type";
import { PyObject, Vector } from "./value";

/** Whatever makes something large goes on to fill it, so this one charge covers most work that is linear. */
@inline
function chargeForFilling(size: usize): void {
  if (size > MAX_SMALL_SIZE) chargeSteps(<i32>(size >> 6));
}

/** Uninitialised bytes for `free`, or 0. */
export function allocateBytes(size: i64): usize {
  return allocateBytesInline(size);
}

/** `allocateBytes`, for the hottest paths. */
@inline
export function allocateBytesInline(size: i64): usize {
  const address = <u64>size <= <u64>MAX_ALLOCATION ? tryAllocate(<usize>size, Contents.Bytes) : 0;
  if (!address) return raiseMemoryError();
  chargeForFilling(<usize>size);
  return address;
}

/** Resizes bytes, which may be 0. On failure it gives 0 and the old bytes stand. */
export function reallocateBytes(address: usize, size: i64): usize {
  const moved = <u64>size <= <u64>MAX_ALLOCATION ? tryReallocate(address, <usize>size, Contents.Bytes) : 0;
  if (!moved) return raiseMemoryError();
  chargeForFilling(<usize>size);
  return moved;
}

/** For hot paths: an uninitialised instance of a static type. `contents` must agree with the type's flags. */
@inline
export function allocateObject<T>(type: PyType, size: usize, contents: Contents): T | null {
  const address = tryAllocateObject(type, size, contents);
  if (!address) raiseMemoryError();
  if (size > MAX_SMALL_SIZE && address && type != frameType) chargeForFilling(size);
  return changetype<T | null>(address);
}

/** The same, but it sets no exception. */
@inline
export function tryAllocateObject(type: PyType, size: usize, contents: Contents): usize {
  const address = tryAllocate(size, contents);
  if (address) store<u64>(address, ((<u64>changetype<usize>(type)) << 32) | 1);
  return address;
}

function allocateInstance(type: PyType, itemBytes: i64): usize {
  const shape = type.rootShape;
  const isFixed = type.attributesOffset ? shape != null && !shape.inlineCapacity : true;
  if (!isFixed || type.extensionStart < 0 || itemBytes) return allocateExtended(type, itemBytes);
  const address = allocateFixed(type);
  if (address && type.attributesOffset) store<Shape | null>(address + type.attributesOffset, shape);
  return address;
}

function allocateExtended(type: PyType, itemBytes: i64): usize {
  let shape = type.rootShape;
  if (!shape && type.attributesOffset) {
    shape = newRootShape(type);
    if (!shape) return 0;
  }
  if (<u64>itemBytes > <u64>MAX_ALLOCATION) return raiseMemoryError();
  const size = ((type.basicSize + <usize>itemBytes + 7) & ~7) + (shape ? shape.inlineCapacity << 3 : 0);
  const contents = type.has(TypeFlag.Container) ? Contents.Container : Contents.Leaf;
  const address = changetype<usize>(allocateObject<PyObject>(type, size, contents));
  if (!address) return 0;
  zeroWords(address + 8, (type.extensionStart < 0 ? usableSize(address) : size) - 8);
  if (type.has(TypeFlag.Heap)) type.refcount++;
  if (shape) {
    const attributes = attributesOf(<Value>address);
    attributes.shape = shape;
    if (shape.inlineCapacity) attributes.values = changetype<Vector>(address + type.basicSize);
  }
  return address;
}

/** A zeroed instance of a type that has no items and no attributes in line. */
@inline
function allocateFixed(type: PyType): usize {
  const size = type.basicSize;
  const contents = type.has(TypeFlag.Container) ? Contents.Container : Contents.Leaf;
  const address = changetype<usize>(allocateObject<PyObject>(type, size, contents));
  if (!address) return 0;
  zeroWords(address + 8, size - 8);
  if (type.has(TypeFlag.Heap)) type.refcount++;
  return address;
}

/** `newInstance`, for a class that derives only from `object`. */
@inline
export function newPlainInstance(type: PyType): PyObject | null {
  const shape = type.rootShape;
  if (!shape || type.basicSize != offsetof<PyInstance>()) return newInstance<PyObject>(type);
  const size = offsetof<PyInstance>() + (shape.inlineCapacity << 3);
  const instance = allocateObject<PyInstance>(type, size, Contents.Container);
  if (!instance) return null;
  type.refcount++;
  instance.shape = shape;
  instance.attributeValues = changetype<usize>(instance) + offsetof<PyInstance>();
  return instance;
}

/** A zeroed instance of any type, a subclass included. `itemBytes` is for types with the flag VariableSize. */
@inline
export function newInstance<T>(type: PyType, itemBytes: i64 = 0): T | null {
  return changetype<T | null>(allocateInstance(type, itemBytes));
}
