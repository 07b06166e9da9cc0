import fc from "fast-check";
import type { Properties } from "./check.ts";
import { between, damage, edited, joined, maybe, oneOf, py, quoted, type Source } from "./values.ts";

const atom = oneOf(String.raw`a a a b b c ab A . . \w \W \d \s \S [ab] [^a] [a-c1] [^\w] [é-😀] é ß K ſ 😀 \n`);
const anchor = oneOf(String.raw`^ $ \b \B \A \Z \1 (?<=a) (?<!b) (?<=\w{2}) (?!) ()`);
const repeat = py`${oneOf("* + ? {2} {0,2} {1,3} {2,} {0}")}${maybe(oneOf("? +"))}`;

function patternOf(depth: number): Source {
  const item = py`${atom}${maybe(repeat)}`;
  if (!depth) return joined(fc.oneof(item, item, item, anchor), 3);
  const inner = patternOf(depth - 1);
  const group = py`${oneOf("( ( ( (?: (?: (?> (?= (?! (?i: (?(1)")}${joined(inner, 2, "|", 1)})${maybe(repeat)}`;
  return joined(fc.oneof(item, group, group), 3, "", 1);
}

const pattern = fc.oneof(patternOf(1), patternOf(2));
const flags = oneOf("0 0 0 re.I re.M re.S re.A|re.I");
const subject = quoted(
  joined(
    oneOf("a a a b b c A 1 ␣ é É k s 😀").map((each) => each.replace("k", "\n")),
    9,
  ),
);
const compiled = py`re.compile(${quoted(pattern)}, ${flags})`;

export const REGEX: Properties = {
  matching: py`spans(${compiled}.${oneOf("match search search fullmatch")}(${subject}${maybe(py`, ${between(0, 3)}, ${between(0, 9)}`)}))`,
  scanning: py`${compiled}.${oneOf("findall split")}(${subject})`,
  replacing: py`${compiled}.subn(${quoted(joined(oneOf(String.raw`- é \1 \g<0> \n \2 \ \g<`), 3))}, ${subject})`,
  bytes: py`re.findall(${quoted(pattern)}.encode(), ${subject}.encode(), ${flags})`,
  syntax: py`re.findall(${quoted(
    edited(
      pattern.map((each) => [...each]),
      oneOf(String.raw`( ) [ ] { } \ | * ? - ^`),
    ),
  )}, ${subject})`,
  programs: py`harmless(run_forged_pattern, ${quoted(pattern)}, ${flags}, ${damage}, ${subject})`,
};
