import { Owned, retain } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { DAY_MICROSECONDS, MAX_ORDINAL, MAX_YEAR, SECOND_MICROSECONDS } from "./calendar";
import { MAX_DELTA_DAYS, newTimeDelta, timeDeltaType } from "./delta";
import { allocateMoment, dateTimeType, dateType, startMakingDate, TIME_ORDINAL, timeOfDayType } from "./moment";
import { newTimeZone, timeZoneType, zoneInfoType } from "./zone";
import { settle } from "../../object/continuation";
import { defineModule, Status } from "../../object/declarations";
import { invalidateType } from "../../object/lookup";
import { PyType } from "../../object/type";
import { None, tagInt } from "../../object/value";
import { dictSetOwned } from "../../types/dict/dict";
import { addToModule, addTypeToModule, PyModule } from "../../types/module";
import { PyStr } from "../../types/str/string";

/** Dates, times and durations. The `datetime` module publishes it. */
export const dateTimeModule = defineModule("_datetime");

@unmanaged
class DateState {
  utc: Owned;
  hasLimits: bool;
}

export const dateState = staticData<DateState>();

function addConstant(type: PyType, name: PyStr, value: Owned): Status {
  invalidateType(type);
  return dictSetOwned(type.dict, name, value);
}

function addLimits(): Status {
  const lastClock = DAY_MICROSECONDS - 1;
  const widestOffset = DAY_MICROSECONDS - 60 * SECOND_MICROSECONDS;
  if (!dateState.utc) dateState.utc = newTimeZone(0);
  return (
    addConstant(timeZoneType, "utc", retain(dateState.utc)) &&
    addConstant(timeZoneType, "min", newTimeZone(-widestOffset)) &&
    addConstant(timeZoneType, "max", newTimeZone(widestOffset)) &&
    addConstant(timeDeltaType, "resolution", newTimeDelta(0, 1)) &&
    addConstant(timeDeltaType, "min", newTimeDelta(-MAX_DELTA_DAYS, 0)) &&
    addConstant(timeDeltaType, "max", newTimeDelta(MAX_DELTA_DAYS, lastClock)) &&
    addConstant(dateType, "min", settle(startMakingDate(dateType, 1))) &&
    addConstant(dateType, "max", settle(startMakingDate(dateType, MAX_ORDINAL))) &&
    addConstant(dateType, "resolution", newTimeDelta(1, 0)) &&
    addConstant(timeOfDayType, "min", allocateMoment(timeOfDayType, TIME_ORDINAL, 0, None, 0)) &&
    addConstant(timeOfDayType, "max", allocateMoment(timeOfDayType, TIME_ORDINAL, lastClock, None, 0)) &&
    addConstant(timeOfDayType, "resolution", newTimeDelta(0, 1)) &&
    addConstant(dateTimeType, "min", allocateMoment(dateTimeType, 1, 0, None, 0)) &&
    addConstant(dateTimeType, "max", allocateMoment(dateTimeType, MAX_ORDINAL, lastClock, None, 0)) &&
    addConstant(dateTimeType, "resolution", newTimeDelta(0, 1))
  );
}

@moduleSetup
function setUp(module: PyModule): Status {
  if (!dateState.hasLimits) dateState.hasLimits = addLimits();
  return (
    dateState.hasLimits &&
    addToModule(module, "MINYEAR", tagInt(1)) &&
    addToModule(module, "MAXYEAR", tagInt(MAX_YEAR)) &&
    addToModule(module, "UTC", retain(dateState.utc)) &&
    addTypeToModule(module, dateType) &&
    addTypeToModule(module, dateTimeType) &&
    addTypeToModule(module, timeOfDayType) &&
    addTypeToModule(module, timeDeltaType) &&
    addTypeToModule(module, zoneInfoType) &&
    addTypeToModule(module, timeZoneType)
  );
}
