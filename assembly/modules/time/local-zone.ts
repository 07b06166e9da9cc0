// The machine's time zone. The engine is slow to describe it, so the answers are kept for each day.

import { free, tryAllocate } from "../../heap/allocator";
import { Contents } from "../../heap/blocks";
import { zeroWords } from "../../heap/bytes";
import { Own, release, retain } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { embeddingModule } from "../embedding/references";
import { cast, valueOf } from "../../object/value";
import { floorDivideTime } from "../../system/clocks";
import { callHost } from "../../system/host";
import { newInt } from "../../types/int/int";
import { PyTuple } from "../../types/tuple/tuple";

const DAY_SECONDS: i64 = 86400;
const KNOWN_DAYS = 2048;
/** In place of an offset, for a day on which the clocks change. */
const UNSTEADY = i32.MIN_VALUE;

@unmanaged
class KnownDay {
  /** Twice the number of days since 1970, plus one, so that zeroed memory is no day. */
  key: i32;
  offset: i32;
}

@unmanaged
class KnownZone {
  days: usize;
  /** LocalZone in host/system/zone-rule.ts, on the day that was asked about last. */
  description: Own<PyTuple | null>;
  describedDay: i64;
}

const knownZone = staticData<KnownZone>();

/** The offset from UTC, in seconds, at a POSIX timestamp. */
@external("krait", "localOffset")
declare function hostLocalOffset(timestamp: f64): i32;

/** Forget the time zone, since the environment or the machine may have changed. */
@method(embeddingModule)
export function forgetLocalZone(): void {
  free(knownZone.days);
  release(knownZone.description);
  knownZone.days = 0;
  knownZone.description = null;
}

function steadyOffsetOn(day: i64): i32 {
  if (abs(day) >> 30) return UNSTEADY;
  if (!knownZone.days) {
    knownZone.days = tryAllocate(KNOWN_DAYS * offsetof<KnownDay>(), Contents.Bytes);
    if (!knownZone.days) return UNSTEADY;
    zeroWords(knownZone.days, KNOWN_DAYS * offsetof<KnownDay>());
  }
  const known = changetype<KnownDay>(knownZone.days + ((<usize>day) & (KNOWN_DAYS - 1)) * offsetof<KnownDay>());
  const key = <i32>day * 2 + 1;
  if (known.key != key) {
    const first = hostLocalOffset(<f64>(day * DAY_SECONDS));
    known.offset = first == hostLocalOffset(<f64>((day + 1) * DAY_SECONDS)) ? first : UNSTEADY;
    known.key = key;
  }
  return known.offset;
}

/** In seconds east of UTC. */
export function localOffsetInSeconds(timestamp: i64): i32 {
  const offset = steadyOffsetOn(floorDivideTime(timestamp, DAY_SECONDS));
  return offset == UNSTEADY ? hostLocalOffset(<f64>timestamp) : offset;
}

/** The offset, whether it is summer time, and the zone's abbreviation. */
export function describeLocalZone(timestamp: i64): PyTuple | null {
  const day = floorDivideTime(timestamp, DAY_SECONDS);
  if (knownZone.description && knownZone.describedDay == day && steadyOffsetOn(day) != UNSTEADY) {
    return retain(knownZone.description!);
  }
  using number = newInt(timestamp);
  const description = cast<PyTuple | null>(number ? callHost("localZone", number) : 0);
  release(knownZone.description);
  knownZone.description = cast<PyTuple | null>(retain(valueOf(description)));
  knownZone.describedDay = day;
  return description;
}
