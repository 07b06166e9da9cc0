// A time zone that TZ spells out in the POSIX way, such as "EST5EDT,M3.2.0,M11.1.0". The engine knows only named zones.

/** The offset east of UTC in seconds, whether it is summer time, and the zone's abbreviation. */
export type LocalZone = [offset: number, isSummer: boolean, name: string];
export type ZoneRule = (seconds: number) => LocalZone;

const HOUR = 3600;
const DAY = 24 * HOUR;
const NAME = String.raw`([A-Za-z]{3,}|<[\w+-]{3,}>)`;
const TIME = String.raw`([+-]?\d{1,3}(?::\d\d?){0,2})`;
const CHANGE = String.raw`,(M\d\d?\.[1-5]\.[0-6]|J?\d{1,3})(?:/${TIME})?`;
const RULE = new RegExp(`^${NAME}${TIME}(?:${NAME}${TIME}?(?:${CHANGE}${CHANGE})?)?$`);
/** These look like rules, but are zones with a history. */
const NAMED_ZONES = ["EST5EDT", "CST6CDT", "MST7MDT", "PST8PDT"];

function secondsIn(time: string): number {
  const [hours, minutes = 0, seconds = 0] = time.split(":").map((part) => Math.abs(Number(part)));
  return (time.startsWith("-") ? -1 : 1) * (hours * HOUR + minutes * 60 + seconds);
}

/** Seconds from 1970 to the start of a day: "Mmonth.week.weekday", "Jn" without leap days, or "n" from zero. */
function startOfDay(day: string, year: number): number {
  const startOf = (month: number, date: number): number => new Date(0).setUTCFullYear(year, month, date) / 1000;
  const [first, week, weekday] = day.replace(/^[JM]/, "").split(".").map(Number);
  if (day.startsWith("J")) return first < 60 ? startOf(0, first) : startOf(2, first - 59);
  if (!day.startsWith("M")) return startOf(0, first + 1);
  const month = startOf(first - 1, 1);
  const start = month + (((weekday - new Date(month * 1000).getUTCDay() + 7) % 7) + (week - 1) * 7) * DAY;
  return start < startOf(first, 1) ? start : start - 7 * DAY;
}

export function parseZoneRule(text: string): ZoneRule | undefined {
  const match = NAMED_ZONES.includes(text) ? null : RULE.exec(text);
  if (!match) return undefined;
  const [, name, west, summerName, summerWest, firstDay = "M3.2.0", start = "2", lastDay = "M11.1.0", end = "2"] =
    match;
  const winter: LocalZone = [0 - secondsIn(west), false, name.replace(/[<>]/g, "")];
  if (!summerName) return () => winter;
  const summerOffset = summerWest ? 0 - secondsIn(summerWest) : winter[0] + HOUR;
  const summer: LocalZone = [summerOffset, true, summerName.replace(/[<>]/g, "")];
  return (seconds) => {
    const year = new Date((seconds + winter[0]) * 1000).getUTCFullYear();
    const from = startOfDay(firstDay, year) + secondsIn(start) - winter[0];
    const until = startOfDay(lastDay, year) + secondsIn(end) - summerOffset;
    const isSummer = from < until ? from <= seconds && seconds < until : from <= seconds || seconds < until;
    return isSummer ? summer : winter;
  };
}
