// The unpickler's state: its input, its stack and its memo. The data may be forged, so no size that it claims is
// allocated until the bytes have arrived.

import { free } from "../../heap/allocator";
import { copyBytes, zeroWords } from "../../heap/bytes";
import { Own, Owned, release, releaseInline, retain, Value } from "../../heap/references";
import { runUnpickler } from "./load";
import { pickleErrors } from "./module";
import { getOptionalAttribute, succeeded } from "../../object/attributes";
import { call, startCallImported } from "../../object/calls";
import { char, Deferred, defineType, Raised, Status } from "../../object/declarations";
import { errorOccurred, raise, swallowError } from "../../object/errors";
import { iterate } from "../../object/iteration";
import { reallocateBytes } from "../../object/memory";
import { PyInstance } from "../../object/shapes";
import { Slot } from "../../object/slots";
import { TypeFlag } from "../../object/type";
import {
  ABSENT,
  boolValue,
  cast,
  clearValues,
  None,
  tagInt,
  typeName,
  untagInt,
  Vector,
  visitValues,
} from "../../object/value";
import { acquireBytes } from "../../types/bytes/buffer";
import { bytesFrom, isBytes, newBytes, PyBytes } from "../../types/bytes/bytes";
import { dictGet, dictSet, newDict, PyDict } from "../../types/dict/dict";
import { copyDict } from "../../types/dict/update";
import { NotImplementedError, RuntimeError, TypeError } from "../../types/exceptions/hierarchy";
import { superseding } from "../../types/int/int";
import { PyStr } from "../../types/str/string";
import { findCharacter } from "../../types/text/search";

/** How much is peeked at a time, and the most that is asked of a file on the word of the data alone. */
const READ_AHEAD = 128 * 1024;

@unmanaged
export class PyUnpickler extends PyInstance {
  // The file's methods. All are 0 for input from memory, and `peek` for a file without it.
  read: Owned;
  readLine: Owned;
  peek: Owned;
  /** The bytes that `position` points into, if they came from the file. */
  chunk: Owned;
  encoding: Owned;
  errors: Owned;
  /** An iterator, or 0. */
  buffers: Owned;
  /** The entries of the memo whose numbers are far beyond the others. */
  sparseMemo: Own<PyDict | null>;
  position: usize;
  end: usize;
  /** If the chunk was only peeked at: up to where the file has been read. Otherwise 0. */
  peekedFrom: usize;
  /** Not a list, which a script could reach through `gc`. A mark is the previous `floor`, as an int. */
  stack: Vector;
  height: i32;
  capacity: i32;
  /** The height just above the last mark, or 0. */
  floor: i32;
  memo: Vector;
  memoCapacity: i32;
  memoCount: i32;
  protocol: i32;
  fixesImports: bool;
  isRunning: bool;

  /** The address of the next bytes, or 0. They stay in place until more are asked for. */
  @inline
  take(count: i64): usize {
    if (<u64>count > <u64>(this.end - this.position) && !this.fill(count)) return 0;
    const address = this.position;
    this.position = address + <usize>count;
    return address;
  }

  /** Takes over bytes as the input. */
  private setChunk(chunk: PyBytes | null): Status {
    if (!chunk) return false;
    this.chunk = superseding(this.chunk, chunk.value);
    this.position = chunk.data;
    this.end = chunk.data + chunk.length;
    return true;
  }

  private ask(method: Value, size: Value): PyBytes | null {
    using result = call(method, size);
    if (!result) return null;
    if (isBytes(result)) return retain(cast<PyBytes>(result));
    using view = acquireBytes(result);
    return view ? bytesFrom(view.data, view.length) : null;
  }

  /** Moves the file past what has been used of a peek, and drops the rest. */
  catchUp(): Status {
    if (!this.peekedFrom) return true;
    const used = this.position - this.peekedFrom;
    this.peekedFrom = 0;
    this.end = this.position;
    return !used || succeeded(call(this.read, tagInt(used)));
  }

  /** Adds bytes, which it consumes, after those that are left. */
  private append(more: PyBytes | null): Status {
    const left = <i32>(this.end - this.position);
    if (!more || !left) return this.setChunk(more);
    const joined = newBytes(<i64>left + more.length);
    if (joined) {
      copyBytes(joined.data, this.position, left);
      copyBytes(joined.data + left, more.data, more.length);
    }
    release(more);
    return this.setChunk(joined);
  }

