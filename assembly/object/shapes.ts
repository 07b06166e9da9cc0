// An instance keeps its attribute values in an array, and a shared Shape says which name is where.
//
// A shape is its parent and one more name, so it also records the order of assignment. The values start inside the
// instance and move out if they outgrow it. Asking for `__dict__`, or anything irregular, turns them into a real dict.

import { free } from "../heap/allocator";
import { copyBytes, zeroWords } from "../heap/bytes";
import { release, releaseInline, retain, Value } from "../heap/references";
import { staticData } from "../heap/static-data";
import { visit } from "../heap/walk";
import { noteChange } from "../jit/units";
import { Status, Truth } from "./declarations";
import { allocateBytes } from "./memory";
import { extensionAddress, PyType, TypeFlag } from "./type";
import { cast, PyObject, typeOf, valueOf, Vector, visitValues } from "./value";
import { dictDelete, dictGetString, dictSet, MIN_ROOM, newDict, PyDict, rebuildDict } from "../types/dict/dict";
import { PyStr } from "../types/str/string";

const MAX_SHAPE_LENGTH = 64;
const MAX_SHAPES_PER_TYPE = 512;
export const MAX_INLINE_CAPACITY = 40;

//  0 length | 4 inlineCapacity | 8 name | 12 parent | 16 firstChild | 20 sibling | 24 previous
/** Owned by its type. */
@unmanaged
export class Shape {
  length: i32;
  inlineCapacity: i32;
  /** Interned and owned. Its value is the last. */
  name: PyStr | null;
  parent: Shape | null;
  firstChild: Shape | null;
  sibling: Shape | null;
  previous: Shape | null;

  @inline
  get isInline(): bool {
    return this.length <= this.inlineCapacity;
  }

  /** How many values there is room for. */
  get capacity(): i32 {
    return this.isInline ? this.inlineCapacity : max(4, 1 << (32 - clz(this.length - 1)));
  }

  /** The position of an interned name, or -1. */
  @inline
  indexOf(name: PyStr): i32 {
    let shape = changetype<Shape>(this);
    while (shape.length && shape.name != name) shape = changetype<Shape>(shape.parent);
    return shape.length - 1;
  }
}

/** The shape of instances that have a dict. */
export const dictionaryShape = staticData<Shape>();
/** The shape of instances that the collector has cleared. */
const clearedShape = staticData<Shape>();

//  0 shape | 4 values, or a dict
@unmanaged
export class Attributes {
  shape: Shape;
  values: Vector;

  @inline
  get dict(): PyDict {
    return changetype<PyDict>(this.values);
  }
}

//  0 refcount | 4 type | 8 shape | 12 values
/** The base of a native struct whose instances have a `__dict__`. */
@unmanaged
export class PyInstance extends PyObject {
  shape: Shape;
  attributeValues: usize;
}

@inline
export function attributesOf(object: Value): Attributes {
  return changetype<Attributes>(extensionAddress(object, cast<PyObject>(object).type.attributesOffset));
}

function newShape(type: PyType, length: i32, inlineCapacity: i32): Shape | null {
  const shape = changetype<Shape | null>(allocateBytes(32));
  if (!shape) return null;
  zeroWords(changetype<usize>(shape), 32);
  shape.length = length;
  shape.inlineCapacity = inlineCapacity;
  shape.previous = type.lastShape;
  type.lastShape = shape;
  type.shapeCount++;
  return shape;
}

export function newRootShape(type: PyType): Shape | null {
  const canInline = type.has(TypeFlag.Heap) && !type.has(TypeFlag.VariableSize);
  type.rootShape = newShape(type, 0, canInline ? min(type.inlineCapacity, MAX_INLINE_CAPACITY) : 0);
  return type.rootShape;
}

export function visitShapes(type: PyType): void {
  for (let shape = type.lastShape; shape; shape = shape.previous) visit(shape.name);
}

export function freeShapes(type: PyType): void {
  for (let shape = type.lastShape; shape; shape = type.lastShape) {
    type.lastShape = shape.previous;
    release(shape.name);
    free(changetype<usize>(shape));
  }
  type.rootShape = null;
}

/** The shape after adding a name, if there is one already. */
export function findTransition(shape: Shape, name: PyStr): Shape | null {
  let child = shape.firstChild;
  while (child && child.name != name) child = child.sibling;
  return child;
}

function addTransition(type: PyType, shape: Shape, name: PyStr): Shape | null {
  const child = newShape(type, shape.length + 1, shape.inlineCapacity);
  if (!child) return null;
  child.name = retain(name);
  child.parent = shape;
  child.sibling = shape.firstChild;
  shape.firstChild = child;
  if (child.length > type.inlineCapacity && child.length <= MAX_INLINE_CAPACITY && type.has(TypeFlag.Heap)) {
    // Later instances start with room for this many.
    noteChange(type);
    type.inlineCapacity = child.length;
    type.rootShape = null;
  }
  return child;
}

