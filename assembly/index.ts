// What the host can call. A run begins with `boot` or `callFunction`, goes on with `resume`, and ends with `finish`.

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
  return tryAllocate(size, Contents.Bytes);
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
