// One counter falls at every backward jump, at every entry to a frame, and inside long native loops. When it runs out,
// the host decides what happens next, and the running thread's turn may be over.

import { startPauseIfAsked } from "./parking";
import {
  doomThreads,
  hasSignalToHandle,
  readyThreads,
  sendSignal,
  SIGNAL_INTERRUPT,
  threads,
  wakeDueThreads,
} from "./threads";
import { Interrupt, interrupts, requestInterrupt, takeInterrupt, TRACE_BIT } from "../heap/interrupts";
import { staticData } from "../heap/static-data";
import { startCallImported } from "../object/calls";
import { Deferred, Status } from "../object/declarations";
import { raiseWith } from "../object/errors";
import { None, tagInt } from "../object/value";
import { BaseException, KeyboardInterrupt } from "../types/exceptions/hierarchy";

/** What the host may answer in place of a number of steps. */
const enum Verdict {
  Pause = 0,
  Terminate = -1,
  Interrupt = -2,
  /** A grant of 0: ask again at the very next step. */
  Step = -3,
}

/** How far a run goes on while a pause has to wait for a native frame to end. */
const STEPS_WHILE_PAUSE_WAITS = 1000;

@unmanaged
export class Fuel {
  remaining: i32;
  granted: i32;
  /** What is left of the running thread's turn, as of the last grant. */
  stepsInTurn: i32;
  /** The loop is to leave when it can, for one of the next two reasons. */
  wantsPause: bool;
  hostWantsPause: bool;
  wantsSwitch: bool;
  /** Set while compiled code asks for more. The host clears it to make that code leave. */
  isInCompiledCode: bool;
  /** Set while the interpreter asks for more between two instructions, and not a native in the midst of its work. */
  isBetweenInstructions: bool;
  /** Compiled code has had the host's answer, and left it to the interpreter to act on. */
  isAnswerOwed: bool;
  owedAnswer: i32;
  /** The steps that the host had been told of when it gave that answer. */
  stepsReported: i32;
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

/** Has the fuel run out within this many steps. Those already taken still count. */
export function shortenGrant(steps: i32): void {
  const excess = max(fuel.remaining - steps, 0);
  fuel.granted -= excess;
  fuel.remaining -= excess;
}

/** Turns are counted in steps, so that the host's slices have no effect on where threads switch. */
export function beginTurn(): void {
  fuel.stepsInTurn = threads.stepsPerTurn + (fuel.granted - fuel.remaining);
  if (threads.count) shortenGrant(threads.stepsPerTurn);
}

export function requestSwitch(): void {
  fuel.wantsSwitch = fuel.wantsPause = true;
  requestInterrupt(Interrupt.Fuel);
}

/** Charges the running thread's turn, and gives how many steps may pass before that has to be done again. */
function chargeTurn(stepsTaken: i32): i32 {
  if (!threads.count) return i32.MAX_VALUE;
  fuel.stepsInTurn -= stepsTaken;
  if (fuel.stepsInTurn >= 0) return fuel.stepsInTurn;
  wakeDueThreads();
  if (readyThreads.first) requestSwitch();
  fuel.stepsInTurn = threads.stepsPerTurn;
  return fuel.stepsInTurn;
}

/** Asks the host for more. It fails if the run is to be interrupted or terminated. */
@cold
export function refuel(): Status {
  const stepsTaken = fuel.granted - fuel.remaining;
  let unreported = fuel.isAnswerOwed ? stepsTaken - fuel.stepsReported : stepsTaken;
  let answer = fuel.isTerminating ? Verdict.Terminate : fuel.owedAnswer;
  // A grant is out of date if steps were taken on the way out of compiled code. A verdict is given only once.
  if (!fuel.isTerminating && (!fuel.isAnswerOwed || (unreported > 0 && (answer > 0 || answer == Verdict.Step)))) {
    answer = hostRefuel(unreported);
    unreported = 0;
  }
  fuel.isAnswerOwed = false;
  if (answer == Verdict.Terminate) {
    fuel.isTerminating = true;
    grantFuel(-1);
    requestInterrupt(Interrupt.Fuel);
    return raiseWith(BaseException, 0);
  }
  const steps = answer > 0 ? answer : answer == Verdict.Step ? 0 : STEPS_WHILE_PAUSE_WAITS;
  grantFuel(min(steps, chargeTurn(stepsTaken - unreported)));
  fuel.granted += unreported;
  fuel.hostWantsPause = answer == Verdict.Pause;
  fuel.wantsPause = fuel.hostWantsPause || fuel.wantsSwitch;
  if (fuel.wantsPause) requestInterrupt(Interrupt.Fuel);
  if (answer != Verdict.Interrupt) return true;
  // A native loop has no safe point at which to wait for the signal.
  if (!fuel.hasInterruptHandler && threads.current == threads.run) return raiseWith(KeyboardInterrupt, 0);
  sendSignal(SIGNAL_INTERRUPT);
  return true;
}

/** For compiled code whose fuel has run out. It fails if there is more to do than to go on, which it leaves undone. */
export function refuelInPlace(): bool {
  const stepsTaken = fuel.granted - fuel.remaining;
  const isBusy = (interrupts.waiting & ~Interrupt.Fuel) != 0 || (interrupts.mask & TRACE_BIT) != 0 || fuel.wantsPause;
  if (isBusy || fuel.isTerminating || fuel.isAnswerOwed || (threads.count && fuel.stepsInTurn < stepsTaken))
    return false;
  fuel.isInCompiledCode = true;
  fuel.stepsReported = stepsTaken;
  fuel.owedAnswer = hostRefuel(stepsTaken);
  fuel.isAnswerOwed = fuel.owedAnswer <= 0 || !fuel.isInCompiledCode;
  fuel.isInCompiledCode = false;
  if (fuel.isAnswerOwed) return false;
  grantFuel(min(fuel.owedAnswer, chargeTurn(stepsTaken)));
  takeInterrupt(Interrupt.Fuel);
  return true;
}

/** Asks for a Verdict while no thread is running. Any other answer means that nothing has happened. */
@external("krait", "poll")
declare function hostPoll(): i32;

export function pollHost(): void {
  const answer = hostPoll();
  if (answer == Verdict.Terminate) doomThreads(null);
  else if (answer == Verdict.Interrupt) sendSignal(SIGNAL_INTERRUPT);
}

/** Handles one of the signals that have arrived, if this is the main thread. Gives None. */
export function startInterruptHandler(): Deferred {
  if (!hasSignalToHandle()) return None;
  const signal = <i32>ctz(threads.signals) + 1;
  threads.signals &= threads.signals - 1;
  if (threads.signals) requestInterrupt(Interrupt.Signal);
  if (signal == SIGNAL_INTERRUPT && !fuel.hasInterruptHandler) return raiseWith(KeyboardInterrupt, 0);
  return startCallImported("_signal", "_handle", tagInt(signal));
}

/** For the interpreter, whose next instruction is then a safe point. */
@inline
export function spendStep(): void {
  const remaining = fuel.remaining - 1;
  fuel.remaining = remaining;
  if (remaining < 0) requestInterrupt(Interrupt.Fuel);
}

/** Spends a step, unless that needs the host. `startSpendStep` then has to. */
@inline
export function takeStepFromGrant(): bool {
  const remaining = fuel.remaining;
  if (remaining > 0) fuel.remaining = remaining - 1;
  return remaining > 0;
}

function startLastStep(): Deferred {
  return spendFuel(1) ? startPauseIfAsked() : 0;
}

/** `spendFuel(1)` for a native that can wait, and so let the host have its pause. Gives None. */
@inline
export function startSpendStep(): Deferred {
  return takeStepFromGrant() ? None : startLastStep();
}

/** For a native loop whose time a script can make long. A step is about as much work as a few instructions. */
@inline
export function spendFuel(steps: i32): Status {
  const remaining = fuel.remaining - steps;
  fuel.remaining = remaining;
  return remaining >= 0 || refuel();
}
