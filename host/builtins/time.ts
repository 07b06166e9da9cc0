// The local time zone, which the engine knows and WASI does not.
import type { Platform } from "../system/platform.ts";
import { type LocalZone, parseZoneRule, type ZoneRule } from "../system/zone-rule.ts";
import type { HostBuiltins } from "./table.ts";

/** Past this many seconds from 1970, Date has no answer. */
const DATE_RANGE = 8e12;
/** Each of these knows the abbreviations that are used in its own part of the world. */
const LOCALES = ["en-US", "en-GB", "en-AU", "en-IN", "en-ZA", "ja-JP"];

const MAX_NAMES = 64;
const MAX_ZONE_NAME_SIZE = 256;

const dateAt = (seconds: number): Date => new Date(Math.max(-DATE_RANGE, Math.min(seconds, DATE_RANGE)) * 1000);
const offsetAt = (date: Date): number => Math.round(-date.getTimezoneOffset() * 60) || 0;

let latest: { setting?: string; rule?: ZoneRule } = {};

function zoneByRule(setting: string | undefined, date: Date): LocalZone | undefined {
  if (setting !== latest.setting) latest = { setting, rule: parseZoneRule(setting ?? "") };
  return latest.rule?.(date.getTime() / 1000);
}

/** Each platform's TZ, until the script changes its environment, since the engine is slow to read it. */
const settings = new WeakMap<Platform, string | undefined>();

export const forgetZone = (platform: Platform): void => void settings.delete(platform);

function settingOf(platform: Platform): string | undefined {
  if (!settings.has(platform)) settings.set(platform, platform.environment.TZ);
  return settings.get(platform);
}

/** The offset alone, which `datetime` asks for too often to go through a builtin. */
export function localOffset(platform: Platform, seconds: number): number {
  const date = dateAt(seconds);
  return zoneByRule(settingOf(platform), date)?.[0] ?? offsetAt(date);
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
      const setting = settingOf(platform);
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
