// The table from which assembly/modules/unicodedata/normalization.ts works out Unicode's normal forms.
//
// It is an array of 32-bit words. The first give, for each 64 characters, where their entries start. An entry has the
// combining class in its low byte, then a bit for each of NFD, NFKD, NFC and NFKC if that may change the character, and
// then the position of its record. A record starts with two bytes for the lengths of the character's full canonical and
// compatibility decompositions, and two for the number of its pairs. The decompositions follow, with each character's
// class in its top byte. A pair is a character that this one composes with, and the result, in the order of the first.

export interface NormalizationData {
  /** As `unicodedata.decomposition` gives them. */
  decompositions: Record<number, string>;
  /** The characters that are never composed again. */
  exclusions: number[];
  /** Canonical decompositions that take the place of those above. */
  overrides: [code: number, part: number][];
  classes: Map<number, number>;
  decomposes(code: number): boolean;
}

const BLOCK_SIZE = 64;
const BLOCK_COUNT = 0x30000 / BLOCK_SIZE;
const [NFD, NFKD, NFC, NFKC] = [1, 2, 4, 8];
/** Hangul's vowels and final consonants, which compose by rule. */
const LATER_LETTERS = Array.from({ length: 21 + 27 }, (_, index) => index + (index < 21 ? 0x1161 : 0x11a8 - 21));

export function normalizationTable({ decompositions, exclusions, overrides, classes, decomposes }: NormalizationData) {
  const excluded = new Set(exclusions);
  const mappings = new Map<number, { isCanonical: boolean; parts: number[] }>();
  const pairs = new Map<number, number[][]>(LATER_LETTERS.map((letter) => [letter, []]));
  for (const key in decompositions) {
    const [code, fields] = [Number(key), decompositions[key].split(" ")];
    const isCanonical = fields[0][0] !== "<";
    const parts = fields.slice(isCanonical ? 0 : 1).map((field) => parseInt(field, 16));
    if (decomposes(code)) mappings.set(code, { isCanonical, parts });
    if (!isCanonical || excluded.has(code)) continue;
    if (!pairs.has(parts[1])) pairs.set(parts[1], []);
    pairs.get(parts[1])!.push([parts[0], code]);
  }
  for (const [code, part] of overrides) mappings.set(code, { isCanonical: true, parts: [part] });

  function expand(code: number, isCompatible: boolean, result: number[] = []): number[] {
    const mapping = mappings.get(code);
    if (mapping && (isCompatible || mapping.isCanonical))
      for (const part of mapping.parts) expand(part, isCompatible, result);
    else result.push(code | ((classes.get(code) ?? 0) << 24));
    return result;
  }

  // The block after the index stands for all those whose characters never change.
  const words: number[] = [
    ...new Array<number>(BLOCK_COUNT).fill(BLOCK_COUNT),
    ...new Array<number>(BLOCK_SIZE).fill(0),
  ];
  for (const code of new Set([...mappings.keys(), ...pairs.keys(), ...classes.keys()])) {
    const mapping = mappings.get(code);
    const canonical = mapping?.isCanonical ? expand(code, false) : [];
    const compatible = mapping ? expand(code, true) : [];
    const composed = pairs.get(code)?.sort(([left], [right]) => left - right) ?? [];
    let forms = (canonical.length ? NFD : 0) | (mapping ? NFKD : 0);
    if (pairs.has(code) || (canonical.length && (excluded.has(code) || pairs.has(canonical[0] & 0xffffff))))
      forms |= NFC | NFKC;
    if (compatible.length !== canonical.length || compatible.some((part, index) => part !== canonical[index]))
      forms |= NFKC;

    const block = Math.floor(code / BLOCK_SIZE);
    if (words[block] === BLOCK_COUNT) words[block] = words.push(...new Array<number>(BLOCK_SIZE).fill(0)) - BLOCK_SIZE;
    words[words[block] + (code % BLOCK_SIZE)] = (classes.get(code) ?? 0) | (forms << 8) | (words.length << 12);
    words.push(canonical.length | (compatible.length << 8) | (composed.length << 16), ...canonical, ...compatible);
    for (const [first, composite] of composed) words.push(first, composite);
  }
  return new Uint8Array(Int32Array.from(words).buffer);
}
