// Waiting for what happens outside a thread: the host's tickets, and changes to pipes and sockets.

import { startPark } from "../eval/parking";
import { GreenThread, NO_DEADLINE, ThreadQueue, threads, wakeThread } from "../eval/threads";
import { AddressList } from "../heap/address-list";
import { AddressTable } from "../heap/address-table";
import { free } from "../heap/allocator";
import { heap } from "../heap/blocks";
import { Value } from "../heap/references";
import { staticData } from "../heap/static-data";
import { wait } from "../object/continuation";
import { Deferred } from "../object/declarations";
import { None } from "../object/value";

const enum TicketState {
  /** It was woken before anything waited for it. */
  Arrived = 1,
  /** An asyncio task waits for it. */
  Heeded,
}

@unmanaged
class Outside {
  /** Rises whenever something happens that `select` might be waiting for. */
  changes: i64;
  /** How many calls from the host have nested in a waiting one, and ended. */
  callbacks: i64;
}

export const outside = staticData<Outside>();
const tickets = staticData<AddressTable>();
/** The heeded tickets that have been woken, and that Python has not collected. */
export const dueTickets = staticData<AddressList>();
const ticketWaiters = staticData<ThreadQueue>();
const changeWaiters = staticData<ThreadQueue>();

export function announceChange(): void {
  outside.changes++;
  if (changeWaiters.first) changeWaiters.wakeAll();
}

export function noteCallback(): void {
  outside.callbacks++;
  announceChange();
}

export function startAwaitChange(deadline: i64, awaitsHost: bool): Deferred {
  return startPark(changeWaiters, deadline, awaitsHost);
}

/** A wake must not be lost, so the table may pass the memory limit. */
function recordTicket(ticket: u32, state: TicketState): void {
  const limit = heap.limit;
  heap.limit = usize.MAX_VALUE;
  tickets.set(ticket, state);
  heap.limit = limit;
}

export function wakeTicket(ticket: u32): void {
  let isClaimed = tickets.get(ticket) == <usize>TicketState.Heeded;
  if (isClaimed) {
    tickets.remove(ticket);
    dueTickets.push(ticket);
    announceChange();
  }
  for (let next = ticketWaiters.first; next;) {
    const waiter: GreenThread = next;
    next = waiter.behind;
    if (waiter.ticket != ticket) continue;
    waiter.ticket = 0;
    wakeThread(waiter);
    isClaimed = true;
  }
  if (!isClaimed) recordTicket(ticket, TicketState.Arrived);
}

function claimTicket(ticket: u32): bool {
  const hasArrived = tickets.get(ticket) == <usize>TicketState.Arrived;
  if (hasArrived) tickets.remove(ticket);
  return hasArrived;
}

/** Has a ticket join `dueTickets` when it is woken. False means that it has been woken already. */
export function heedTicket(ticket: u32): bool {
  if (claimTicket(ticket)) return false;
  recordTicket(ticket, TicketState.Heeded);
  return true;
}

export function forgetTickets(): void {
  free(tickets.entries);
  tickets.entries = tickets.mask = tickets.count = 0;
  dueTickets.reset();
}

/** Gives None once the ticket has been woken. */
export function startAwaitTicket(ticket: u32): Deferred {
  // A signal's handler or a finaliser may wait for another, on top of this wait.
  const outer: u32 = threads.current.ticket;
  let woken: Value = None;
  threads.current.ticket = ticket;
  while (woken && threads.current.ticket && !claimTicket(ticket)) {
    woken = wait(startPark(ticketWaiters, NO_DEADLINE, true));
  }
  threads.current.ticket = outer;
  return woken;
}
