// Locks. There is one thread so far, so a wait for a lock that is held can only time out.

import { defineModule, defineType, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { Slot } from "../../object/slots";
import { PyType, TypeFlag } from "../../object/type";
import { isSmallInt, Keywords, PyObject, untagInt, Vector } from "../../object/value";
import { Nanoseconds, sleepFor } from "../../system/clocks";
import { RuntimeError, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { newInt } from "../../types/int/int";
import { addToModule, addTypeToModule, PyModule } from "../../types/module";
import { newBuilder } from "../../types/str/builder";
import { PyStr } from "../../types/str/string";
import { pairOf, PyTuple } from "../../types/tuple/tuple";

/** Locks, and the identity of the running thread. host/python/_thread.py has the rest. */
export const threadModule = defineModule("_thread");

const MAIN_THREAD = 1;
const NO_TIMEOUT: i64 = -1_000_000_000;

//  0 refcount | 4 type | 8 count | 16 owner
@unmanaged
export class PyLock extends PyObject {
  /** How many times it has been acquired and not released. */
  count: i64;
  owner: i64;
}

/** A lock that any thread may release. */
export const lockType = defineType<PyLock>("_thread.lock", TypeFlag.AllowsWeakReferences);
/** A lock that the thread which holds it may acquire again. */
export const reentrantLockType = defineType<PyLock>("_thread.RLock", TypeFlag.Base | TypeFlag.AllowsWeakReferences);

/** Return a number that identifies the running thread. */
@method(threadModule, "get_ident", "get_native_id", "_get_main_thread_ident")
function currentThread(): i64 {
  return MAIN_THREAD;
}

/** Return a new lock. */
@method(threadModule, "allocate_lock", "allocate")
function allocateLock(): PyLock | null {
  return newInstance<PyLock>(lockType);
}

@slot(Slot.Construct, lockType)
function constructLock(type: PyType): PyLock | null {
  return allocateLock();
}

@slot(Slot.Construct, reentrantLockType)
@signature("")
function constructReentrantLock(type: PyType, args: Vector, count: i32, keywords: Keywords): PyLock | null {
  return newInstance<PyLock>(type);
}

/** Take the lock, waiting for up to `timeout` seconds, and return whether that succeeded. */
@method("acquire", "acquire_lock", "__enter__", lockType, reentrantLockType)
@keywords
function acquire(self: PyLock, blocking: bool = true, timeout: Nanoseconds = NO_TIMEOUT): bool {
  if (timeout != NO_TIMEOUT) {
    if (!blocking) return raise(ValueError, "can't specify a timeout for a non-blocking call");
    if (timeout < 0) return raise(ValueError, "timeout value must be a non-negative number");
  }
  if (!self.count || (self.type != lockType && self.owner == currentThread())) {
    self.count++;
    self.owner = currentThread();
    return true;
  }
  if (blocking && timeout == NO_TIMEOUT) {
    return raise(RuntimeError, "deadlock: the lock is held, and there is no other thread to release it");
  }
  if (blocking) sleepFor(timeout);
  return false;
}

/** Return whether the running thread holds the lock. */
@method("_is_owned", reentrantLockType)
function isOwned(self: PyLock): bool {
  return self.count != 0 && self.owner == currentThread();
}

/** Give the lock up. */
@method("release", "release_lock", lockType, reentrantLockType)
function releaseLock(self: PyLock): Status {
  if (self.type == lockType ? !self.count : !isOwned(self)) {
    return raise(RuntimeError, self.type == lockType ? "release unlocked lock" : "cannot release un-acquired lock");
  }
  self.count--;
  if (!self.count) self.owner = 0;
  return true;
}

/** Give the lock up. */
@method("__exit__", lockType, reentrantLockType)
@signature("*exc_info")
function exitLock(self: PyLock, args: Vector, count: i32): Status {
  return releaseLock(self);
}

/** Return whether the lock is held. */
@method("locked", "locked_lock", lockType, reentrantLockType)
function locked(self: PyLock): bool {
  return self.count != 0;
}

/** Make the lock free, whoever holds it. */
@method("_at_fork_reinit", lockType, reentrantLockType)
function resetLock(self: PyLock): void {
  self.count = self.owner = 0;
}

/** Return how many times the running thread holds the lock. */
@method("_recursion_count", reentrantLockType)
function recursionCount(self: PyLock): i64 {
  return isOwned(self) ? self.count : 0;
}

/** Give the lock up entirely, and return what `_acquire_restore` takes. */
@method("_release_save", reentrantLockType)
function releaseAndSave(self: PyLock): PyTuple | null {
  if (!self.count) return raise(RuntimeError, "cannot release un-acquired lock");
  const state = pairOf(newInt(self.count), newInt(self.owner));
  resetLock(self);
  return state;
}

/** Take the lock again as it was held before `_release_save`. */
@method("_acquire_restore", reentrantLockType)
function acquireAndRestore(self: PyLock, state: PyTuple): Status {
  if (state.length != 2 || !isSmallInt(state.items[0]) || !isSmallInt(state.items[1])) {
    return raise(TypeError, "_acquire_restore() argument must be a pair of ints");
  }
  if (!acquire(self)) return false;
  self.count = untagInt(state.items[0]);
  self.owner = untagInt(state.items[1]);
  return true;
}

@slot(Slot.Repr, lockType, reentrantLockType)
function describeLock(self: PyLock): PyStr | null {
  const text = newBuilder().addOwned(`<${self.count ? "locked" : "unlocked"} ${self.type.fullName} object `);
  if (self.type != lockType) text.addOwned(`owner=${self.owner} count=${self.count} `);
  return text.add("at ").addAddress(self.value).add(">").finish();
}

@moduleSetup
function setUp(module: PyModule): Status {
  return (
    addTypeToModule(module, lockType) &&
    addTypeToModule(module, reentrantLockType) &&
    addToModule(module, "LockType", lockType.value)
  );
}
