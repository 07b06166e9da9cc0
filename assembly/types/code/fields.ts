// A code object as the tuple of its stored fields, which is how it is marshalled, compared and rebuilt.

import { codeType, completeCode, PyCode } from "../../eval/code";
import { retain, Value } from "../../heap/references";
import { char } from "../../object/declarations";
import { raise } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { cast, hasType, isSmallInt, tagInt, untagInt } from "../../object/value";
import { bytesType, PyBytes } from "../bytes/bytes";
import { ValueError } from "../exceptions/hierarchy";
import { isStr, PyStr } from "../str/string";
import { newTuple, PyTuple, tupleType } from "../tuple/tuple";

export const CODE_FIELD_COUNT = 15;
/** For each field in the order of host/compiler/bytecode/format.ts: int, bytes, tuple or str. */
const FIELD_KINDS = "iiiiibttbsssibb";

export function fieldsOfCode(code: PyCode): PyTuple | null {
  const fields = newTuple(CODE_FIELD_COUNT);
  if (!fields) return null;
  const items = fields.items;
  items[0] = tagInt(code.argumentCount);
  items[1] = tagInt(code.positionalOnlyCount);
  items[2] = tagInt(code.keywordOnlyCount);
  items[3] = tagInt(code.registerCount);
  items[4] = tagInt(code.flags);
  items[5] = retain(code.bytecode.value);
  items[6] = retain(code.constants.value);
  items[7] = retain(code.localNames.value);
  items[8] = retain(code.localKinds.value);
  items[9] = retain(code.filename.value);
  items[10] = retain(code.name.value);
  items[11] = retain(code.qualifiedName.value);
  items[12] = tagInt(code.firstLine);
  items[13] = retain(code.positions.value);
  items[14] = retain(code.exceptionTable.value);
  return fields;
}

function hasKind(value: Value, kind: u32): bool {
  if (kind == char("i")) return isSmallInt(value) && <u64>untagInt(value) <= <u64>i32.MAX_VALUE;
  // A subclass of bytes could show the verifier another buffer than its own.
  return kind == char("b") ? hasType(value, bytesType) : kind == char("s") ? isStr(value) : hasType(value, tupleType);
}

/** The result is verified when it first runs. */
export function codeFromFields(fields: PyTuple): PyCode | null {
  const items = fields.items;
  let isSound = fields.length == CODE_FIELD_COUNT;
  for (let index = 0; isSound && index < CODE_FIELD_COUNT; index++)
    isSound = hasKind(items[index], FIELD_KINDS.at(index));
  if (!isSound) return raise(ValueError, "code: a field has the wrong type or is out of range");
  using code = newInstance<PyCode>(codeType);
  if (!code) return null;
  code.argumentCount = <i32>untagInt(items[0]);
  code.positionalOnlyCount = <i32>untagInt(items[1]);
  code.keywordOnlyCount = <i32>untagInt(items[2]);
  code.registerCount = <i32>untagInt(items[3]);
  code.flags = <u32>untagInt(items[4]);
  code.bytecode = retain(cast<PyBytes>(items[5]));
  code.constants = retain(cast<PyTuple>(items[6]));
  code.localNames = retain(cast<PyTuple>(items[7]));
  code.localKinds = retain(cast<PyBytes>(items[8]));
  code.filename = retain(cast<PyStr>(items[9]));
  code.name = retain(cast<PyStr>(items[10]));
  code.qualifiedName = retain(cast<PyStr>(items[11]));
  code.firstLine = <i32>untagInt(items[12]);
  code.positions = retain(cast<PyBytes>(items[13]));
  code.exceptionTable = retain(cast<PyBytes>(items[14]));
  if (!completeCode(code)) return null;
  return code;
}
