import { executeLeaveHandler } from "../../eval/instructions/exceptions";
import { deadlineAfter, parking } from "../../eval/parking";
import { thread } from "../../eval/thread";
import { NO_DEADLINE } from "../../eval/threads";
import { CALLBACK_ENTRY, dequeueFinalization, hasQueuedFinalizations } from "../../heap/finalizers";
import { Owned, release, retain, Value } from "../../heap/references";
import { startCallImported } from "../../object/calls";
import { wait } from "../../object/continuation";
import { toInt64 } from "../../object/conversions";
import { Deferred, defineModule } from "../../object/declarations";
import { errorOccurred, raise } from "../../object/errors";
import { None, tagInt } from "../../object/value";
import { Nanoseconds } from "../../system/clocks";
import {
  announceChange,
  dueTickets,
  heedTicket,
  outside,
  startAwaitChange,
  startAwaitTicket,
} from "../../system/tickets";
import { ValueError } from "../../types/exceptions/hierarchy";
import { PyFunction } from "../../types/functions/callables";
import { newTuple } from "../../types/tuple/tuple";

/** Waiting for the host. host/python/_waiting.py has the rest. */
export const waitingModule = defineModule("_waiting");

export type Ticket = u32;

export function toTicket(value: Value): Ticket {
  const ticket = toInt64(value);
  if (!errorOccurred() && (ticket <= 0 || ticket > <i64>u32.MAX_VALUE)) raise(ValueError, "ticket out of range");
  return <u32>ticket;
}

/** Park the thread until the host wakes a ticket. */
@method
function waitFor(ticket: Ticket): Deferred {
  return startAwaitTicket(ticket);
}

/** Have `_take_due` give a ticket once it is woken. Return False if it has been already. */
@method("_heed")
function heed(ticket: Ticket): bool {
  return heedTicket(ticket);
}

/** Return the heeded tickets that have been woken since the last call, or None. */
@method("_take_due")
function takeDue(): Owned {
  if (!dueTickets.length) return None;
  const due = newTuple(dueTickets.length);
  if (!due) return 0;
  for (let index = 0; index < due.length; index++) due.items[index] = tagInt(<i64>dueTickets.at(index));
  dueTickets.length = 0;
  return due.value;
}

/** Return a number that rises with each change to a pipe, a socket or a heeded ticket. */
@method
function changeCount(): i64 {
  return outside.changes;
}

/** Return how many calls the host has made while the script was waiting. */
@method("_callback_count")
function callbackCount(): i64 {
  return outside.callbacks;
}

/** Wake those that wait for a change. */
@method("announce_change")
function announce(): void {
  announceChange();
}

/** Wait until `change_count()` is no longer `seen`, for at most `timeout` seconds if that is not negative. */
@method("_await_change")
function awaitChange(seen: i64, timeout: Nanoseconds, awaitsHost: bool): Deferred {
  if (seen != outside.changes) return None;
  return startAwaitChange(timeout < 0 ? NO_DEADLINE : deadlineAfter(timeout), awaitsHost);
}

/** Give the core the empty function that parked threads rest in. */
@method("_rest_in")
function restIn(rest: PyFunction): void {
  if (!parking.rest) parking.rest = retain(rest.value);
}

/** Drops what dying objects are owed, and what that makes die. */
function dropFinalizers(): void {
  while (hasQueuedFinalizations()) release(<Value>(dequeueFinalization() & ~CALLBACK_ENTRY));
}

/** Tidies up after a termination. No finaliser runs, and none that is due by the end ever will. */
export function startRecovery(): Deferred {
  // A handler that was stopped has not put back what was being handled before it.
  release(executeLeaveHandler(None));
  thread.isRunningFinalizers = true;
  const result = wait(startCallImported("_waiting", "_recover"));
  dropFinalizers();
  thread.isRunningFinalizers = false;
  return result;
}
