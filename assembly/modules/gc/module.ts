import { frameType } from "../../eval/frame";
import { spendFuel } from "../../eval/fuel";
import { chargeSteps, STEPS_PER_WALK } from "../../eval/limits";
import { collectCycles, startQueuedFinalizers } from "../../eval/run";
import { thread } from "../../eval/thread";
import { AddressList } from "../../heap/address-list";
import { Contents, heap } from "../../heap/blocks";
import { collector, scheduleCollection } from "../../heap/collector";
import { hasQueuedFinalizations, isFinalized } from "../../heap/finalizers";
import { isPointer, Layout, layoutOf, Own, release, retain, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { forEachObject, traverseObject, visitWith } from "../../heap/walk";
import {
  isNeverPrivate,
  isPresentable,
  isTransparent,
  keepPublic,
  markClassDict,
  markClassDicts,
  mayPassOn,
} from "./exposure";
import { succeeded } from "../../object/attributes";
import { call } from "../../object/calls";
import { wait } from "../../object/continuation";
import { toIndex, toInt32 } from "../../object/conversions";
import { Deferred, defineModule, Status } from "../../object/declarations";
import { clearError, errorOccurred, raise, reportUnraisable } from "../../object/errors";
import { hasTypeFlag, TypeFlag } from "../../object/type";
import { cast, MISSING, None, PyObject, tagInt, untagInt, valueOf, Vector } from "../../object/value";
import { dictSetOwned, newDict, PyDict } from "../../types/dict/dict";
import { ValueError } from "../../types/exceptions/hierarchy";
import { functionType, PyFunction } from "../../types/functions/callables";
import { listAppend, listAppendOwned, newList, PyList } from "../../types/list/list";
import { addToModule, PyModule } from "../../types/module";
import { PyStr } from "../../types/str/string";
import { PyTuple, tupleOf } from "../../types/tuple/tuple";

/** The collector of reference cycles. */
export const gcModule = defineModule("gc");

const DEBUG_SAVE_ALL = 32;
/** Each is compared with every reference in the heap. */
const MAX_SOUGHT = 100;

@unmanaged
class GcState {
  callbacks: Own<PyList>;
  garbage: Own<PyList>;
  /** The calls of `collect` for each generation, and the full collections that they took. */
  youngRequests: u32;
  middleRequests: u32;
  oldRequests: u32;
  roundsRequested: u32;
  /** Kept for the library. Collections are paced by the growth of the heap. */
  thresholds: Own<PyTuple>;
  debugFlags: i32;
  isCollecting: bool;
  /** What the searches below are looking for, and filling. */
  referents: PyList;
  holder: PyObject;
  sought: Vector;
  soughtCount: i32;
  hasMatch: bool;
}

const state = staticData<GcState>();
const containers = staticData<AddressList>();
const found = staticData<AddressList>();

/** Turn automatic collection on. */
@method
function enable(): void {
  collector.isEnabled = true;
  scheduleCollection();
}

/** Turn automatic collection off. */
@method
function disable(): void {
  collector.isEnabled = false;
  scheduleCollection();
}

/** Return whether automatic collection is on. */
@method
function isenabled(): bool {
  return collector.isEnabled;
}

function notifyCallbacks(phase: PyStr, generation: i32, collected: i32): void {
  for (let index = 0; index < state.callbacks.length; index++) {
    using callback = retain(state.callbacks.items[index]);
    using details = describeCollection("generation", generation, collected);
    if (!details || !succeeded(call(callback, phase.value, details.value))) {
      reportUnraisable("Exception ignored while calling GC callback", callback);
    }
  }
}

function describeCollection(key: PyStr, number: i64, collected: i64): PyDict | null {
  using details = newDict();
  if (!details || !dictSetOwned(details, key, tagInt(number))) return null;
  if (!dictSetOwned(details, "collected", tagInt(collected)) || !dictSetOwned(details, "uncollectable", tagInt(0)))
    return null;
  return details;
}

/** Collects everything that can be, running finalisers on the way. Gives how many objects were freed. */
function startFullCollection(): Deferred {
  let count = 0;
  // Garbage with finalisers is freed by the round after they have run, and may make more.
  for (let round = 0; round < 8; round++) {
    count += collectCycles(true);
    if (!hasQueuedFinalizations() || thread.isRunningFinalizers) break;
    const done = wait(startQueuedFinalizers());
    release(done);
  }
  return tagInt(count);
}

/** Run a collection, and return the number of unreachable objects that it found. */
@method
@keywords
function collect(generation: i32 = 2): Deferred {
  if (<u32>generation > 2) return raise(ValueError, "invalid generation");
  if (state.isCollecting) return tagInt(0);
  state.isCollecting = true;
  notifyCallbacks("start", generation, 0);
  const before: u32 = collector.fullCollections;
  const count = wait(startFullCollection());
  state.roundsRequested += collector.fullCollections - before;
  if (generation == 0) state.youngRequests++;
  else if (generation == 1) state.middleRequests++;
  else state.oldRequests++;
  notifyCallbacks("stop", generation, <i32>untagInt(count));
  state.isCollecting = false;
  chargeSteps(STEPS_PER_WALK);
  return count;
}

/** Return whether the collector looks at an object. */
@method
export function isTracked(obj: Value): bool {
  return hasTypeFlag(obj, TypeFlag.Container) && <usize>obj >= heap.start;
}

/** Return whether an object's finaliser has run. */
@method("is_finalized")
function wasFinalized(obj: Value): bool {
  return isPointer(obj) && isFinalized(<usize>obj);
}

function noteObject(object: usize): void {
  containers.push(object);
}

/** Gives those of the objects that a script may have. */
function takePublic(objects: AddressList): PyList | null {
  forEachObject(Contents.Container, noteObject);
  const list = keepPublic(objects, containers) ? newList(objects.length) : null;
  for (let index = 0; list && index < objects.length; index++) listAppend(list, <Value>objects.at(index));
  containers.reset();
  objects.reset();
  chargeSteps(STEPS_PER_WALK);
  return list;
}

/** Return the objects that the collector looks at. */
@method
@keywords
function getObjects(generation: Value = None): PyList | null {
  const number = generation == None ? 0 : toIndex(generation);
  if (errorOccurred()) return null;
  if (number < 0) return raise(ValueError, "generation parameter cannot be negative");
  if (number > 2)
    return raise(ValueError, "generation parameter must be less than the number of available generations (3)");
  return takePublic(containers);
}

function noteIfSought(value: Value): void {
  for (let index = 0; index < state.soughtCount; index++) if (state.sought[index] == value) state.hasMatch = true;
}

function noteIfReferrer(object: usize): void {
  state.hasMatch = false;
  traverseObject(object);
  if (state.hasMatch && layoutOf(object) != changetype<Layout>(frameType)) found.push(object);
}

/** Return the objects that refer to any of these. */
@method
function getReferrers(objs: Vector, count: i32): PyList | null {
  if (count > MAX_SOUGHT) return raise(ValueError, `get_referrers() takes at most ${MAX_SOUGHT} objects`);
  state.sought = objs;
  state.soughtCount = count;
  visitWith(noteIfSought);
  forEachObject(Contents.Container, noteIfReferrer);
  return takePublic(found);
}

function noteReferent(value: Value): void {
  if (!mayPassOn(state.holder, value)) return;
  if (!isPointer(value) || isPresentable(cast<PyObject>(value))) listAppend(state.referents, value);
}

/** Return the objects that these refer to. */
@method
function getReferents(objs: Vector, count: i32): PyList | null {
  using list = newList();
  if (!list) return null;
  for (let index = 0; index < count; index++) if (isPointer(objs[index])) markClassDict(<usize>objs[index]);
  state.referents = list;
  for (let index = 0; index < count && spendFuel(1); index++) {
    state.holder = cast<PyObject>(objs[index]);
    visitWith(noteReferent);
    if (isTracked(objs[index])) traverseObject(<usize>objs[index]);
  }
  if (errorOccurred()) return null;
  return list;
}

/** Return how near each generation is to a collection. */
@method
function getCount(): PyTuple | null {
  return tupleOf(tagInt(0), tagInt(collector.youngCollections), tagInt(0));
}

/** Return what `set_threshold` was last given. */
@method
function getThreshold(): Value {
  return state.thresholds.value;
}

/** Record the thresholds. Only a first one of 0, which turns automatic collection off, has an effect. */
@method
function setThreshold(threshold0: i32, threshold1: Value = MISSING, threshold2: Value = MISSING): Status {
  const old = state.thresholds;
  const second = threshold1 ? tagInt(toInt32(threshold1)) : old.items[1];
  const third = threshold2 && !errorOccurred() ? tagInt(toInt32(threshold2)) : old.items[2];
  const thresholds = errorOccurred() ? null : tupleOf(tagInt(threshold0), second, third);
  if (!thresholds) return false;
  release(state.thresholds);
  state.thresholds = thresholds;
  collector.isPaused = threshold0 == 0;
  scheduleCollection();
  return true;
}

/** Return the number of collections and of objects freed, for each generation. */
@method
function getStats(): PyList | null {
  using list = newList();
  for (let generation = 0; list && generation < 3; generation++) {
    const young = collector.youngCollections + state.youngRequests;
    const old = collector.fullCollections - state.roundsRequested + state.oldRequests;
    const count = generation == 0 ? young : generation == 2 ? old : state.middleRequests;
    const details = describeCollection("collections", count, generation == 2 ? collector.collected : 0);
    if (!listAppendOwned(list, valueOf(details))) return null;
  }
  return list;
}

/** Return what `set_debug` was last given. */
@method
function getDebug(): i32 {
  return state.debugFlags;
}

function saveGarbage(garbage: AddressList): void {
  markClassDicts();
  let mayHavePrivate = false;
  for (let index = 0; index < garbage.length; index++) {
    const object = changetype<PyObject>(garbage.at(index));
    const hasRetiredCode = object.type == functionType && changetype<PyFunction>(object).retiredCode != null;
    if (hasRetiredCode || !isTransparent(object)) mayHavePrivate = true;
  }
  for (let index = 0; index < garbage.length; index++) {
    const object = changetype<PyObject>(garbage.at(index));
    if (!isPresentable(object) || (mayHavePrivate && !isNeverPrivate(object))) continue;
    if (!listAppend(state.garbage, object.value)) clearError();
  }
}

/** Set the debugging flags. With DEBUG_SAVEALL, garbage goes to `garbage` and is not freed. Nothing is printed. */
@method
function setDebug(flags: i32): void {
  state.debugFlags = flags;
  collector.saveGarbage = flags & DEBUG_SAVE_ALL ? saveGarbage.index : 0;
}

/** Do nothing: an object that has survived a collection is already left out of the frequent ones. */
@method("freeze", "unfreeze")
function freeze(): void {}

/** Return the number of frozen objects, which is always 0. */
@method
function getFreezeCount(): i32 {
  return 0;
}

@moduleSetup
function setUp(module: PyModule): Status {
  if (!changetype<usize>(state.thresholds)) {
    using callbacks = newList();
    using thresholds = tupleOf(tagInt(2000), tagInt(10), tagInt(10));
    using garbage = newList();
    if (!callbacks || !thresholds || !garbage) return false;
    state.garbage = retain(garbage!);
    state.callbacks = retain(callbacks!);
    state.thresholds = retain(thresholds!);
  }
  return (
    addToModule(module, "callbacks", retain(state.callbacks.value)) &&
    addToModule(module, "garbage", retain(state.garbage.value)) &&
    addToModule(module, "DEBUG_STATS", tagInt(1)) &&
    addToModule(module, "DEBUG_COLLECTABLE", tagInt(2)) &&
    addToModule(module, "DEBUG_UNCOLLECTABLE", tagInt(4)) &&
    addToModule(module, "DEBUG_SAVEALL", tagInt(DEBUG_SAVE_ALL)) &&
    addToModule(module, "DEBUG_LEAK", tagInt(38))
  );
}
