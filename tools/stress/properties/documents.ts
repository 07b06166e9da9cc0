import fc from "fast-check";
import type { Properties } from "./check.ts";
import { between, bytes, damage, edited, joined, maybe, oneOf, py, quoted, type Source } from "./values.ts";

const content = fc.oneof(bytes, py`${bytes} * ${between(0, 300)}`, py`random.Random(${between(0, 99)}).randbytes(700)`);
const pieceSize = oneOf("1 3 7 64 99999");

export const BZIP: Properties = {
  "there and back": py`bz2.decompress(bz2.compress(x := ${content}, ${between(1, 9)})) == x`,
  damaged: py`unzipped(damaged(BZIPPED[${between(0, 3)}], ${damage}), ${pieceSize}, ${oneOf("-1 -1 50")})`,
  "wrong bit": py`unzipped(flipped(BZIPPED[${between(0, 3)}], ${fc.noBias(fc.nat(9999))}), ${pieceSize}, -1)`,
};

const name = oneOf("a a b b item x-1.y _z é p:a q:a");
const words = joined(
  oneOf("t t text ␣ ␣ é 😀 &amp; &#65; &#x20ac; > ]").chain((word) => fc.constantFrom(word, word, "\n", "\r\n", "\t")),
  3,
);
const attribute = py` ${name}${oneOf("= = ␣=␣")}${fc.oneof(py`"${words}"`, py`'${words}'`)}`;

function elementOf(depth: number): Source {
  const other = oneOf("<!--c--> <?p␣i?> <![CDATA[<&]]> &e; <b␣xmlns='w'><a/></b>");
  const inside = depth ? joined(fc.oneof(words, elementOf(depth - 1), elementOf(depth - 1), other), 4) : words;
  return fc
    .tuple(name, joined(attribute, 2), oneOf("> > ␣> />"), inside)
    .map(([tag, attributes, end, text]) => `<${tag}${attributes}${end}${end === "/>" ? "" : `${text}</${tag}>`}`);
}

const prolog = py`${maybe(oneOf("<?xml␣version='1.0'?>"))}${maybe(oneOf("<!DOCTYPE␣r␣[<!ENTITY␣e␣'v<b/>'><!ATTLIST␣a␣d␣CDATA␣'1'>]>"))}`;
const whole = py`${prolog}<r xmlns:p="u" xmlns:q="${oneOf("u v v")}">${joined(elementOf(2), 2)}</r>`;
const sign = fc.oneof(
  oneOf(`< > / " ' = & ; : ␣ a 1 - ]]> </a> <a> é ×`),
  fc.constantFrom("\0", "\x0b", "\r", "\ufffe"),
);
const document = py`${quoted(
  edited(
    whole.map((text) => [...text]),
    sign,
  ),
)}.encode()`;

export const XML: Properties = {
  trees: py`xml_tree(${document}, ${pieceSize})`,
  events: py`xml_events(${document}, ${pieceSize}, ${oneOf("None '|'")}, ${oneOf("True False")}, ${oneOf("True False")})`,
  bytes: py`xml_tree(damaged(${document}, ${damage}), ${pieceSize})`,
};
