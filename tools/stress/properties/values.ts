// Generators of Python expressions, which the properties are made from.
import fc from "fast-check";

export type Source = fc.Arbitrary<string>;

/** One of the words. A line may hold many, between spaces, and "␣" stands for a space in one. */
export const oneOf = (words: string): Source =>
  fc.constantFrom(...words.split(/ +|\n */).flatMap((word) => (word ? [word.replaceAll("␣", " ")] : [])));

/** A template whose holes are generated. */
export function py(texts: TemplateStringsArray, ...holes: fc.Arbitrary<string | number>[]): Source {
  return fc.tuple(...holes).map((values) => String.raw({ raw: texts }, ...values));
}

export const joined = (part: Source, maxLength: number, separator = "", minLength = 0): Source =>
  fc.array(part, { minLength, maxLength, size: "max" }).map((parts) => parts.join(separator));
export const listOf = (item: Source, maxLength: number): Source => py`[${joined(item, maxLength, ", ")}]`;
export const maybe = (part: Source): Source => fc.oneof(fc.constant(""), part);
export const between = (min: number, max: number): Source => fc.integer({ min, max }).map(String);

export function quote(text: string): string {
  const escape = (letter: string): string => `\\U${letter.codePointAt(0)!.toString(16).padStart(8, "0")}`;
  const short: Record<string, string> = { "\n": "\\n", '"': '\\"', "\\": "\\\\" };
  return `"${text.replace(/[^ -~]|["\\]/gu, (letter) => short[letter] ?? escape(letter))}"`;
}

export const quoted = (text: Source): Source => text.map(quote);

/** A sequence in which a few parts have been dropped, replaced or put in. */
export function edited(whole: fc.Arbitrary<string[]>, part: Source): Source {
  const edits = fc.array(fc.tuple(fc.noBias(fc.nat(9999)), fc.nat(2), maybe(part)), { maxLength: 3 });
  return fc.tuple(whole, edits).map(([original, changes]) => {
    const parts = [...original];
    for (const [at, dropped, added] of changes) parts.splice(at % (parts.length + 1), dropped, added);
    return parts.join("");
  });
}

/** For `damaged` in answers.py. */
export const damage = listOf(
  py`(${fc.noBias(fc.nat(9999))}, ${fc.nat(3)}, ${fc.oneof(between(0, 255), oneOf("0 1 2 127 128 255"))})`,
  3,
);

const signed = (magnitude: Source): Source => py`(${oneOf("+ -")}(${magnitude}))`;
const edges = oneOf("7 8 15 16 29 30 31 32 33 52 53 54 61 62 63 64 65 96 127 128 192 1023 1024");

export const small = between(-4, 12);
export const integer = fc.oneof(
  py`(${small})`,
  signed(py`2**${edges} + ${between(-2, 2)}`),
  signed(fc.bigInt({ min: 0n, max: 1n << 64n }).map(String)),
  signed(fc.bigInt({ min: 0n, max: 1n << 300n }).map(String)),
);
/** Long enough for the subquadratic methods. */
export const hugeInteger = signed(py`bits(${between(1, 60_000)}, ${fc.nat(999)})`);
/** It is small, or else too large to be tried as a size. */
export const index = fc.oneof(
  { arbitrary: small, weight: 6 },
  { arbitrary: signed(oneOf("2**63-1 2**64")), weight: 1 },
);

function floatLiteral(number: number): string {
  if (!Number.isFinite(number)) return `float("${number}")`;
  return `(${Object.is(number, -0) ? "-0.0" : number.toExponential()})`;
}

export const float = fc.oneof(
  fc.double().map(floatLiteral),
  fc.double({ min: -1e6, max: 1e6 }).map(floatLiteral),
  py`(${between(-99_999, 99_999)} / ${oneOf("1 2 8 10 100 1000")})`,
  signed(py`2.0**${between(-1074, 1023)}`),
  signed(oneOf("0.0 0.5 1.0 1e15 1e16 1e22 1e23 2.0**53 2.0**62 2.0**63 1e308 5e-324 float('inf') float('nan')")),
);

export const letter = fc.oneof(
  { arbitrary: fc.constantFrom(..."aab AB1_,\n"), weight: 5 },
  { arbitrary: fc.constantFrom(..."\t\r\0\x1c\x85\xa0'\"\\éßÿµİǅΣςﬁ²٣€\u0301\u2028\ud800😀𐐀"), weight: 3 },
  { arbitrary: fc.nat(0x1ffff).map((code) => String.fromCodePoint(code)), weight: 1 },
);
export const text = fc.oneof(
  quoted(joined(letter, 12)),
  quoted(joined(oneOf("a b ␣"), 40)),
  py`(${quoted(joined(letter, 4))} * ${between(0, 40)} + ${quoted(joined(letter, 3))})`,
);
export const bytes = fc.oneof(
  fc.uint8Array({ maxLength: 24 }).map((data) => `bytes.fromhex("${Buffer.from(data).toString("hex")}")`),
  py`${text}.encode("utf-8", "replace")`,
);
export const scalar = fc.oneof(oneOf("None True False"), integer, float, text);

/** Lists, tuples and dicts of these. */
export function nested(leaf: Source, depth = 3): Source {
  if (!depth) return leaf;
  const item = nested(leaf, depth - 1);
  const pairs = joined(py`${fc.oneof(text, scalar)}: ${item}`, 3, ", ");
  return fc.oneof(leaf, listOf(item, 4), py`tuple(${listOf(item, 3)})`, py`{${pairs}}`);
}

/** Statements that are applied to `x` in turn. */
export const history = (first: Source, step: Source, most: number): Source =>
  py`history(${first}, ${listOf(quoted(step), most)})`;
