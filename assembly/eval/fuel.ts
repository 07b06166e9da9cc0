// One counter falls at every backward jump, at every entry to a frame, and inside long native loops. When it runs out,
// the host decides what happens next.

import { Interrupt, requestInterrupt } from "../heap/interrupts";
import { staticData } from "../heap/static-data";
import { startCallImported } from "../object/calls";
import { Deferred, Status } from "../object/declarations";
import { raiseWith } from "../object/errors";
import { tagInt } from "../object/value";
import { BaseException, KeyboardInterrupt } from "../types/exceptions/hierarchy";

/** What the host may answer in place of a number of steps. */
const enum Verdict {
  Pause = 0,
  Terminate = -1,
  Interrupt = -2,
}

/** How far a run goes on while a pause has to wait for a native frame to end. */
const STEPS_WHILE_PAUSE_WAITS = 1000;

@unmanaged
export class Fuel {
  remaining: i32;
  granted: i32;
  wantsPause: bool;
  /** Set while compiled code asks for more. The host clears it to make that code leave. */
  isInCompiledCode: bool;
  /** Compiled code was told to raise KeyboardInterrupt, and has left that to the interpreter. */
  isInterruptOwed: bool;
  /** The script has its own handler for Ctrl-C. */
  hasInterruptHandler: bool;
  /** Sticky, so that no `except` can swallow it. No handler or finaliser runs while it is set. */
  isTerminating: bool;
}

export const fuel = staticData<Fuel>();

/** Tells the host how many steps were taken since it was last asked. It answers with steps to take, or a Verdict. */
@external("krait", "refuel")
declare function hostRefuel(stepsTaken: i32): i32;

export function grantFuel(steps: i32): void {
  fuel.remaining = fuel.granted = steps;
}

/** Asks the host for more. It fails if the run is to be interrupted or terminated. */
export function refuel(): Status {
  if (fuel.isInterruptOwed) {
    fuel.isInterruptOwed = false;
    return raiseWith(KeyboardInterrupt, 0);
  }
  const answer = fuel.isTerminating ? Verdict.Terminate : hostRefuel(fuel.granted - fuel.remaining);
  if (answer == Verdict.Terminate) {
    fuel.isTerminating = true;
    grantFuel(-1);
    requestInterrupt(Interrupt.Fuel);
    return raiseWith(BaseException, 0);
  }
  grantFuel(answer > 0 ? answer : STEPS_WHILE_PAUSE_WAITS);
  if (answer == Verdict.Interrupt) {
    if (!fuel.hasInterruptHandler) return raiseWith(KeyboardInterrupt, 0);
    requestInterrupt(Interrupt.Signal);
  }
  fuel.wantsPause = answer == Verdict.Pause;
  if (fuel.wantsPause) requestInterrupt(Interrupt.Fuel);
  return true;
}

/** Runs the script's handler for Ctrl-C. */
export function startInterruptHandler(): Deferred {
  return startCallImported("_signal", "raise_signal", tagInt(2));
}

/** For the interpreter, whose next instruction is then a safe point. */
@inline
export function spendStep(): void {
  const remaining = fuel.remaining - 1;
  fuel.remaining = remaining;
  if (remaining < 0) requestInterrupt(Interrupt.Fuel);
}

/** For a native loop whose time a script can make long. A step is about as much work as a few instructions. */
@inline
export function spendFuel(steps: i32): Status {
  const remaining = fuel.remaining - steps;
  fuel.remaining = remaining;
  return remaining >= 0 || refuel();
}