export function visitAttributes(attributes: Attributes): void {
  if (attributes.shape == dictionaryShape) visit(attributes.dict);
  else visitValues(attributes.values, attributes.shape.length);
}

@inline
export function clearAttributes(attributes: Attributes): void {
  const shape = attributes.shape;
  const values = attributes.values;
  attributes.shape = clearedShape;
  if (shape == dictionaryShape) return release(changetype<PyDict>(values));
  for (let index = 0, length = shape.length; index < length; index++) releaseInline(values[index]);
  if (!shape.isInline) free(values.address);
}

/** Makes `dict` the instance's `__dict__`. */
export function setInstanceDict(object: Value, dict: PyDict): void {
  const attributes = attributesOf(object);
  retain(dict);
  clearAttributes(attributes);
  attributes.shape = dictionaryShape;
  attributes.values = changetype<Vector>(dict);
}

function addToDict(dict: PyDict, shape: Shape, values: Vector): Status {
  if (!shape.length) return true;
  const parent = changetype<Shape>(shape.parent);
  return addToDict(dict, parent, values) && dictSet(dict, valueOf(shape.name), values[parent.length]);
}

/** Owned. It leaves the instance as it is: one with a shape gives a copy. Its type must have a `__dict__`. */
export function peekAtInstanceDict(object: Value): PyDict | null {
  const attributes = attributesOf(object);
  if (attributes.shape == dictionaryShape) return retain(attributes.dict);
  using dict = newDict();
  if (!dict || (attributes.shape.length > MIN_ROOM && !rebuildDict(dict, attributes.shape.length))) return null;
  if (!addToDict(dict, attributes.shape, attributes.values)) return null;
  return dict;
}

/** The instance's `__dict__`, borrowed. Its type must have one. */
export function instanceDict(object: Value): PyDict | null {
  const attributes = attributesOf(object);
  if (attributes.shape != dictionaryShape) {
    using dict = peekAtInstanceDict(object);
    if (!dict) return null;
    setInstanceDict(object, dict);
  }
  return attributes.dict;
}

/** The instance's own attribute of an interned name, borrowed, or 0. Its type must have a `__dict__`. */
export function getInstanceAttribute(object: Value, name: PyStr): Value {
  const attributes = attributesOf(object);
  if (attributes.shape == dictionaryShape) return dictGetString(attributes.dict, name);
  const index = attributes.shape.indexOf(name);
  return index < 0 ? 0 : attributes.values[index];
}

function appendAttribute(attributes: Attributes, next: Shape, value: Value): Status {
  const shape = attributes.shape;
  if (shape.length == shape.capacity) {
    const moved = allocateBytes(next.capacity << 3);
    if (!moved) return false;
    copyBytes(moved, attributes.values.address, shape.length << 3);
    if (!shape.isInline) free(attributes.values.address);
    attributes.values = changetype<Vector>(moved);
  }
  attributes.values[shape.length] = retain(value);
  attributes.shape = next;
  return true;
}

export function setInstanceAttribute(object: Value, name: PyStr, value: Value): Status {
  const attributes = attributesOf(object);
  const shape = attributes.shape;
  if (shape != dictionaryShape) {
    const index = shape.indexOf(name);
    if (index >= 0) {
      const old = attributes.values[index];
      attributes.values[index] = retain(value);
      release(old);
      return true;
    }
    const type = typeOf(object);
    let next = findTransition(shape, name);
    if (!next && shape.length < MAX_SHAPE_LENGTH && type.shapeCount < MAX_SHAPES_PER_TYPE) {
      next = addTransition(type, shape, name);
      if (!next) return false;
    }
    if (next) return appendAttribute(attributes, next, value);
  }
  const dict = instanceDict(object);
  return dict != null && dictSet(dict, name.value, value);
}

/** The shape that an instance would have if it had never had one of its names. */
function shapeWithout(type: PyType, shape: Shape, name: PyStr): Shape | null {
  if (shape.name == name) return shape.parent;
  const parent = shapeWithout(type, shape.parent!, name);
  if (!parent) return null;
  const known = findTransition(parent, shape.name!);
  return known ? known : addTransition(type, parent, shape.name!);
}

/** Gives 0 if there is no such attribute. */
export function deleteInstanceAttribute(object: Value, name: PyStr): Truth {
  const value = getInstanceAttribute(object, name);
  if (!value) return 0;
  const attributes = attributesOf(object);
  const shape = attributes.shape;
  if (shape != dictionaryShape && shape.isInline && typeOf(object).shapeCount + shape.length < MAX_SHAPES_PER_TYPE) {
    const rest = shapeWithout(typeOf(object), shape, name);
    if (!rest) return -1;
    for (let index = shape.indexOf(name); index < rest.length; index++)
      attributes.values[index] = attributes.values[index + 1];
    attributes.shape = rest;
    release(value);
    return 1;
  }
  const dict = instanceDict(object);
  return dict ? dictDelete(dict, name.value) : -1;
}