  /** Gets more input, if there is any, until `count` bytes are at hand. */
  refill(count: i64): Status {
    if (!this.read) return true;
    if (!this.catchUp()) return false;
    if (this.peek && count < READ_AHEAD && this.position == this.end) {
      if (this.setChunk(this.ask(this.peek, tagInt(READ_AHEAD)))) {
        this.peekedFrom = this.position;
        if (count <= <i64>(this.end - this.position)) return true;
        this.catchUp();
      } else if (swallowError(NotImplementedError)) this.peek = superseding(this.peek, 0);
      else return false;
    }
    while (true) {
      const left = <i64>(this.end - this.position);
      const wanted = min(count - left, max<i64>(left, READ_AHEAD * 8));
      if (wanted <= 0) return true;
      if (!this.append(this.ask(this.read, tagInt(wanted)))) return false;
      if (<i64>(this.end - this.position) < left + wanted) return true;
    }
  }

  private fill(count: i64): Status {
    if (!this.refill(count)) return false;
    if (count > <i64>(this.end - this.position)) return raiseTruncatedPickle();
    return true;
  }

  /** The next line, without its end. */
  takeLine(): PyBytes | null {
    let length = findCharacter(this.position, <i32>(this.end - this.position), 0, char("\n"));
    if (length < 0 && this.read) {
      if (!this.catchUp() || !this.append(this.ask(this.readLine, 0))) return null;
      length = findCharacter(this.position, <i32>(this.end - this.position), 0, char("\n"));
    }
    if (length < 0) return raiseTruncatedPickle();
    return bytesFrom(this.take(length + 1), length);
  }

  /** Consumes a value. 0, from a call that failed, fails. */
  @inline
  push(value: Owned): Status {
    if (!value || (this.height == this.capacity && !this.grow(value))) return false;
    this.stack[this.height] = value;
    this.height++;
    return true;
  }

  private grow(pending: Owned): Status {
    const capacity = <i64>this.capacity * 2 + 32;
    const stack = reallocateBytes(this.stack.address, capacity << 3);
    if (!stack) {
      release(pending);
      return false;
    }
    this.stack = changetype<Vector>(stack);
    this.capacity = <i32>capacity;
    return true;
  }

  /** Fails unless there are this many values above the last mark. */
  @inline
  has(count: i32): Status {
    return this.height - count >= this.floor || this.underflow();
  }

  private underflow(): Status {
    return raise(pickleErrors.unpickling, this.floor ? "unexpected MARK found" : "unpickling stack underflow");
  }

  /** Borrows a value. The top one is at depth 1. */
  @inline
  at(depth: i32): Value {
    return this.stack[this.height - depth];
  }

  dropTo(height: i32): void {
    while (this.height > height) {
      this.height--;
      releaseInline(this.stack[this.height]);
    }
  }

  /** Puts a result, which it consumes, in place of the values from `height` up. */
  replaceFrom(height: i32, result: Owned): Status {
    this.dropTo(height);
    return this.push(result);
  }

  pushMark(): Status {
    if (!this.push(tagInt(this.floor))) return false;
    this.floor = this.height;
    return true;
  }

  /** Ends the last mark, and gives the height of the first value after it, or -1. The mark's own place is below that. */
  endMark(): i32 {
    const start = this.floor;
    if (!start) return raise(pickleErrors.unpickling, "could not find MARK");
    this.floor = <i32>untagInt(this.stack[start - 1]);
    return start;
  }

  @inline
  remember(value: Value, number: i64): Status {
    if (number >= <i64>this.memoCapacity || this.memo[<i32>number] != 0 || this.sparseMemo != null) {
      return this.rememberSlowly(value, number);
    }
    this.memo[<i32>number] = retain(value);
    this.memoCount++;
    return true;
  }

  private rememberSlowly(value: Value, number: i64): Status {
    if (number >= <i64>this.memoCapacity && number <= <i64>this.memoCount * 2 + 64) {
      const capacity = number * 2 + 32;
      const memo = reallocateBytes(this.memo.address, capacity << 3);
      if (!memo) return false;
      zeroWords(memo + (this.memoCapacity << 3), (<i32>capacity - this.memoCapacity) << 3);
      this.memo = changetype<Vector>(memo);
      this.memoCapacity = <i32>capacity;
    }
    if (!this.recall(number)) this.memoCount++;
    if (number < <i64>this.memoCapacity) {
      release(this.memo[<i32>number]);
      this.memo[<i32>number] = retain(value);
      return true;
    }
    if (!this.sparseMemo) this.sparseMemo = newDict();
    const sparse = this.sparseMemo;
    return sparse ? dictSet(sparse, tagInt(number), value) : false;
  }

