// Unicode's names and rarer properties. This is the entry point of a piece that loads on demand.
import type { Progress } from "../compiler/meter.ts";
import { UNICODE_JSON } from "../generated/unicode.ts";
import { normalizeInPieces } from "./normalization.ts";

/** In the order of Property in assembly/modules/unicodedata.ts. */
export type CharacterProperties = [
  category: string,
  direction: string,
  combining: number,
  width: string,
  mirrored: number,
  decimal: number | null,
  digit: number | null,
  numeric: number | null,
];

/** Each run is its first code point, with the number of its record in the low bits. */
export type PropertyTable = [runs: number[], records: CharacterProperties[]];

export interface UnicodeData {
  properties: [current: PropertyTable, old: PropertyTable];
  /** Either names joined by ";", or one name whose "#" stands for each code point. */
  names: [first: number, count: number, names: string][];
  aliases: [string, number][];
  sequences: [string, number[]][];
  decompositions: Record<number, string>;
  /** What Unicode 3.2 had, before it was corrected. */
  oldDecompositions: [number, number][];
}

const RECORD_BITS = 11;

const data = JSON.parse(UNICODE_JSON) as UnicodeData;

// Hangul syllables are named and decomposed by rule: see section 3.12 of the Unicode Standard.
const FIRST_SYLLABLE = 0xac00;
const LEADS = "G,GG,N,D,DD,R,M,B,BB,S,SS,,J,JJ,C,K,T,P,H".split(",");
const VOWELS = "A,AE,YA,YAE,EO,E,YEO,YE,O,WA,WAE,OE,YO,U,WEO,WE,WI,YU,EU,YI,I".split(",");
const TAILS = ",G,GG,GS,N,NJ,NH,D,L,LG,LM,LB,LS,LT,LP,LH,M,B,BS,S,SS,NG,J,C,K,T,P,H".split(",");
const SYLLABLE_COUNT = LEADS.length * VOWELS.length * TAILS.length;
const SYLLABLE_PREFIX = "HANGUL SYLLABLE ";

const hex = (code: number): string => code.toString(16).toUpperCase().padStart(4, "0");
const isSyllable = (code: number): boolean => code >= FIRST_SYLLABLE && code < FIRST_SYLLABLE + SYLLABLE_COUNT;

function syllableName(index: number): string {
  const pair = Math.floor(index / TAILS.length);
  return (
    SYLLABLE_PREFIX +
    LEADS[Math.floor(pair / VOWELS.length)] +
    VOWELS[pair % VOWELS.length] +
    TAILS[index % TAILS.length]
  );
}

const splitRuns = new Map<number, string[]>();

export function characterName(code: number): string | undefined {
  if (isSyllable(code)) return syllableName(code - FIRST_SYLLABLE);
  const run = data.names.find(([first, count]) => code < first + count);
  if (!run || code < run[0]) return undefined;
  const [first, , names] = run;
  if (names.endsWith("#")) return names.replace("#", hex(code));
  if (!splitRuns.has(first)) splitRuns.set(first, names.split(";"));
  return splitRuns.get(first)![code - first];
}

function listCodes(): Map<string, number> {
  const codes = new Map(data.aliases);
  for (const [first, , names] of data.names) {
    if (!names.endsWith("#")) names.split(";").forEach((name, index) => codes.set(name, first + index));
  }
  for (let index = 0; index < SYLLABLE_COUNT; index++) codes.set(syllableName(index), FIRST_SYLLABLE + index);
  return codes;
}

let codesByName: Map<string, number> | undefined;

/** `toUpperCase` would also turn some other letters into ASCII. */
const inCapitals = (name: string): string => name.replace(/[a-z]+/g, (letters) => letters.toUpperCase());

/** The code point with this name or alias, in any case. */
export function lookupName(given: string): number | undefined {
  const name = inCapitals(given);
  const numbered = parseInt(name.slice(name.lastIndexOf("-") + 1), 16);
  return characterName(numbered) === name ? numbered : (codesByName ??= listCodes()).get(name);
}

/** Like `lookupName`, with named sequences too. */
export function lookupText(given: string): string | undefined {
  const code = lookupName(given);
  const name = inCapitals(given);
  const codes = code === undefined ? data.sequences.find(([each]) => each === name)?.[1] : [code];
  return codes && String.fromCodePoint(...codes);
}

export function decomposition(code: number): string {
  if (!isSyllable(code)) return data.decompositions[code] ?? "";
  return Array.from(String.fromCharCode(code).normalize("NFD"), (part) => hex(part.charCodeAt(0))).join(" ");
}

export const propertyTable = (isOld: boolean): PropertyTable => data.properties[Number(isOld)];

/** The engine's Unicode may be newer, so the core sends only characters that are assigned, whose forms never change. */
export function normalize(form: string, text: string, isOld: boolean, progress: Progress): string {
  for (const [code, original] of isOld ? data.oldDecompositions : []) {
    text = text.replaceAll(String.fromCodePoint(code), String.fromCodePoint(original));
  }
  return normalizeInPieces(form, text, combiningClass, progress);
}

function combiningClass(code: number): number {
  const [runs, records] = data.properties[0];
  let low = 0;
  for (let high = runs.length; high - low > 1;) {
    const middle = (low + high) >> 1;
    if (runs[middle] >>> RECORD_BITS <= code) low = middle;
    else high = middle;
  }
  return records[runs[low] & ((1 << RECORD_BITS) - 1)][2];
}
