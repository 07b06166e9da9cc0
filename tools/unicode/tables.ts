// Generates the tables that assembly/types/text/unicode.ts reads.
import { boundsOf, CODE_POINT_COUNT, databaseRows, rangesOf, RowPool, unicodeModule } from "./sources.ts";

const categories = (...names: string[]): string[] => names.map((name) => `General_Category/${name}`);
const binary = (name: string): string[] => [`Binary_Property/${name}`];

/** The properties behind each bit of Trait, in order. */
const TRAITS = {
  alphabetic: categories("Letter"),
  decimal: categories("Decimal_Number"),
  digit: [],
  numeric: [],
  lower: binary("Lowercase"),
  upper: binary("Uppercase"),
  title: categories("Titlecase_Letter"),
  cased: binary("Cased"),
  caseIgnorable: binary("Case_Ignorable"),
  space: [
    ...categories("Space_Separator"),
    ...["White_Space", "Paragraph_Separator", "Segment_Separator"].map((name) => `Bidi_Class/${name}`),
  ],
  printable: categories("Letter", "Mark", "Number", "Punctuation", "Symbol"),
  startsIdentifier: binary("XID_Start"),
  continuesIdentifier: binary("XID_Continue"),
};

/** The simple and the full mapping of each Casing, in order. */
const CASINGS = [
  ...["Lowercase", "Uppercase", "Titlecase"].map((name) => [`Simple_Case_Mapping/${name}`, `Special_Casing/${name}`]),
  ["Case_Folding/C", "Case_Folding/F"],
];

const LEAF_SIZE = 16;
const BRANCH_SIZE = 32;
const LATIN_1_LEAVES = 256 / LEAF_SIZE;

/** The first word of each code point's record: its traits and its decimal value. */
async function readTraits(): Promise<Int32Array> {
  const words = new Int32Array(CODE_POINT_COUNT).fill(0xff << 16);
  const mark = (trait: string, { begin, end }: { begin: number; end: number }): void => {
    const bit = 1 << Object.keys(TRAITS).indexOf(trait);
    for (let code = begin; code < end; code++) {
      words[code] |= bit;
      // Decimal digits are always encoded in runs from zero to nine.
      if (trait === "decimal") words[code] = (words[code] & 0xffff) | (((code - begin) % 10) << 16);
    }
  };
  for (const [trait, properties] of Object.entries(TRAITS)) {
    for (const property of properties) for (const range of await rangesOf(property)) mark(trait, range);
  }
  for (const { range, type } of databaseRows<{ range: string[]; type: string }>("extracted/DerivedNumericType")) {
    mark("numeric", boundsOf(range));
    if (type !== "Numeric") mark("digit", boundsOf(range));
  }
  mark("printable", boundsOf(["20"]));
  mark("startsIdentifier", boundsOf(["5F"]));
  return words;
}

/** The whole records of the code points that change case. */
async function readCasedRecords(traits: Int32Array, expansions: number[]): Promise<Map<number, number[]>> {
  const records = new Map<number, number[]>();
  for (const [casing, paths] of CASINGS.entries()) {
    const mappings = new Map<number, number | number[]>();
    for (const path of paths) {
      for (const [code, to] of await unicodeModule<typeof mappings>(`${path}/code-points`)) mappings.set(code, to);
    }
    for (const [code, to] of mappings) {
      const record = records.get(code) ?? [traits[code], 0, 0, 0, 0];
      const characters = [to].flat();
      record[1 + casing] = characters.length > 1 ? expansions.length : characters[0] - code;
      if (characters.length > 1) {
        record[0] |= 1 << (24 + casing);
        expansions.push(...characters, 0);
      }
      records.set(code, record);
    }
  }
  return records;
}

/** Wide literals keep the source short, which the compiler is quicker for. */
function table(name: string, items: Uint8Array | Uint16Array | Int32Array): string {
  const words = new BigUint64Array(Math.ceil(items.byteLength / 8));
  new Uint8Array(words.buffer).set(new Uint8Array(items.buffer));
  const literals = Array.from(words, (word) => `0x${word.toString(16)}`);
  return `export const ${name}: usize = memory.data<u64>([${literals.join(",")}]);\n`;
}

export async function unicodeTablesSource(): Promise<string> {
  const traits = await readTraits();
  const expansions: number[] = [];
  const cased = await readCasedRecords(traits, expansions);
  const [records, leaves, branches] = [new RowPool<number[]>(), new RowPool<number[]>(), new RowPool<number[]>()];
  const uncased = new Map([...new Set(traits)].map((word) => [word, records.append([word, 0, 0, 0, 0])]));
  const recordAt = (code: number): number =>
    cased.has(code) ? records.positionOf(cased.get(code)!) : uncased.get(traits[code])!;
  const leafAt = (leaf: number): number => {
    const row = Array.from({ length: LEAF_SIZE }, (_, index) => recordAt(leaf * LEAF_SIZE + index));
    return leaf < LATIN_1_LEAVES ? leaves.append(row) : leaves.positionOf(row);
  };
  const pages = Uint8Array.from({ length: CODE_POINT_COUNT / LEAF_SIZE / BRANCH_SIZE }, (_, page) =>
    branches.positionOf(Array.from({ length: BRANCH_SIZE }, (_, index) => leafAt(page * BRANCH_SIZE + index))),
  );
  return [
    table("CHARACTER_PAGES", pages),
    table("CHARACTER_BRANCHES", Uint16Array.from(branches.rows.flat())),
    table("CHARACTER_LEAVES", Uint16Array.from(leaves.rows.flat())),
    table("CHARACTER_RECORDS", Int32Array.from(records.rows.flat())),
    table("CASE_EXPANSIONS", Uint16Array.from(expansions)),
  ].join("");
}
