// any, all, min and max.

import { Owned, release, releaseInline, retain, Value } from "../../heap/references";
import { NO_ARGUMENTS } from "../../object/calls";
import { wait } from "../../object/continuation";
import { builtinsModule } from "../../object/core-modules";
import { Deferred, Raised } from "../../object/declarations";
import { raise } from "../../object/errors";
import { quickTruth, startTruthInline } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { ABSENT, boolValue, False, isSmallInt, MISSING, None, True, untagInt, Vector } from "../../object/value";
import { TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { isExactSequence, itemCountOf, itemsOf } from "../../types/list/list";
import { ORDER_UNKNOWN, quickOrderInline, startOrderTruth } from "../../types/sequences/order";
import { isItem, spendOnItems, startCallOne, startSource, startTake } from "../../types/sequences/stepping";
import { PyStr } from "../../types/str/string";

/** Whether some item's truth is `wanted`, which is True or False. Gives that if so, and its opposite if not. */
function startFindTruth(iterable: Value, wanted: Value): Deferred {
  using source = wait(startSource(iterable));
  let first: i32 = 0;
  if (source && isExactSequence(source)) {
    const items = itemsOf(source);
    const count = itemCountOf(source);
    while (first < count && quickTruth(items[first]) == <i32>(wanted == False)) first++;
    if (!spendOnItems(first)) return 0;
  }
  for (let taken: i32 = first; source; taken++) {
    let truth = wait(startTake(source, taken));
    if (!isItem(truth)) return truth ? boolValue(wanted == False) : 0;
    if (truth != True && truth != False) {
      const item: Owned = truth;
      truth = wait(startTruthInline(item));
      releaseInline(item);
    }
    if (!truth || truth == wanted) return truth;
  }
  return 0;
}

/** Whether any item is true. */
@method("any", builtinsModule)
function isAnyTrue(iterable: Value): Deferred {
  return startFindTruth(iterable, True);
}

/** Whether every item is true. */
@method("all", builtinsModule)
function areAllTrue(iterable: Value): Deferred {
  return startFindTruth(iterable, False);
}

/** The first item that no later one beats by `slot`, or ABSENT. They come from `source`, or if that is 0 from `args`. */
function startBest(source: Value, args: Vector, count: i32, key: Value, slot: Slot, leader: Value = 0): Deferred {
  let best: Owned = leader ? retain(leader) : ABSENT;
  let bestRank: Owned = retain(leader);
  for (let taken = 0; source || taken < count; taken++) {
    const item = wait(source ? startTake(source, taken) : retain(args[taken]));
    if (item == ABSENT) break;
    const rank = wait(!item || key == None ? retain(item) : startCallOne(key, item));
    const wins = wait(!rank ? 0 : bestRank ? startOrderTruth(rank, bestRank, slot) : True);
    releaseInline(wins == True ? best : item);
    releaseInline(wins == True ? bestRank : rank);
    if (wins == True) {
      best = item;
      bestRank = rank;
    } else if (!wins) {
      release(best);
      best = 0;
      break;
    }
  }
  releaseInline(bestRank);
  return best;
}

/** `startBest` for values that can be ordered without a call, borrowed. Otherwise ABSENT. */
function bestOfPlain(items: Vector, count: i32, slot: Slot): Value {
  if (!count) return ABSENT;
  const winning = slot == Slot.Less ? -1 : 1;
  let best = items[0];
  let index = 1;
  for (; index < count && isSmallInt(best & items[index]); index++) {
    best = winning < 0 ? min(best, items[index]) : max(best, items[index]);
  }
  for (; index < count; index++) {
    const order = quickOrderInline(items[index], best);
    if (order == ORDER_UNKNOWN) return ABSENT;
    if (order == winning) best = items[index];
  }
  return spendOnItems(count) ? best : 0;
}

function raiseEmpty(slot: Slot): Raised {
  return raise(ValueError, slot == Slot.Less ? "min() iterable argument is empty" : "max() iterable argument is empty");
}

function startExtreme(args: Vector, count: i32, otherwise: Value, key: Value, slot: Slot): Deferred {
  const name: PyStr = slot == Slot.Less ? "min" : "max";
  if (key == None && (count == 1 ? isExactSequence(args[0]) : !otherwise)) {
    const found =
      count == 1 ? bestOfPlain(itemsOf(args[0]), itemCountOf(args[0]), slot) : bestOfPlain(args, count, slot);
    if (found != ABSENT) return retain(found);
  }
  if (!count) return raise(TypeError, `${name} expected at least 1 argument, got 0`);
  if (count > 1) {
    if (otherwise) return raise(TypeError, `Cannot specify a default for ${name}() with multiple positional arguments`);
    return startBest(0, args, count, key, slot);
  }
  using source = wait(startSource(args[0]));
  const best = wait(source ? startBest(source, args, 0, key, slot) : 0);
  if (best != ABSENT) return best;
  return otherwise ? retain(otherwise) : raiseEmpty(slot);
}

/**
 * min(iterable, *, key=None[, default])
 * min(first, second, *others, key=None)
 *
 * The smallest item of an iterable, or the smallest of several arguments.
 */
@method("min", builtinsModule)
@inline
function smallest(args: Vector, count: i32, default_: Value = MISSING, key: Value = None): Deferred {
  if (count == 2 && isSmallInt(args[0] & args[1]) && key == None && !default_) return min(args[0], args[1]);
  return startExtreme(args, count, default_, key, Slot.Less);
}

/**
 * max(iterable, *, key=None[, default])
 * max(first, second, *others, key=None)
 *
 * The largest item of an iterable, or the largest of several arguments.
 */
@method("max", builtinsModule)
@inline
function largest(args: Vector, count: i32, default_: Value = MISSING, key: Value = None): Deferred {
  if (count == 2 && isSmallInt(args[0] & args[1]) && key == None && !default_) return max(args[0], args[1]);
  return startExtreme(args, count, default_, key, Slot.Greater);
}

// See jit/restarts.ts.

export function restartFindTruth(generator: Value, wanted: Value, _second: Value): Deferred {
  return startFindTruth(generator, wanted);
}

export function restartExtreme(generator: Value, best: Owned, slot: Value): Deferred {
  using leader: Value = best;
  const found = wait(startBest(generator, NO_ARGUMENTS, 0, None, <Slot>untagInt(slot), leader));
  return found == ABSENT ? raiseEmpty(<Slot>untagInt(slot)) : found;
}
