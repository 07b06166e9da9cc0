// Generates the data behind `unicodedata` and `\N{...}`, which the host loads on demand.
import type { CharacterProperties, PropertyTable, UnicodeData } from "../../host/builtins/unicode-database.ts";
import { askReference } from "../shared/reference.ts";
import { boundsOf, CODE_POINT_COUNT, databaseRows, fromHex, RowPool, unicodeModule } from "./sources.ts";

export const UNICODE_DATA_PATH = "host/generated/unicode.ts";
const OLD_VERSION = "3.2.0";
/** RECORD_BITS in assembly/modules/unicodedata/module.ts. */
const RECORD_LIMIT = 2 ** 11;

type OldValues = [width: string, decimal: number | null, numeric: number | null];

interface CharacterRow {
  codepoint: string;
  name: string;
  category: string;
  canonicalCombiningClass: string;
  bidirectionalCategory: string;
  characterDecompositionMapping?: string;
  decimalDigitValue?: string;
  digitValue?: string;
  mirrored: string;
}

/** Spreads the rows of a file of ranges over their code points. */
function byCodePoint<Row extends { range: string[] }>(file: string): (Row | undefined)[] {
  const rows = new Array<Row | undefined>(CODE_POINT_COUNT).fill(undefined);
  for (const row of databaseRows<Row>(file)) rows.fill(row, boundsOf(row.range).begin, boundsOf(row.range).end);
  return rows;
}

/** The main file lists only the first and last characters of its largest blocks. */
function readCharacters(): (CharacterRow | undefined)[] {
  const rows = new Array<CharacterRow | undefined>(CODE_POINT_COUNT).fill(undefined);
  let previous = 0;
  for (const row of databaseRows<CharacterRow>("UnicodeData")) {
    const code = fromHex(row.codepoint);
    rows.fill(row, row.name.endsWith("Last>") ? previous : code, code + 1);
    previous = code;
  }
  return rows;
}

function tabulate(propertiesOf: (code: number) => CharacterProperties): PropertyTable {
  const records = new RowPool<CharacterProperties>();
  const runs: number[] = [];
  for (let code = 0, previous = -1; code < CODE_POINT_COUNT; code++) {
    const record = records.positionOf(propertiesOf(code));
    if (record !== previous) runs.push(code * RECORD_LIMIT + record);
    previous = record;
  }
  if (records.rows.length > RECORD_LIMIT) throw new Error("too many kinds of character for the property table");
  return [runs, records.rows];
}

const optionalNumber = (text: string | undefined): number | null => (text === undefined ? null : Number(text));

function fraction(text: string | undefined): number | null {
  const [numerator, denominator = 1] = text?.split("/").map(Number) ?? [];
  return text === undefined ? null : numerator / denominator;
}

async function propertyTables(characters: (CharacterRow | undefined)[]): Promise<UnicodeData["properties"]> {
  const widths = byCodePoint<{ range: string[]; width: string }>("EastAsianWidth");
  const numbers = byCodePoint<{ range: string[]; whole: string }>("extracted/DerivedNumericValues");
  const unassigned = (width: string): CharacterProperties => ["Cn", "", 0, width, 0, null, null, null];
  const current = (code: number): CharacterProperties => {
    const row = characters[code];
    const width = widths[code]?.width ?? "N";
    if (!row) return unassigned(width);
    return [
      row.category,
      row.bidirectionalCategory,
      Number(row.canonicalCombiningClass),
      width,
      Number(row.mirrored === "Y"),
      optionalNumber(row.decimalDigitValue),
      optionalNumber(row.digitValue),
      fraction(numbers[code]?.whole),
    ];
  };

  const aliases = databaseRows<{ property: string; shortName: string; longName: string }>("PropertyValueAliases");
  const oldProperty = async (name: string, shortName: string): Promise<(code: number) => string | undefined> => {
    const values = await unicodeModule<Map<number, string>>(`${name}/index`, OLD_VERSION);
    const short = new Map(
      aliases.filter((row) => row.property === shortName).map((row) => [row.longName, row.shortName]),
    );
    return (code) => short.get(values.get(code)!);
  };
  const [categoryOf, directionOf] = [
    await oldProperty("General_Category", "gc"),
    await oldProperty("Bidi_Class", "bc"),
  ];
  const mirrored = new Set(await unicodeModule<number[]>("Binary_Property/Bidi_Mirrored/code-points", OLD_VERSION));
  const changes = await askReference<Record<number, OldValues>>("tools/unicode/old_values.py");
  const old = (code: number): CharacterProperties => {
    const category = categoryOf(code) ?? "Cn";
    const [, direction, combining, newWidth, , newDecimal, digit, newNumeric] = current(code);
    const [width, decimal, numeric] = changes[code] ?? [newWidth, newDecimal, newNumeric];
    if (category === "Cn") return ["Cn", "", 0, width, 0, decimal, digit, numeric];
    const isMirrored = Number(mirrored.has(code));
    return [category, directionOf(code) ?? direction, combining, width, isMirrored, decimal, digit, numeric];
  };
  return [tabulate(current), tabulate(old)];
}

function nameRuns(characters: (CharacterRow | undefined)[]): UnicodeData["names"] {
  const runs: UnicodeData["names"] = [];
  characters.forEach((row, code) => {
    if (!row || (row.name.startsWith("<") && !row.name.startsWith("<CJK"))) return;
    const name = row.name.startsWith("<") ? "CJK UNIFIED IDEOGRAPH-#" : row.name.replace(`-${row.codepoint}`, "-#");
    const last = runs.at(-1);
    const isNumbered = name.endsWith("#");
    if (last && last[0] + last[1] === code && (isNumbered ? last[2] === name : !last[2].endsWith("#"))) {
      last[1]++;
      if (!isNumbered) last[2] += `;${name}`;
    } else runs.push([code, 1, name]);
  });
  return runs;
}

export async function unicodeDataSource(): Promise<string> {
  const characters = readCharacters();
  const aliases = databaseRows<{ codepoint: string; alias: string }>("NameAliases");
  const sequences = databaseRows<{ name: string; codepointSequence: string[] }>("NamedSequences");
  const corrections =
    databaseRows<Record<"codepoint" | "original" | "unicodeVersion", string>>("NormalizationCorrections");
  const data: UnicodeData = {
    properties: await propertyTables(characters),
    names: nameRuns(characters),
    aliases: aliases.map(({ alias, codepoint }) => [alias, fromHex(codepoint)]),
    sequences: sequences.map(({ name, codepointSequence }) => [name, codepointSequence.map(fromHex)]),
    decompositions: Object.fromEntries(
      characters.flatMap((row, code) =>
        row?.characterDecompositionMapping ? [[code, row.characterDecompositionMapping]] : [],
      ),
    ),
    exclusions: await unicodeModule<number[]>("Binary_Property/Full_Composition_Exclusion/code-points"),
    oldDecompositions: corrections
      .filter(({ unicodeVersion }) => unicodeVersion !== OLD_VERSION)
      .map(({ codepoint, original }) => [fromHex(codepoint), fromHex(original)]),
  };
  return `// Generated by tools/unicode/database.ts.\nexport const UNICODE_JSON: string = ${JSON.stringify(JSON.stringify(data))};\n`;
}
