import { spendFuel } from "../eval/fuel";
import { free } from "../heap/allocator";
import { Owned, retain, Value } from "../heap/references";
import { Index } from "../object/conversions";
import { defineModule, defineType, Status } from "../object/declarations";
import { allocateBytes, newInstance } from "../object/memory";
import { Slot } from "../object/slots";
import { PyType } from "../object/type";
import { PyObject, tagInt, untagInt, Vector } from "../object/value";
import { callHost } from "../system/host";
import { acquireBytes } from "../types/bytes/buffer";
import { itemsOf } from "../types/list/list";
import { addToModule, addTypeToModule, PyModule } from "../types/module";
import { PyTuple, tupleFrom } from "../types/tuple/tuple";

/** Work on bytes that the host does, a piece at a time. host/builtins/objects.ts lists the kinds. */
export const hostObjectsModule = defineModule("_host");

/** The most that the host is shown at once. */
export const HOST_PIECE_SIZE = 1 << 16;

//  0 refcount | 4 type | 8 handle | 12 ballast
@unmanaged
export class PyHostObject extends PyObject {
  handle: i32;
  /** As large as the host's state, so that a limit on memory covers that too. */
  ballast: usize;

  clearContents(): void {
    if (this.handle) hostDropObject(this.handle);
    free(this.ballast);
    this.handle = 0;
    this.ballast = 0;
  }
}

/** State that the host keeps for as long as this object lives. */
export const hostObjectType = defineType<PyHostObject>("_host.HostObject");

@external("krait", "dropObject")
declare function hostDropObject(handle: i32): void;

/** Takes the host's reply: a handle, and the size of what is behind it. */
function adopt(made: Owned): PyHostObject | null {
  using reply: Owned = made;
  if (!reply) return null;
  const handle = <i32>untagInt(itemsOf(reply)[0]);
  using self = newInstance<PyHostObject>(hostObjectType);
  if (!self) {
    hostDropObject(handle);
    return null;
  }
  self.handle = handle;
  self.ballast = allocateBytes(untagInt(itemsOf(reply)[1]));
  if (!self.ballast) return null;
  return self;
}

@slot(Slot.Construct, hostObjectType)
export function constructHostObject(type: PyType, recipe: PyTuple): PyHostObject | null {
  return adopt(callHost("makeObject", recipe.value));
}

/** Return an independent object in the same state. */
@method("copy")
export function copyHostObject(self: PyHostObject): PyHostObject | null {
  return adopt(callHost("copyObject", tagInt(self.handle)));
}

/** Do some work on the piece of `data` that begins at `start`. */
@method("run")
function runOnPiece(self: PyHostObject, data: Value, start: Index, args: Vector, count: i32): Owned {
  using view = acquireBytes(data);
  using operands = view ? tupleFrom(args, count) : null;
  if (!view || !operands) return 0;
  const offset = <i32>min<i64>(max<i64>(start, 0), view.length);
  const size = min(view.length - offset, HOST_PIECE_SIZE);
  return runHostObject(self, view.data + offset, size, operands);
}

/** The memory must stay in place, and be no longer than HOST_PIECE_SIZE. */
export function runHostObject(self: PyHostObject, data: usize, size: i32, operands: PyTuple): Owned {
  // The host reads the piece where it lies, and says what its work was worth. A signed address crosses as a number.
  using reply = callHost("runObject", tagInt(self.handle), tagInt(<i32>data), tagInt(size), operands.value);
  if (!reply || !spendFuel(<i32>untagInt(itemsOf(reply)[0]))) return 0;
  return retain(itemsOf(reply)[1]);
}

/** Return the size of a bytes-like object. */
@method
function byteCount(data: Value): i32 {
  using view = acquireBytes(data);
  return view ? view.length : -1;
}

@moduleSetup
function setUp(module: PyModule): Status {
  return addTypeToModule(module, hostObjectType) && addToModule(module, "PIECE_SIZE", tagInt(HOST_PIECE_SIZE));
}
