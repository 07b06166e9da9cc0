// Proves the reference counts: every count must be explained by a field of an object or by a root.

import { trimSpareFrames } from "../eval/frame";
import { visitRoots } from "../generated/registry";
import { Contents, heap } from "../heap/blocks";
import { visitFinalizerQueue } from "../heap/finalizers";
import { isPointer, Value } from "../heap/references";
import { staticData } from "../heap/static-data";
import { forEachObject, traverseObject, visitWith } from "../heap/walk";
import { clearLookupCache } from "../object/lookup";
import { registry } from "../object/registry";
import { cast, PyObject } from "../object/value";
import { PyStr, strType } from "../types/str/string";

@unmanaged
class Audit {
  change: i32;
  faults: i32;
  listsAll: bool;
}

const audit = staticData<Audit>();

@external("krait", "reportObject")
declare function hostReportObject(address: usize, name: usize, nameLength: i32, isText: bool, unexplained: i32): void;

function adjust(value: Value): void {
  if (!isPointer(value) || <usize>value < heap.start) return;
  // A freed object has no type.
  if (!load<u32>(<usize>value, 4)) unreachable();
  cast<PyObject>(value).refcount += audit.change;
}

function traverse(object: usize): void {
  traverseObject(object);
}

function adjustAll(change: i32): void {
  audit.change = change;
  visitWith(adjust);
  forEachObject(Contents.Leaf, traverse);
  forEachObject(Contents.Container, traverse);
  for (let type = registry.firstType; type; type = type.nextStatic) traverse(changetype<usize>(type));
  visitRoots();
  visitFinalizerQueue();
}

function check(address: usize): void {
  const object = changetype<PyObject>(address);
  if (object.refcount) audit.faults++;
  if (!object.refcount && !audit.listsAll) return;
  let name = object.type.fullName;
  if (object.type == strType && changetype<PyStr>(object).isAscii) name = changetype<PyStr>(object);
  hostReportObject(address, name.data, name.length, object.type == strType, object.refcount);
}

/** Reports each object whose count is wrong, or every object, and returns how many were wrong. No frame may be running. */
export function auditReferences(listsAll: bool): i32 {
  clearLookupCache();
  trimSpareFrames();
  audit.faults = 0;
  audit.listsAll = listsAll;
  adjustAll(-1);
  forEachObject(Contents.Leaf, check);
  forEachObject(Contents.Container, check);
  adjustAll(1);
  return audit.faults;
}
