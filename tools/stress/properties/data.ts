import fc from "fast-check";
import type { Properties } from "./check.ts";
import * as values from "./values.ts";

const { between, bytes, damage, edited, float, index, integer, joined, letter, maybe, nested, oneOf, py, quoted } =
  values;
const { scalar, small } = values;

const code = oneOf("x c b B ? h H i I q Q e f d s p F D");
// The sizes of the native codes are the platform's.
const layout = quoted(
  py`${oneOf("< > = !")}${edited(fc.array(py`${maybe(between(0, 9))}${code}`, { maxLength: 4 }), oneOf("␣ l L n P z < é 3 99999999999999999999"))}`,
);

export const STRUCT: Properties = {
  sizes: py`struct.calcsize(${fc.oneof(layout, quoted(joined(py`${maybe(between(0, 9))}${oneOf("x c b h i l q n N P e f d s")}`, 5)))})`,
  packing: py`struct.pack("${oneOf("< > @")}${maybe(between(0, 2))}${code}", ${fc.oneof(integer, float, bytes, scalar)})`,
  "there and back": py`(x := struct.unpack_from(f := ${layout}, (${bytes} + b"\\x81") * 40, ${small}), struct.pack(f, *x))`,
  into: py`(x := bytearray(${between(0, 20)}), struct.pack_into(${layout}, x, ${index}, ${joined(small, 2, ", ")}))`,
  iteration: py`[*struct.iter_unpack(${layout}, ${bytes})]`,
};

const token = fc.oneof(
  letter,
  oneOf(String.raw`[ ] { } : , " \ \u \ud800 \udc00 \u00e9 \n - . e E+ 0 1 1e999 null true NaN -Infinity ␣`),
);
const document = fc.jsonValue({ maxDepth: 3, stringUnit: letter }).map((value) => [...JSON.stringify(value)]);

export const JSON_TEXTS: Properties = {
  reading: py`json.loads(${quoted(fc.oneof(edited(document, token), joined(token, 8)))}${maybe(
    oneOf(",strict=False ,object_pairs_hook=tuple ,object_hook=len ,parse_float=str,parse_int=str,parse_constant=str"),
  )})`,
  writing: py`json.dumps(${nested(scalar)}${maybe(oneOf(",indent=2 ,indent='é' ,separators=(',',':')"))}${maybe(
    oneOf(",ensure_ascii=False ,allow_nan=False ,skipkeys=True"),
  )})`,
};

const stored = nested(
  fc.oneof(scalar, bytes, py`complex(${float}, 1)`, py`frozenset({${small}, 20})`, oneOf("... {1}")),
);
// Version 2 and those before it share nothing, so their bytes do not depend on reference counts.
const version = between(0, 2);

export const MARSHAL: Properties = {
  writing: py`marshal.dumps(${stored}, ${version})`,
  "there and back": py`marshal.loads(marshal.dumps([x := ${stored}, x], ${between(0, 5)}))`,
  damaged: py`or_refused(unmarshalled, damaged(marshal.dumps(${stored}, ${version}), ${damage}))`,
  shared: py`harmless(marshal.loads, damaged(marshal.dumps([x := ${stored}, (x, x), slice(x), {0: x}]), ${damage}))`,
};

export const PICKLE: Properties = {
  "there and back": py`unpickled(pickle.dumps([x := ${stored}, x], ${between(0, 5)}))`,
  damaged: py`harmless(unpickled, damaged(pickle.dumps([x := ${stored}, x, Bag(), bytearray(2)], ${between(0, 5)}), ${damage}))`,
};
