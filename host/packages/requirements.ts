// Requirements, as PEP 508 defines them.
import { InstallError } from "./errors.ts";
import { type Marker, normalizeName, parseMarker } from "./markers.ts";
import { parseSpecifiers, type Specifier } from "./versions.ts";

export interface Requirement {
  /** As written, without its marker. */
  text: string;
  name: string;
  extras: string[];
  specifiers: Specifier[];
  url?: string;
  marker?: Marker;
  /** From `--hash=sha256:...`, of which one must match. */
  hashes: string[];
}

const HASH = /\s--hash[= ](\w+:[\da-f]+)/gi;
const NAME_AND_EXTRAS = /^([a-z\d](?:[\w.-]*[a-z\d])?)\s*(?:\[([\w\s.,-]*)\])?\s*(.*)$/is;

export function parseRequirement(line: string): Requirement {
  const hashes = [...line.matchAll(HASH)].map(([, hash]) => hash.toLowerCase());
  const whole = line.replace(HASH, "").trim();
  // A URL may hold a semicolon, so a marker after one needs a space.
  const split = whole.search(/^[^;]*@/.test(whole) ? /\s;|;\s/ : /;/);
  const text = split < 0 ? whole : whole.slice(0, split).trim();
  const [, name, extras = "", rest = ""] = NAME_AND_EXTRAS.exec(text) ?? [];
  const url = /^@\s*(\S+)$/.exec(rest)?.[1];
  const specifiers = url ? [] : parseSpecifiers(rest.replace(/^\((.*)\)$/, "$1"));
  if (!name || !specifiers) throw new InstallError(`"${line}" is neither a requirement nor a wheel`);
  return {
    text,
    name: normalizeName(name),
    extras: (extras.match(/[\w.-]+/g) ?? []).map(normalizeName),
    specifiers,
    url,
    marker: split < 0 ? undefined : parseMarker(whole.slice(split).replace(";", "")),
    hashes,
  };
}
