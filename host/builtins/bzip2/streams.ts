// The streams under host/python/_bz2.py. Loaded on demand.
import type { Made } from "../objects.ts";
import { Reader } from "./reader.ts";
import { Writer } from "./writer.ts";

export function bzip(level: number): Made {
  return Number.isInteger(level) && level >= 1 && level <= 9
    ? new Writer(level)
    : "compresslevel must be between 1 and 9";
}

export function bunzip(): Made {
  return new Reader();
}