  /** Borrows an entry of the memo, or gives 0. */
  recall(number: i64): Value {
    const dense: Value = <u64>number < <u64>this.memoCapacity ? this.memo[<i32>number] : 0;
    const sparse = this.sparseMemo;
    if (dense || !sparse) return dense;
    const value = dictGet(sparse, tagInt(number));
    return value == ABSENT ? 0 : value;
  }

  forget(): void {
    clearValues(this.memo, this.memoCapacity);
    free(this.memo.address);
    release(this.sparseMemo);
    this.sparseMemo = null;
    this.memo = changetype<Vector>(0);
    this.memoCapacity = this.memoCount = 0;
  }

  visitContents(): void {
    visitValues(this.stack, this.height);
    visitValues(this.memo, this.memoCapacity);
  }

  clearContents(): void {
    this.forget();
    this.dropTo(0);
    free(this.stack.address);
    this.stack = changetype<Vector>(0);
    this.capacity = this.floor = 0;
    this.position = this.end = this.peekedFrom = 0;
  }
}

/** Reads pickles from a binary file. A pickle can run any code, so load only what you trust. */
export const unpicklerType = defineType<PyUnpickler>("_pickle.Unpickler", TypeFlag.Base | TypeFlag.HasDict);

export function raiseTruncatedPickle(): Raised {
  return raise(pickleErrors.unpickling, "pickle data was truncated");
}

/** A `file` of 0 leaves the input to the caller. */
@slot(Slot.Initialize)
@keywords
@keywordOnly("fixImports")
export function initializeUnpickler(
  self: PyUnpickler,
  file: Value,
  fixImports: bool = true,
  encoding: PyStr = "ASCII",
  errors: PyStr = "strict",
  buffers: Value = None,
): Status {
  using peek = file ? getOptionalAttribute(file, "peek") : 0;
  using read = peek ? getOptionalAttribute(file, "read") : 0;
  using readLine = read ? getOptionalAttribute(file, "readline") : 0;
  if (errorOccurred()) return false;
  if (read == ABSENT || readLine == ABSENT) return raise(TypeError, "file must have 'read' and 'readline' attributes");
  using iterator = buffers == None ? 0 : iterate(buffers);
  if (errorOccurred()) return false;
  if (self.isRunning) return raise(RuntimeError, "Unpickler object is already used");
  self.clearContents();
  self.protocol = 0;
  self.fixesImports = fixImports;
  self.read = superseding(self.read, retain(read));
  self.readLine = superseding(self.readLine, retain(readLine));
  self.peek = superseding(self.peek, peek == ABSENT ? 0 : retain(peek));
  self.encoding = superseding(self.encoding, retain(encoding.value));
  self.errors = superseding(self.errors, retain(errors.value));
  self.buffers = superseding(self.buffers, retain(iterator));
  return true;
}

/** Read the next pickle from the file. */
@method("load")
function loadNext(self: PyUnpickler): Owned {
  if (self.read) return runUnpickler(self);
  return raise(pickleErrors.unpickling, `Unpickler.__init__() was not called by ${typeName(self.value)}.__init__()`);
}

/** Import a module and return one of its objects. An override can limit what a pickle may use. */
@method
function findClass(self: PyUnpickler, moduleName: Value, globalName: Value): Deferred {
  const fixes: Value = boolValue(self.fixesImports);
  return startCallImported("_pickling", "find_global", moduleName, globalName, tagInt(self.protocol), fixes);
}

/** Fail. An override returns the object that has this persistent ID. */
@method
function persistentLoad(self: PyUnpickler, _pid: Value): Owned {
  const message = "A load persistent id instruction was encountered, but no persistent_load function was specified.";
  return raise(pickleErrors.unpickling, message);
}

/** Return a dict from each number in the memo to its object. */
@method("_copy_memo")
function copyMemo(self: PyUnpickler): PyDict | null {
  const sparse = self.sparseMemo;
  using copy = sparse ? copyDict(sparse) : newDict();
  for (let number = 0; copy && number < self.memoCapacity; number++) {
    if (self.memo[number] && !dictSet(copy, tagInt(number), self.memo[number])) return null;
  }
  return copy;
}
