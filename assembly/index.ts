// What the host can call. A run begins with `boot` or `callFunction`, goes on with `resume`, and ends with `finish`.

import { auditReferences } from "./boot/audit";
import { startBoot } from "./boot/boot";
import { concludeRun, startRequest } from "./boot/calls";
import { prepareForRekeying, rekeyStrings } from "./boot/rekey";
import { rootFrame } from "./eval/frame";
import { fuel, grantFuel } from "./eval/fuel";
import { beginTermination, noteHeapExcess, setDepthCeiling, withdrawHeapExcess } from "./eval/limits";
import { resumeFromHost, runFromHost, RunOutcome } from "./eval/run";
import { fillStack } from "./eval/stack";
import { thread } from "./eval/thread";
import { tryAllocate } from "./heap/allocator";
import { Contents, heap, initializeHeap } from "./heap/blocks";
import { limitHeap } from "./heap/collector";
import { describeLayout } from "./jit/layout";
import { begin } from "./object/continuation";

export function boot(): RunOutcome {
  return runFromHost(begin(startBoot()));
}

export function prepareImage(): void {
  prepareForRekeying();
}

export function rekey(first: u64, second: u64): void {
  rekeyStrings(first, second);
}

export function allocate(size: u32): usize {
  const address = tryAllocate(size, Contents.Bytes);
  if (!address) noteHeapExcess();
  return address;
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

/** For a host function that has found a limit passed. With no frame running, the next refuelling is soon enough. */
export function terminate(): void {
  if (thread.frame != rootFrame) beginTermination();
}

export function callFunction(request: usize, size: i32): RunOutcome {
  grantFuel(0);
  return runFromHost(begin(startRequest(request, size)));
}

export function resume(): RunOutcome {
  // What was lent to reach the pause goes back, so that the host decides on the next slice.
  fuel.granted -= fuel.remaining;
  fuel.remaining = 0;
  return resumeFromHost();
}

export function finish(): bool {
  return concludeRun();
}

export function auditHeap(listsAll: bool): i32 {
  return auditReferences(listsAll);
}

export function useStack(levels: i32): void {
  fillStack(levels);
}

/** For the build, in place of `boot`. Gives text that ends with a 0. */
export function layout(): usize {
  initializeHeap();
  return describeLayout()!.data;
}
