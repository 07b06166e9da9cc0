// What the host can call. A run begins with `boot` or `callFunction`, goes on with `resume`, and ends with `finish`.

import { auditReferences } from "./boot/audit";
import { startBoot } from "./boot/boot";
import { concludeRun, startRequest } from "./boot/calls";
import { endOfUnusedRange, nextUnusedRange, wipeFreeBlocks } from "./boot/copying";
import { describeLayout } from "./boot/layout";
import { prepareForRekeying, rekeyStrings } from "./boot/rekey";
import { rootFrame } from "./eval/frame";
import { grantFuel, refuel, shortenGrant } from "./eval/fuel";
import { beginTermination, chargeSteps, noteHeapExcess, setDepthCeiling, withdrawHeapExcess } from "./eval/limits";
import { failWaitOfRun } from "./eval/parking";
import {
  beginRun,
  endEveryThread,
  endRun,
  resumeFromHost,
  runFromHost,
  RunOutcome,
  timeUntilDeadline,
} from "./eval/scheduler";
import { fillStack } from "./eval/stack";
import { thread } from "./eval/thread";
import { threads } from "./eval/threads";
import { faults, tryAllocate } from "./heap/allocator";
import { BLOCK_HEADER_SIZE, Contents, heap, initializeHeap } from "./heap/blocks";
import { limitHeap } from "./heap/collector";
import { setWiping } from "./heap/pages";
import { takeUnreservedBlock } from "./heap/reserve";
import { compiled, dropDependents } from "./jit/units";
import { noteQuickCallGoesOn, startEmbeddedCall, startQuickCall } from "./modules/embedding/calls";
import { mailbox } from "./modules/embedding/mailbox";
import { dropHandle } from "./modules/embedding/references";
import { forgetJsonKeys } from "./modules/json/scanner";
import { freeAbandonedLocks } from "./modules/thread/locks";
import { startRecovery } from "./modules/thread/waiting";
import { begin } from "./object/continuation";
import { clearLookupCache } from "./object/lookup";
import { True } from "./object/value";
import { forgetTickets, wakeTicket } from "./system/tickets";
import { CallMode, Mail } from "./system/wire";

export function boot(): RunOutcome {
  return runFromHost(begin(startBoot()));
}

export function prepareImage(): void {
  prepareForRekeying();
  wipeFreeBlocks();
}

/** Between these two, what is freed cannot turn up again in the unused part of another allocation. */
export function beginWiping(): void {
  setWiping(true);
}

export function endWiping(): void {
  clearLookupCache();
  forgetJsonKeys();
  memory.fill(compiled.stack, 0, compiled.end - compiled.stack);
  setWiping(false);
  wipeFreeBlocks();
}

export function rekey(first: u64, second: u64): void {
  rekeyStrings(first, second);
}

export function allocate(size: u32): usize {
  const address = tryAllocate(size, Contents.Bytes);
  if (!address) noteHeapExcess();
  return address;
}

/** For tools/stress/: takes memory out of use without touching it. Gives where it ends, or 0. */
export function setAside(size: u32): usize {
  const block = takeUnreservedBlock(size, 16, Contents.Bytes);
  return block ? changetype<usize>(block.following) : 0;
}

export function heapUsed(): u32 {
  return heap.used;
}

export function setHeapLimit(bytes: u32): void {
  limitHeap(bytes);
}

export function takeHeapExcess(): bool {
  return withdrawHeapExcess();
}

/** 0 leaves the depth to the script. */
export function setRecursionCeiling(depth: i32): void {
  setDepthCeiling(depth);
}

/** For a host builtin in the midst of long work. It fails, with an exception set, if that is to stop. */
export function spend(steps: i32): bool {
  chargeSteps(steps);
  return refuel();
}

/** For a host function that has found a limit passed. With no frame running, the next refuelling is soon enough. */
export function terminate(): void {
  if (thread.frame != rootFrame) beginTermination();
}

export function callFunction(request: usize, size: i32): RunOutcome {
  beginRun();
  return runFromHost(begin(startRequest(request, size)));
}

/** Starts one of the library's calls, which the host's waiting message of `size` bytes describes. */
export function callEmbedded(size: i32, serial: i32, mode: CallMode): RunOutcome {
  beginRun();
  return runFromHost(begin(startEmbeddedCall(size, serial, mode)));
}

/** Like `callEmbedded`, from the mailbox and with some steps granted. After Mail.Answered there is nothing to finish. */
export function callQuickly(count: i32, serial: i32, steps: i32): i32 {
  beginRun();
  grantFuel(steps);
  const started = begin(startQuickCall(count, serial));
  if (started != True) {
    noteQuickCallGoesOn();
    return runFromHost(started);
  }
  endRun();
  return Mail.Answered;
}

export function mailboxAddress(): usize {
  return mailbox;
}

export function releaseHandle(handle: f64): void {
  dropHandle(<i64>handle);
}

/** Has the scheduler asked at the next step, for a host that has taken time of its own. */
export function expireFuel(): void {
  shortenGrant(0);
}

export function claimedBytes(): usize {
  return heap.end + BLOCK_HEADER_SIZE;
}

export function findFreeRange(after: usize): usize {
  return nextUnusedRange(after);
}

export function endOfFreeRange(start: usize): usize {
  return endOfUnusedRange(start);
}

export function dropCompiledCode(): void {
  dropDependents(0);
}

export function resume(): RunOutcome {
  // What was lent to reach the pause goes back, so that the host decides on the next slice.
  shortenGrant(0);
  return resumeFromHost();
}

/** While the run is idle. Infinity if no thread has a deadline. */
export function idleMilliseconds(): f64 {
  return threads.soonest ? <f64>timeUntilDeadline() / 1e6 : Infinity;
}

export function awaitsHost(): bool {
  return threads.awaitingHost != 0;
}

/** How many threads there are besides the main one. */
export function threadCount(): i32 {
  return threads.count;
}

export function wake(ticket: u32): void {
  wakeTicket(ticket);
}

/** For a run that is idle, and that nothing can wake: its wait raises an error. */
export function breakDeadlock(): void {
  failWaitOfRun();
}

/** Unwinds every thread. If that could be done at once, it gives true, and a run of `recover` has to follow. */
export function abandon(): bool {
  return endEveryThread();
}

export function recover(): RunOutcome {
  freeAbandonedLocks(true);
  forgetTickets();
  beginRun();
  return runFromHost(begin(startRecovery()));
}

export function finish(): bool {
  return concludeRun();
}

export function auditHeap(listsAll: bool): i32 {
  return auditReferences(listsAll);
}

/** Only the debug build obeys. Gives how many allocations there have been under a limit since it was last called. */
export function injectFaults(firstFailure: u32, lastFailure: u32, collectsAlways: bool): u32 {
  const count = faults.allocations;
  faults.allocations = 0;
  faults.firstFailure = firstFailure;
  faults.lastFailure = lastFailure;
  faults.collectsAlways = collectsAlways;
  return count;
}

export function useStack(levels: i32): void {
  fillStack(levels);
}

/** For the build, in place of `boot`. Gives text that ends with a 0. */
export function layout(): usize {
  initializeHeap();
  return describeLayout()!.data;
}
