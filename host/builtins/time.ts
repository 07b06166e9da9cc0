// The local time zone, which the engine knows and WASI does not.
import type { Platform } from "../system/platform.ts";
import { type LocalZone, parseZoneRule, type ZoneRule } from "../system/zone-rule.ts";
import type { HostBuiltins } from "./table.ts";

/** Past this many seconds from 1970, Date has no answer. */
const DATE_RANGE = 8e12;
/** Each of these knows the abbreviations that are used in its own part of the world. */
const LOCALES = ["en-US", "en-GB", "en-AU", "en-IN", "en-ZA", "ja-JP"];

const DAY_SECONDS = 86400;
const MAX_KNOWN_DAYS = 2048;
const MAX_NAMES = 64;
const MAX_ZONE_NAME_SIZE = 256;

const dateAt = (seconds: number): Date => new Date(Math.max(-DATE_RANGE, Math.min(seconds, DATE_RANGE)) * 1000);
const offsetAt = (date: Date): number => Math.round(-date.getTimezoneOffset() * 60) || 0;

let latest: { setting?: string; rule?: ZoneRule } = {};

function zoneByRule(setting: string | undefined, date: Date): LocalZone | undefined {
  if (setting !== latest.setting) latest = { setting, rule: parseZoneRule(setting ?? "") };
  return latest.rule?.(date.getTime() / 1000);
}

/** What is remembered until the script changes its environment, since the engine is slow to say either. */
interface KnownZone {
  setting: string | undefined;
  /** By days since 1970. NaN where the clocks change. */
  offsets: Map<number, number>;
}

const knownZones = new WeakMap<Platform, KnownZone>();

export const forgetZone = (platform: Platform): void => void knownZones.delete(platform);

function knownZone(platform: Platform): KnownZone {
  let known = knownZones.get(platform);
  if (!known) knownZones.set(platform, (known = { setting: platform.environment.TZ, offsets: new Map() }));
  return known;
}

function exactOffset(setting: string | undefined, seconds: number): number {
  const date = dateAt(seconds);
  return zoneByRule(setting, date)?.[0] ?? offsetAt(date);
}

/** The offset alone, which `datetime` asks for too often to go through a builtin. */
export function localOffset(platform: Platform, seconds: number): number {
  const { setting, offsets } = knownZone(platform);
  const day = Math.floor(seconds / DAY_SECONDS);
  let offset = offsets.get(day);
  if (offset === undefined) {
    offset = exactOffset(setting, day * DAY_SECONDS);
    if (offset !== exactOffset(setting, (day + 1) * DAY_SECONDS)) offset = NaN;
    if (offsets.size > MAX_KNOWN_DAYS) offsets.clear();
    offsets.set(day, offset);
  }
  return Number.isNaN(offset) ? exactOffset(setting, seconds) : offset;
}

function abbreviationAt(date: Date): string {
  for (const locale of LOCALES) {
    const parts = new Intl.DateTimeFormat(locale, { timeZoneName: "short" }).formatToParts(date);
    const name = parts.find(({ type }) => type === "timeZoneName")!.value;
    if (/^[A-Z]+$/.test(name)) return name;
  }
  // The time zone database's own form for a zone without a name.
  const minutes = Math.abs(date.getTimezoneOffset());
  const digits = String(Math.floor(minutes / 60) * 100 + (minutes % 60)).padStart(4, "0");
  return (offsetAt(date) < 0 ? "-" : "+") + digits.replace(/00$/, "");
}

export function timeBuiltins(platform: Platform): HostBuiltins {
  // Intl is slow.
  const names = new Map<string, string>();
  let last: { setting?: string; year: number; zone: LocalZone } | undefined;
  return {
    localZone(seconds: number | bigint): LocalZone {
      const date = dateAt(Number(seconds));
      const { setting } = knownZone(platform);
      const ruled = zoneByRule(setting, date);
      if (ruled) return ruled;
      const offset = offsetAt(date);
      const year = date.getUTCFullYear();
      if (last && last.year === year && last.setting === setting && last.zone[0] === offset) return last.zone;
      const seasons = [0, 6].map((month) => offsetAt(new Date(new Date(date).setUTCMonth(month, 1))));
      const key = `${setting?.slice(0, MAX_ZONE_NAME_SIZE)} ${offset} ${seasons.join()}`;
      if (names.size > MAX_NAMES) names.clear();
      if (!names.has(key)) names.set(key, offset || seasons.some(Boolean) ? abbreviationAt(date) : "UTC");
      last = { setting, year, zone: [offset, offset > Math.min(...seasons), names.get(key)!] };
      return last.zone;
    },
  };
}
