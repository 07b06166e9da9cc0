import { deadlineAfter, hasPassed, startPark } from "../../eval/parking";
import { NO_DEADLINE, ThreadQueue } from "../../eval/threads";
import { Own, Owned, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { wait } from "../../object/continuation";
import { Deferred, defineModule, defineType, Status } from "../../object/declarations";
import { errorOccurred, raise, raiseWith } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { Slot } from "../../object/slots";
import { objectType, PyType, TypeFlag } from "../../object/type";
import { Keywords, None, PyObject, Vector } from "../../object/value";
import { toNanoseconds } from "../../system/clocks";
import { newExceptionClass } from "../../types/exceptions/classes";
import { Exception, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { listAppend, newList, PyList } from "../../types/list/list";
import { addTypeToModule, PyModule } from "../../types/module";

/** A queue that is safe to use from any thread, and from finalisers. */
export const queueModule = defineModule("_queue");

//  0 refcount | 4 type | 8 items | 12 taken | 16 firstWaiter | 20 lastWaiter
@unmanaged
export class PySimpleQueue extends PyObject {
  /** The first `taken` of them are gone, and are None. */
  items: Own<PyList | null>;
  taken: i32;
  /** A ThreadQueue. */
  firstWaiter: usize;
  lastWaiter: usize;

  @inline
  get waiters(): ThreadQueue {
    return changetype<ThreadQueue>(changetype<usize>(this) + offsetof<PySimpleQueue>("firstWaiter"));
  }
}

/** A first-in, first-out queue with no bound. */
export const simpleQueueType = defineType<PySimpleQueue>(
  "_queue.SimpleQueue",
  TypeFlag.Base | TypeFlag.AllowsWeakReferences,
);

@unmanaged
class QueueErrors {
  empty: Own<PyType>;
}

const errors = staticData<QueueErrors>();

@slot(Slot.Construct, simpleQueueType)
@signature("")
function construct(type: PyType, _args: Vector, count: i32, keywords: Keywords): PySimpleQueue | null {
  if ((count || keywords) && type.slot(Slot.Initialize) == objectType.slot(Slot.Initialize)) {
    return raise(TypeError, `SimpleQueue() takes no ${count ? "positional" : "keyword"} arguments`);
  }
  return newInstance<PySimpleQueue>(type);
}

/** Return how many items it has. */
@method
function qsize(self: PySimpleQueue): i32 {
  const items = self.items;
  return items ? max(items.length - self.taken, 0) : 0;
}

/** Return whether it has no items. */
@method
function empty(self: PySimpleQueue): bool {
  return !qsize(self);
}

/** Add an item. It never waits, so `block` and `timeout` have no effect. */
@method
@keywords
function put(self: PySimpleQueue, item: Value, block: bool = true, timeout: Value = None): Status {
  return putNowait(self, item);
}

/** Add an item. */
@method
@keywords
function putNowait(self: PySimpleQueue, item: Value): Status {
  if (!self.items) self.items = newList();
  if (!self.items || !listAppend(self.items!, item)) return false;
  self.waiters.wakeOne();
  return true;
}

/** Remove and return the oldest item, or raise Empty. */
@method
function getNowait(self: PySimpleQueue): Owned {
  if (empty(self)) return raiseWith(errors.empty, 0);
  const items = self.items!;
  const item = items.items[self.taken];
  items.items[self.taken] = None;
  self.taken++;
  if (self.taken * 2 >= items.length) {
    items.length -= self.taken;
    memory.copy(items.items.address, items.items.skip(self.taken).address, items.length << 3);
    self.taken = 0;
  }
  return item;
}

/** Remove and return the oldest item, waiting for one for up to `timeout` seconds. Raise Empty if none comes. */
@method("get")
@keywords
function take(self: PySimpleQueue, block: bool = true, timeout: Value = None): Deferred {
  const isTimed: bool = block && timeout != None;
  const duration: i64 = isTimed ? toNanoseconds(timeout) : 0;
  if (errorOccurred()) return 0;
  if (duration < 0) return raise(ValueError, "'timeout' must be a non-negative number");
  const deadline: i64 = isTimed ? deadlineAfter(duration) : NO_DEADLINE;
  while (block && empty(self) && !hasPassed(deadline)) {
    const woken = wait(startPark(self.waiters, deadline));
    if (woken) continue;
    // The wake that this thread can no longer use goes to the next.
    self.waiters.wakeOne();
    return 0;
  }
  return getNowait(self);
}

@moduleSetup
function setUp(module: PyModule): Status {
  if (!errors.empty) errors.empty = changetype<PyType>(newExceptionClass("_queue", "Empty", Exception));
  return !errorOccurred() && addTypeToModule(module, errors.empty) && addTypeToModule(module, simpleQueueType);
}
