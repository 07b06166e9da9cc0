// The fast path of `_tokenize`, for a line of simple tokens. It leaves any other to the compiler's tokenizer.

import { spendFuel } from "../eval/fuel";
import { Owned, Value } from "../heap/references";
import { syntaxModule } from "./syntax";
import { char } from "../object/declarations";
import { None, tagInt } from "../object/value";
import { listAppendOwned, PyList } from "../types/list/list";
import { PyStr, substring } from "../types/str/string";
import { findCharacter } from "../types/text/search";
import { tupleOf } from "../types/tuple/tuple";

/** As the `token` module numbers them. */
const enum TokenNumber {
  Name = 1,
  Number = 2,
  String = 3,
  Newline = 4,
  Operator = 55,
  Comment = 65,
  BlankNewline = 66,
}

const MAX_BRACKETS = 200;

function isAmong(character: u32, characters: PyStr): bool {
  return findCharacter(characters.data, characters.length, 0, character) >= 0;
}

@inline
function isWordCharacter(character: u32): bool {
  return (character | 32) - char("a") < 26 || character - char("0") < 10 || character == char("_");
}

/** Each of these gives 0 to decline. The line ends with its only line feed, so none can pass that. */
function endOfNumber(line: PyStr, index: i32): i32 {
  while (line.at(index) - char("0") < 10) index++;
  if (line.at(index) == char(".")) for (index++; line.at(index) - char("0") < 10;) index++;
  return isWordCharacter(line.at(index)) ? 0 : index;
}

function endOfString(line: PyStr, start: i32): i32 {
  const quote = line.at(start);
  for (let index = start + 1; index < line.length; index++) {
    if (line.at(index) == quote) return line.at(index + 1) == quote ? 0 : index + 1;
    if (line.at(index) == char("\\")) index++;
  }
  return 0;
}

function endOfOperator(line: PyStr, start: i32): i32 {
  const first = line.at(start);
  const second = line.at(start + 1);
  if (first == char(".")) return second == first || second - char("0") < 10 ? 0 : start + 1;
  if (isAmong(first, "()[]{},;~")) return start + 1;
  if (!isAmong(first, "=+-*/%&|^<>@:!")) return 0;
  if (first == char("-") && second == char(">")) return start + 2;
  const end = start + (first == second && isAmong(first, "*/<>") ? 2 : 1);
  return end + <i32>(line.at(end) == char("="));
}

/** Add the tokens of a line from `start` on to a list. Return how many brackets are then open, or None to decline. */
@method(syntaxModule)
function addPlainTokens(tokens: PyList, line: PyStr, start: i32, number: Value, depth: i32): Owned {
  const last = line.length - 1;
  if (start < 0 || start > last || line.at(last) != char("\n")) return None;
  const isBlank = line.at(start) == char("#") || start == last;
  while (start <= last) {
    const first = line.at(start);
    let end = start + 1;
    let kind = TokenNumber.Operator;
    if (first == char(" ")) {
      start++;
      continue;
    } else if (start == last) {
      kind = isBlank || depth ? TokenNumber.BlankNewline : TokenNumber.Newline;
    } else if (first == char("#")) {
      kind = TokenNumber.Comment;
      end = last;
    } else if (first - char("0") < 10) {
      kind = TokenNumber.Number;
      end = endOfNumber(line, start);
    } else if (isWordCharacter(first)) {
      kind = TokenNumber.Name;
      while (isWordCharacter(line.at(end))) end++;
      if (line.at(end) == char('"') || line.at(end) == char("'")) end = 0;
    } else if (first == char('"') || first == char("'")) {
      kind = TokenNumber.String;
      end = endOfString(line, start);
    } else {
      end = endOfOperator(line, start);
      depth += <i32>isAmong(first, "([{") - <i32>isAmong(first, ")]}");
    }
    if (!end || depth < 0 || depth >= MAX_BRACKETS) return None;
    using text = spendFuel(8 + ((end - start) >> 3)) ? substring(line, start, end) : null;
    using from = text ? tupleOf(number, tagInt(start)) : null;
    using to = from ? tupleOf(number, tagInt(end)) : null;
    const token = to ? tupleOf(tagInt(kind), text!.value, from!.value, to.value, line.value) : null;
    if (!token || !listAppendOwned(tokens, token.value)) return 0;
    start = end;
  }
  return tagInt(depth);
}
