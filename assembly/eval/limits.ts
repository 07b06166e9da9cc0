// The core's side of the host's limits: memory, depth, and charges for work. fuel.ts asks the host about time.

import { fuel, grantFuel, spendFuel } from "./fuel";
import { interpreter } from "./thread";
import { heap } from "../heap/blocks";
import { Interrupt, requestInterrupt } from "../heap/interrupts";
import { staticData } from "../heap/static-data";
import { Status } from "../object/declarations";

@unmanaged
class Limits {
  /** What the script gave `sys.setrecursionlimit`, or 0. */
  wantedDepth: i32;
  /** The host's limit, or 0. */
  depthCeiling: i32;
  /** A run was ended for want of room in the heap, and the host has not asked yet. */
  hasHeapExcess: bool;
}

const DEFAULT_DEPTH = 1000;
/** The real work of going through the heap depends on the JIT, so a script's call for it has a fixed price. */
export const STEPS_PER_WALK = 50_000;
/** A pass over fewer is free, so compiled code need not count it. */
export const MANY_ITEMS = 256;
const MUCH_WORK = 1024;
const MAX_DEBT: i64 = 0x40000000;
const limits = staticData<Limits>();

/** Ends the run, as the host's Verdict.Terminate does. The caller must still fail with an exception. */
export function beginTermination(): void {
  fuel.isTerminating = true;
  grantFuel(-1);
  requestInterrupt(Interrupt.Fuel);
}

/**
 * Counts work that is not stopped midway. The run notices at its next step, or after much work at its next statement.
 * The count must not depend on addresses, or on whether the JIT is on.
 */
export function chargeSteps(steps: i32): void {
  fuel.remaining = <i32>max<i64>(<i64>fuel.remaining - steps, -MAX_DEBT);
  if (steps >= MUCH_WORK && fuel.remaining < 0) requestInterrupt(Interrupt.Fuel);
}

/** For one pass over some characters or bytes. */
@inline
export function chargeForScan(length: i32): void {
  if (length >= 256) chargeSteps(length >> 6);
}

/** For one quick pass over objects or table entries. */
@inline
export function chargeForItems(count: i32): void {
  if (count >= MANY_ITEMS) chargeSteps(count >> 3);
}

/** For each round of a loop whose rounds are too short to spend a step each. */
@inline
export function spendInRounds(index: i32): Status {
  return (index & 0x3ff) != 0x3ff || spendFuel(512);
}

/** After an allocation has failed: whether the host's limit was the reason. */
export function noteHeapExcess(): bool {
  if (!heap.wasRefused) return false;
  heap.wasRefused = false;
  limits.hasHeapExcess = true;
  return true;
}

export function withdrawHeapExcess(): bool {
  const hadExcess = limits.hasHeapExcess;
  limits.hasHeapExcess = false;
  return hadExcess;
}

function applyDepthLimits(): void {
  const wanted = limits.wantedDepth;
  const ceiling = limits.depthCeiling;
  if (wanted && ceiling) interpreter.recursionLimit = min(wanted, ceiling);
  else interpreter.recursionLimit = wanted | ceiling ? wanted | ceiling : DEFAULT_DEPTH;
}

export function setWantedDepth(depth: i32): void {
  limits.wantedDepth = depth;
  applyDepthLimits();
}

export function setDepthCeiling(depth: i32): void {
  limits.depthCeiling = depth;
  applyDepthLimits();
}
