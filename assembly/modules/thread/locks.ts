// Locks. A release wakes one waiter, which has to try again: the lock is not handed over.

import { deadlineAfter, hasPassed, startPark } from "../../eval/parking";
import { MAIN_IDENTITY, NO_DEADLINE, ThreadQueue, threads } from "../../eval/threads";
import { Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { threadModule } from "./module";
import { wait } from "../../object/continuation";
import { Deferred, defineType, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { Slot } from "../../object/slots";
import { PyType, TypeFlag } from "../../object/type";
import { False, isSmallInt, Keywords, None, PyObject, True, untagInt, Vector } from "../../object/value";
import { Nanoseconds } from "../../system/clocks";
import { RuntimeError, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { newInt } from "../../types/int/int";
import { newBuilder } from "../../types/str/builder";
import { PyStr } from "../../types/str/string";
import { pairOf, PyTuple } from "../../types/tuple/tuple";

const NO_TIMEOUT: i64 = -1_000_000_000;

//  0 refcount | 4 type | 8 count | 16 owner | 24 firstWaiter | 28 lastWaiter | 32 older | 36 newer | 40 takenIn
@unmanaged
export class PyLock extends PyObject {
  /** How many times it has been acquired and not released. */
  count: i64;
  owner: i64;
  /** A ThreadQueue. */
  firstWaiter: usize;
  lastWaiter: usize;
  /** Its neighbours among all locks. They are not owned. */
  older: PyLock | null;
  newer: PyLock | null;
  /** The `runSerial` of the call that took it. */
  takenIn: u32;

  @inline
  get waiters(): ThreadQueue {
    return changetype<ThreadQueue>(changetype<usize>(this) + offsetof<PyLock>("firstWaiter"));
  }

  clearContents(): void {
    const older = this.older;
    const newer = this.newer;
    if (older) older.newer = newer;
    if (newer) newer.older = older;
    else if (locks.newest == this) locks.newest = older;
    this.older = this.newer = null;
  }
}

@unmanaged
class Locks {
  newest: PyLock | null;
}

const locks = staticData<Locks>();

/** A lock that any thread may release. */
export const lockType = defineType<PyLock>("_thread.lock", TypeFlag.AllowsWeakReferences);
/** A lock that the thread which holds it may acquire again. */
export const reentrantLockType = defineType<PyLock>("_thread.RLock", TypeFlag.Base | TypeFlag.AllowsWeakReferences);

function newLock(type: PyType): PyLock | null {
  const lock = newInstance<PyLock>(type);
  if (!lock) return null;
  const older = locks.newest;
  if (older) older.newer = lock;
  lock.older = older;
  locks.newest = lock;
  return lock;
}

/** Frees the locks that were held by threads that have been ended, and by the main one too if its call was. */
export function freeAbandonedLocks(includesCall: bool): void {
  for (let lock = locks.newest; lock; lock = lock.older) {
    if (lock.owner != MAIN_IDENTITY || (includesCall && lock.takenIn == threads.runSerial)) resetLock(lock);
  }
}

/** Return a new lock. */
@method(threadModule, "allocate_lock", "allocate")
function allocateLock(): PyLock | null {
  return newLock(lockType);
}

@slot(Slot.Construct, lockType)
function constructLock(type: PyType): PyLock | null {
  return allocateLock();
}

@slot(Slot.Construct, reentrantLockType)
@signature("")
function constructReentrantLock(type: PyType, args: Vector, count: i32, keywords: Keywords): PyLock | null {
  return newLock(type);
}

@inline
function tryLock(self: PyLock): bool {
  const identity = threads.current.identity;
  if (!self.count) {
    self.owner = identity;
    self.takenIn = threads.runSerial;
  } else if (self.type == lockType || self.owner != identity) return false;
  self.count++;
  return true;
}

function startAwaitLock(self: PyLock, deadline: i64): Deferred {
  let outcome: Value = None;
  while (outcome == None) {
    outcome = wait(startPark(self.waiters, deadline));
    if (outcome) outcome = tryLock(self) ? True : hasPassed(deadline) ? False : None;
    threads.current.wasOvertaken = outcome == None;
  }
  if (!self.count) self.waiters.wakeOne();
  return outcome;
}

/** Take the lock, waiting for up to `timeout` seconds, and return whether that succeeded. */
@method("acquire", "__enter__", lockType, reentrantLockType)
@method("acquire_lock", lockType)
@keywords
function acquire(self: PyLock, blocking: bool = true, timeout: Nanoseconds = NO_TIMEOUT): Deferred {
  if (timeout != NO_TIMEOUT) {
    if (!blocking) return raise(ValueError, "can't specify a timeout for a non-blocking call");
    if (timeout < 0) return raise(ValueError, "timeout value must be a non-negative number");
  }
  if (tryLock(self)) return True;
  if (!blocking || !timeout) return False;
  return startAwaitLock(self, timeout == NO_TIMEOUT ? NO_DEADLINE : deadlineAfter(timeout));
}

/** Return whether the running thread holds the lock. */
@method("_is_owned", reentrantLockType)
function isOwned(self: PyLock): bool {
  return self.count != 0 && self.owner == threads.current.identity;
}

/** Give the lock up. */
@method("release", lockType, reentrantLockType)
@method("release_lock", lockType)
function releaseLock(self: PyLock): Status {
  if (self.type == lockType ? !self.count : !isOwned(self)) {
    return raise(RuntimeError, self.type == lockType ? "release unlocked lock" : "cannot release un-acquired lock");
  }
  self.count--;
  if (!self.count) resetLock(self);
  return true;
}

/** Give the lock up. */
@method("__exit__", lockType, reentrantLockType)
@signature("*exc_info")
function exitLock(self: PyLock, args: Vector, count: i32): Status {
  return releaseLock(self);
}

/** Return whether the lock is held. */
@method("locked", lockType, reentrantLockType)
@method("locked_lock", lockType)
function locked(self: PyLock): bool {
  return self.count != 0;
}

/** Make the lock free, whoever holds it. */
@method("_at_fork_reinit", lockType, reentrantLockType)
function resetLock(self: PyLock): void {
  self.count = self.owner = 0;
  if (self.firstWaiter) self.waiters.wakeOne();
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
function acquireAndRestore(self: PyLock, state: PyTuple): Deferred {
  if (state.length != 2 || !isSmallInt(state.items[0]) || !isSmallInt(state.items[1])) {
    return raise(TypeError, "_acquire_restore() argument must be a pair of ints");
  }
  const isTaken = wait(acquire(self));
  if (!isTaken) return 0;
  self.count = untagInt(state.items[0]);
  self.owner = untagInt(state.items[1]);
  return None;
}

@slot(Slot.Repr, lockType, reentrantLockType)
function describeLock(self: PyLock): PyStr | null {
  const text = newBuilder().addOwned(`<${self.count ? "locked" : "unlocked"} ${self.type.fullName} object `);
  if (self.type != lockType) text.addOwned(`owner=${self.owner} count=${self.count} `);
  return text.add("at ").addAddress(self.value).add(">").finish();
}
