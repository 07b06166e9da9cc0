// Unicode's names and rarer properties. This is the entry point of a piece that loads on demand.
import { UNICODE_JSON } from "../generated/unicode.ts";
import { normalizationTable } from "./normalization.ts";

/** In the order of Property in assembly/modules/unicodedata/module.ts. */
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
  exclusions: number[];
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
  return codes;
}

function listSyllables(): Map<string, number> {
  return new Map(Array.from({ length: SYLLABLE_COUNT }, (_, index) => [syllableName(index), FIRST_SYLLABLE + index]));
}

let codesByName: Map<string, number> | undefined;
let syllablesByName: Map<string, number> | undefined;

/** `toUpperCase` would also turn some other letters into ASCII. */
const inCapitals = (name: string): string => name.replace(/[a-z]+/g, (letters) => letters.toUpperCase());

/** The code point with this name or alias, in any case. */
export function lookupName(given: string): number | undefined {
  const name = inCapitals(given);
  if (name.startsWith(SYLLABLE_PREFIX)) return (syllablesByName ??= listSyllables()).get(name);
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

/** Each character below U+30000 whose properties `choose` gives a number other than 0 for, with that number. */
function charactersBy([runs, records]: PropertyTable, choose: (properties: CharacterProperties) => number) {
  const chosen = new Map<number, number>();
  runs.forEach((run, index) => {
    const number = choose(records[run & ((1 << RECORD_BITS) - 1)]);
    const end = Math.min(runs[index + 1] >>> RECORD_BITS, 0x30000);
    for (let code = run >>> RECORD_BITS; number && code < end; code++) chosen.set(code, number);
  });
  return chosen;
}

const normalizationTables: Uint8Array[] = [];

/** In CPython's Unicode 3.2, later characters do not decompose, but they are reordered and composed. */
export function normalization(isOld: boolean): Uint8Array {
  if (normalizationTables[Number(isOld)]) return normalizationTables[Number(isOld)];
  const older = isOld && charactersBy(propertyTable(true), ([category]) => Number(category !== "Cn"));
  return (normalizationTables[Number(isOld)] = normalizationTable({
    decompositions: data.decompositions,
    exclusions: data.exclusions,
    overrides: isOld ? data.oldDecompositions : [],
    classes: charactersBy(propertyTable(false), ([, , combining]) => combining),
    decomposes: (code) => !older || older.has(code),
  }));
}
