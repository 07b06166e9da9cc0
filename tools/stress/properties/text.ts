import fc from "fast-check";
import type { Properties } from "./check.ts";
import * as values from "./values.ts";

const { between, bytes, edited, float, index, integer, joined, letter, listOf, maybe, oneOf, py, quoted, scalar } =
  values;
const { small, text, history } = values;

const part = quoted(joined(fc.oneof(oneOf("a b ␣"), letter), 3));
const bound = fc.oneof(index, fc.constant("None"));
const SEARCHES = "find rfind index rindex count startswith endswith";
const CUTS = "split rsplit partition rpartition strip lstrip rstrip removeprefix removesuffix join __contains__ __lt__";
const PLAIN = `lower upper title capitalize swapcase split rsplit splitlines strip expandtabs isalpha isalnum isdigit
  isspace islower isupper istitle isascii __repr__`;
const encoding = oneOf(`'utf-8' 'utf-8' 'utf-8-sig' 'utf-16' 'utf-16-be' 'utf-32-le' 'utf-7' 'ascii' 'latin-1' 'cp1252'
  'unicode_escape' 'raw_unicode_escape'`);
const handler = oneOf("'strict' 'ignore' 'replace' 'backslashreplace' 'surrogateescape' 'surrogatepass'");

function methodsOf(whole: values.Source, piece: values.Source): values.Source {
  return fc.oneof(
    py`${whole}.${oneOf(SEARCHES)}(${piece}${maybe(py`, ${bound}${maybe(py`, ${bound}`)}`)})`,
    py`${whole}.${oneOf(CUTS)}(${piece})`,
    py`${whole}.${oneOf(PLAIN)}()`,
    py`${whole}.${oneOf("split rsplit")}(${fc.oneof(piece, fc.constant("None"))}, ${index})`,
    py`${whole}.replace(${piece}, ${piece}, ${index})`,
    py`${whole}.${oneOf("center ljust rjust")}(${between(-1, 30)}, ${piece}[:1])`,
    py`${whole}.${oneOf("zfill expandtabs splitlines")}(${small})`,
    py`${whole}[${bound}:${bound}:${bound}]`,
  );
}

const slice = py`${maybe(index)}:${maybe(index)}${maybe(py`:${index}`)}`;
const mutation = (item: values.Source, items: values.Source) =>
  fc.oneof(
    py`x[${slice}] = ${fc.oneof(items, fc.constant("x"))}`,
    py`del x[${fc.oneof(slice, index)}]`,
    py`x.${oneOf("append remove count")}(${item})`,
    py`x.insert(${index}, ${item})`,
    py`x.pop(${maybe(index)})`,
    py`x += ${items}`,
    oneOf("x.reverse() x*=2"),
  );

export const STRINGS: Properties = {
  // A string that is wider than it need be would not equal its copy.
  methods: py`(x := ${methodsOf(text, part)}, x == eval(ascii(x)))`,
  bytes: methodsOf(py`${oneOf("bytes bytearray")}(${bytes})`, py`${part}.encode("latin-1", "ignore")`),
  letters: py`${text}.${oneOf("casefold isdecimal isnumeric isidentifier isprintable")}()`,
  translation: py`${text}.translate(str.maketrans({${joined(py`${quoted(letter)}: ${fc.oneof(part, bound)}`, 4, ", ")}}))`,
  normalisation: py`unicodedata.normalize(${oneOf("'NFC' 'NFD' 'NFKC' 'NFKD'")}, ${text})`,
  encoding: py`${text}.encode(${encoding}, ${handler})`,
  decoding: py`damaged(${text}.encode(e := ${encoding}, "replace"), ${values.damage}).decode(e, ${handler})`,
  bytearrays: history(py`bytearray(${bytes})`, mutation(between(0, 256), bytes), 12),
  lists: history(listOf(small, 20), mutation(small, listOf(small, 9)), 12),
};

const formatted = fc.oneof(float, integer, scalar, py`complex(${float}, ${float})`);
const specification = edited(
  fc.tuple(
    maybe(py`${maybe(letter)}${oneOf("< > ^ =")}`),
    ...["+ - ␣", "z", "#", "0", "1 7 12 30", ", _", ".0 .1 .3 .17 .40 .5_ .,"].map((words) =>
      maybe(maybe(oneOf(words))),
    ),
    maybe(oneOf("b c d e E f F g G n o s x X %")),
  ),
  fc.oneof(letter, oneOf(". , _ 99999999999999999999")),
);
const field = py`{${oneOf("␣ 0 1 a 0.real 1[0] a[b] 9").map((name) => name.trim())}${maybe(oneOf("!r !s !a"))}${maybe(
  py`:${fc.oneof(specification, oneOf("{} {1} >{a} {:{}}"))}`,
)}}`;
const conversion = py`%${maybe(maybe(oneOf("(a) (b) (")))}${joined(oneOf("- + ␣ # 0"), 2)}${maybe(oneOf("1 9 25 *"))}${maybe(
  oneOf(".0 .3 .20 .* ."),
)}${oneOf("d i u o x X e E f F g G c r s a b % ld")}`;
const template = (piece: values.Source, stray: string) =>
  quoted(
    edited(
      fc.array(piece, { minLength: 1, maxLength: 2 }).map((all) => [...all.join("")]),
      fc.oneof(letter, oneOf(stray)),
    ),
  );
const operands = fc.oneof(py`(${joined(fc.oneof(small, scalar), 3, ", ", 1)},)`, py`{"a": ${scalar}, b"a": b"x"}`);

export const FORMATS: Properties = {
  specifications: py`format(${formatted}, ${quoted(specification)})`,
  decimals: py`harmless(format, decimal.Decimal(str(${float})), ${quoted(specification)})`,
  fields: py`${template(field, "{ } [ ] . ! :")}.format(${scalar}, ${fc.oneof(small, text)}, a={"b": ${scalar}})`,
  percent: py`${template(conversion, "% ( )")}${maybe(fc.constant('.encode("ascii", "ignore")'))} % ${operands}`,
  dates: py`harmless(datetime.datetime.fromisoformat, ${quoted(
    edited(
      oneOf("2024-02-29T23:59:58.123456+05:30 20240229T2359Z 2020-W53-7␣01:02:03,5-00:00:01 0001-01-01").map((each) => [
        ...each,
      ]),
      oneOf("0 1 9 24 - : + . T W Z é"),
    ),
  )})`,
};
