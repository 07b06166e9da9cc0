// The pickler's state: its output, the frames that divide it, and its memo.

import { spendFuel } from "../../eval/fuel";
import { AddressTable } from "../../heap/address-table";
import { free } from "../../heap/allocator";
import { copyBytes } from "../../heap/bytes";
import { isPointer, Own, Owned, release, releaseInline, retain, Value } from "../../heap/references";
import { visit } from "../../heap/walk";
import { pickleErrors } from "./module";
import { HIGHEST_PICKLE_PROTOCOL, PickleCode } from "./opcodes";
import { saveObject } from "./save";
import { PyUnpickler, unpicklerType } from "./unpickler";
import { findMethod, getOptionalAttribute, succeeded } from "../../object/attributes";
import { call, startCallImported } from "../../object/calls";
import { settle } from "../../object/continuation";
import { toInt32, toInt64 } from "../../object/conversions";
import { char, Deferred, defineType, Status } from "../../object/declarations";
import { errorOccurred, raise, raiseMemoryError } from "../../object/errors";
import { lookupType } from "../../object/lookup";
import { newInstance } from "../../object/memory";
import { PyInstance } from "../../object/shapes";
import { Slot } from "../../object/slots";
import { isInstance, PyType, TypeFlag } from "../../object/type";
import { ABSENT, cast, Keywords, None, PyObject, tagInt, typeName, valueOf, Vector } from "../../object/value";
import { bytesFrom, emptyBytes, newBytes, PyBytes, resizeFreshBytes } from "../../types/bytes/bytes";
import { dictSet, newDict, PyDict } from "../../types/dict/dict";
import { RuntimeError, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { superseding } from "../../types/int/int";
import { itemCountOf, itemsOf, startTupleOf } from "../../types/list/list";
import { PyStr } from "../../types/str/string";
import { tupleOf } from "../../types/tuple/tuple";

/** A frame ends once it is this long, and data this long goes outside any frame. */
const FRAME_TARGET = 64 * 1024;
const FRAME_HEADER = 9;
const SHORTEST_FRAME: usize = 4;

@unmanaged
export class PyPickler extends PyInstance {
  /** The file's method, or 0 when the output is kept. */
  write: Owned;
  bufferCallback: Owned;
  // These hooks are looked up for each dump, and are 0 where there is none.
  persistentId: Owned;
  reducerOverride: Owned;
  reducers: Owned;
  /** In fast mode, the addresses of the deep containers that are being written. */
  open: Own<PyDict | null>;
  /** Its `length` is the capacity. Nothing else sees it, and the collector is not told of it. */
  output: PyBytes | null;
  position: usize;
  /** Where a write has to take the slow path: at the end of the output, or at once if a frame must be opened. */
  limit: usize;
  /** The offset of the open frame's header, or -1. */
  frameStart: i32;
  /** An AddressTable from objects, which it owns, to their numbers plus one. */
  memoEntries: usize;
  memoMask: u32;
  memoCount: u32;
  protocol: i32;
  depth: i32;
  /** Whether the protocol is a binary one. */
  @mutableMember
  bin: i32;
  /** Set it to write no memo. The objects must then have no cycles. */
  @mutableMember
  fast: i32;
  fixesImports: bool;
  isFraming: bool;
  isRunning: bool;

  @inline
  get memo(): AddressTable {
    return changetype<AddressTable>(changetype<usize>(this) + offsetof<PyPickler>("memoEntries"));
  }

  get memoCapacity(): u32 {
    return this.memoEntries ? this.memoMask + 1 : 0;
  }

  memoKey(index: u32): Value {
    return <Value>load<u32>(this.memoEntries + (index << 3));
  }

  @inline
  get length(): i32 {
    const output = this.output;
    return output ? <i32>(this.position - output.data) : 0;
  }

  /** Adds `count` unfilled bytes and gives their address, or 0. The eight bytes after them can be written too. */
  @inline
  extend(count: i32): usize {
    const address = this.position;
    if (<usize>count >= this.limit - address) return this.extendSlowly(count);
    this.position = address + count;
    return address;
  }

  private extendSlowly(count: i32): usize {
    let length = this.length;
    if (this.isFraming && this.frameStart < 0) {
      this.frameStart = length;
      length += FRAME_HEADER;
    }
    let output = this.output;
    const needed = <i64>length + count + 16;
    if (!output || needed > <i64>output.length) {
      output = output ? resizeFreshBytes(output, needed + min(length, 1 << 26)) : newBytes(needed + 400);
      this.output = output;
    }
    if (!output) {
      this.clearOutput();
      return 0;
    }
    this.position = output.data + length + count;
    this.limit = output.data + output.length - 8;
    return output.data + length;
  }

  /** Writes an instruction and the low `size` bytes of its operand. */
  emit(code: PickleCode, operand: i64 = 0, size: i32 = 0): Status {
    const address = this.extend(1 + size);
    if (!address) return false;
    store<u8>(address, code);
    store<i64>(address, operand, 1);
    return true;
  }

  emitBytes(data: usize, size: i32): Status {
    const address = this.extend(size);
    if (address) copyBytes(address, data, size);
    return address != 0;
  }

  /** Writes an instruction whose operand is a line of ASCII. It consumes the text. */
  emitLine(code: PickleCode, text: PyStr | null): Status {
    const isDone = text != null && this.emit(code) && this.emitBytes(text!.data, text!.length) && this.emit(char("\n"));
    release(text);
    return isDone;
  }

  /** Writes an instruction, a length of `size` bytes and the data. A file gets large data as `payload`, if that is given. */
  emitData(code: PickleCode, size: i32, data: usize, length: i32, payload: Value = 0): Status {
    if (length < FRAME_TARGET) return this.emit(code, length, size) && this.emitBytes(data, length);
    const wasFraming = this.isFraming;
    this.closeFrame();
    this.isFraming = false;
    using whole = !this.write ? None : payload ? retain(payload) : valueOf(bytesFrom(data, length));
    const isDone =
      whole != 0 &&
      spendFuel(length >> 6) &&
      this.emit(code, length, size) &&
      (this.write ? this.flush() && succeeded(call(this.write, whole)) : this.emitBytes(data, length));
    this.isFraming = wasFraming;
    this.limit = this.position;
    return isDone;
  }

  closeFrame(): void {
    if (this.frameStart < 0) return;
    const header = this.output!.data + this.frameStart;
    const size = this.position - header - FRAME_HEADER;
    if (size >= SHORTEST_FRAME) {
      store<u8>(header, PickleCode.Frame);
      store<u64>(header, size, 1);
    } else {
      copyBytes(header, header + FRAME_HEADER, size);
      this.position -= FRAME_HEADER;
    }
    this.frameStart = -1;
    this.limit = this.position;
  }

  /** Between objects: ends the frame if it is full. */
  @inline
  endFullFrame(): Status {
    if (this.frameStart < 0 || this.length - this.frameStart < FRAME_TARGET + FRAME_HEADER) return true;
    this.closeFrame();
    return !this.write || this.flush();
  }

  takeOutput(): PyBytes | null {
    const output = this.output;
    const length = this.length;
    this.output = null;
    this.clearOutput();
    return output ? resizeFreshBytes(output, length) : emptyBytes();
  }

  clearOutput(): void {
    release(this.output);
    this.output = null;
    this.position = this.limit = 0;
    this.frameStart = -1;
  }

  flush(): Status {
    using bytes = this.takeOutput();
    return bytes != null && succeeded(call(this.write, valueOf(bytes)));
  }

  remember(object: Value, number: u32): Status {
    const count = this.memoCount;
    if (!this.memo.set(<usize>object, number + 1)) return raiseMemoryError();
    if (this.memoCount != count) retain(object);
    return true;
  }

  /** Gives the object that was just written a number, by which later data can refer to it. */
  memoize(object: Value): Status {
    if (this.fast || !isPointer(object)) return true;
    const number = this.memoCount;
    if (!this.remember(object, number)) return false;
    if (this.protocol >= 4) return this.emit(PickleCode.Memoize);
    if (!this.bin) return this.emitLine(PickleCode.PutText, `${number}`);
    return number < 256 ? this.emit(PickleCode.Put1, number, 1) : this.emit(PickleCode.Put4, number, 4);
  }

  /** An object's number, or -1. */
  @inline
  numberOf(object: Value): i32 {
    return isPointer(object) ? <i32>this.memo.get(<usize>object) - 1 : -1;
  }

  emitReference(number: i32): Status {
    if (!this.bin) return this.emitLine(PickleCode.GetText, `${number}`);
    return number < 256 ? this.emit(PickleCode.Get1, number, 1) : this.emit(PickleCode.Get4, number, 4);
  }

  forget(): void {
    for (let index: u32 = 0, end = this.memoCapacity; index < end; index++) {
      const object = this.memoKey(index);
      if (object) releaseInline(object);
    }
    free(this.memoEntries);
    this.memoEntries = this.memoMask = this.memoCount = 0;
  }

  visitContents(): void {
    for (let index: u32 = 0, end = this.memoCapacity; index < end; index++) visit(this.memoKey(index));
  }

  clearContents(): void {
    this.forget();
    this.clearOutput();
  }
}

/** Writes pickles to a binary file. */
export const picklerType = defineType<PyPickler>("_pickle.Pickler", TypeFlag.Base | TypeFlag.HasDict);

@slot(Slot.Construct, picklerType, unpicklerType)
function construct(type: PyType, _args: Vector, _count: i32, _keywords: Keywords): PyObject | null {
  return newInstance<PyObject>(type);
}

/** A `file` of 0 keeps the output. */
@slot(Slot.Initialize)
@keywords
export function initializePickler(
  self: PyPickler,
  file: Value,
  protocol: Value = None,
  fixImports: bool = true,
  bufferCallback: Value = None,
): Status {
  const asked: i64 = protocol == None ? -1 : toInt64(protocol);
  if (errorOccurred()) return false;
  if (asked > HIGHEST_PICKLE_PROTOCOL)
    return raise(ValueError, `pickle protocol must be <= ${HIGHEST_PICKLE_PROTOCOL}`);
  using write = file ? getOptionalAttribute(file, "write") : 0;
  if (write == ABSENT) return raise(TypeError, "file must have a 'write' attribute");
  if (errorOccurred()) return false;
  if (bufferCallback != None && <u64>asked < 5) return raise(ValueError, "buffer_callback needs protocol >= 5");
  if (self.isRunning) return raise(RuntimeError, "Pickler object is already used");
  self.forget();
  self.protocol = asked < 0 ? HIGHEST_PICKLE_PROTOCOL : <i32>asked;
  self.bin = <i32>(self.protocol > 0);
  self.fast = 0;
  self.fixesImports = fixImports && self.protocol < 3;
  self.write = superseding(self.write, retain(write));
  self.bufferCallback = superseding(self.bufferCallback, bufferCallback == None ? 0 : retain(bufferCallback));
  return true;
}

/** An attribute that a subclass or an instance may supply, or 0. After a failure it looks for nothing. */
function hookNamed(self: PyPickler, name: PyStr): Owned {
  const hook = errorOccurred() ? 0 : getOptionalAttribute(self.value, name);
  return hook == ABSENT ? 0 : hook;
}

export function runPickler(self: PyPickler, object: Value): Status {
  self.isRunning = true;
  self.frameStart = -1;
  const isDone = self.protocol < 2 || self.emit(PickleCode.Protocol, self.protocol, 1);
  self.isFraming = self.protocol >= 4;
  self.limit = self.position;
  if (isDone && saveObject(self, object) && self.emit(PickleCode.Stop)) self.closeFrame();
  self.isFraming = false;
  if (errorOccurred()) self.clearOutput();
  return !errorOccurred() && (!self.write || self.flush());
}

/** Write the pickle of an object to the file. */
@method
function dump(self: PyPickler, obj: Value): Status {
  if (self.isRunning) return raise(RuntimeError, "Pickler object is already used");
  if (!self.write) {
    return raise(pickleErrors.pickling, `Pickler.__init__() was not called by ${typeName(self.value)}.__init__()`);
  }
  self.isRunning = true;
  const isInherited = findMethod(self.value, "persistent_id") == lookupType(picklerType, "persistent_id");
  self.persistentId = isInherited ? 0 : hookNamed(self, "persistent_id");
  self.reducerOverride = hookNamed(self, "reducer_override");
  self.reducers = hookNamed(self, "dispatch_table");
  const isDone = !errorOccurred() && runPickler(self, obj);
  // Bound methods would keep the pickler alive.
  self.persistentId = superseding(self.persistentId, 0);
  self.reducerOverride = superseding(self.reducerOverride, 0);
  self.reducers = superseding(self.reducers, 0);
  self.isRunning = false;
  return isDone;
}

/** Return None, so that the object is pickled. An override can return an ID to be written in its place. */
@method
function persistentId(self: PyPickler, _obj: Value): void {}

/** Forget which objects have been written, so that the next pickle stands alone. */
@method
function clearMemo(self: PyPickler): void {
  self.forget();
}

/** A view of the objects that have been written. */
@getter("memo", picklerType, unpicklerType)
function memoView(self: Value): Deferred {
  return startCallImported("_pickling", "MemoProxy", self);
}

/** Return a dict from each written object's id to its number and itself. */
@method("_copy_memo")
function copyMemo(self: PyPickler): PyDict | null {
  using copy = newDict();
  for (let index: u32 = 0; copy && index < self.memoCapacity; index++) {
    const object = self.memoKey(index);
    if (!object) continue;
    using pair = tupleOf(tagInt(self.numberOf(object)), object);
    if (!pair || !dictSet(copy, tagInt(object), pair.value)) return null;
  }
  return copy;
}

@setter("memo", picklerType, unpicklerType)
function setMemo(self: Value, value: Value): Status {
  if (!value) return raise(TypeError, "attribute deletion is not supported");
  using entries = settle(startCallImported("_pickling", "memo_entries", self, value));
  using flat = entries ? settle(startTupleOf(entries)) : 0;
  if (!flat) return false;
  const isPickler = isInstance(self, picklerType);
  if (isPickler) cast<PyPickler>(self).forget();
  else cast<PyUnpickler>(self).forget();
  for (let index = 0; index + 1 < itemCountOf(flat); index += 2) {
    const number = toInt32(itemsOf(flat)[index]);
    const object = itemsOf(flat)[index + 1];
    if (errorOccurred()) return false;
    if (number < 0) return raise(ValueError, "memo key must be positive integers.");
    if (!isPickler) cast<PyUnpickler>(self).remember(object, number);
    else if (isPointer(object)) cast<PyPickler>(self).remember(object, number);
    if (errorOccurred()) return false;
  }
  return true;
}
