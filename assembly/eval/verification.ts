// Code that did not come straight from the compiler goes to the host's verifier before it first runs.

import { codeType, PyCode } from "./code";
import { Value } from "../heap/references";
import { showStr, Status } from "../object/declarations";
import { raise } from "../object/errors";
import { cast, hasType, None, tagInt, valueOf } from "../object/value";
import { callHost } from "../system/host";
import { SystemError } from "../types/exceptions/hierarchy";
import { listAppendOwned, newList } from "../types/list/list";
import { strType } from "../types/str/string";
import { PyTuple, tupleOf, tupleType } from "../types/tuple/tuple";

/** All that the verifier needs to know of a constant, with a count for the last two. */
const enum ConstantKind {
  Other,
  String,
  Names,
  Code,
}

function holdsOnlyStrings(tuple: PyTuple): bool {
  for (let index = 0; index < tuple.length; index++) if (!hasType(tuple.items[index], strType)) return false;
  return true;
}

function describeConstant(constant: Value): PyTuple | null {
  if (hasType(constant, codeType)) return tupleOf(tagInt(ConstantKind.Code), tagInt(cast<PyCode>(constant).freeCount));
  if (hasType(constant, tupleType) && holdsOnlyStrings(cast<PyTuple>(constant))) {
    return tupleOf(tagInt(ConstantKind.Names), tagInt(cast<PyTuple>(constant).length));
  }
  return tupleOf(tagInt(hasType(constant, strType) ? ConstantKind.String : ConstantKind.Other));
}

export function verifyCode(code: PyCode): Status {
  using constants = newList();
  using counts = tupleOf(
    tagInt(code.argumentCount),
    tagInt(code.positionalOnlyCount),
    tagInt(code.keywordOnlyCount),
    tagInt(code.registerCount),
    tagInt(<i32>code.flags),
  );
  if (!constants || !counts) return false;
  for (let index = 0; index < code.constants.length; index++) {
    if (!listAppendOwned(constants, valueOf(describeConstant(code.constants.items[index])))) return false;
  }
  const kinds = code.localKinds.value;
  using problem = callHost(
    "verify",
    counts.value,
    code.bytecode.value,
    kinds,
    code.exceptionTable.value,
    constants.value,
  );
  if (!problem) return false;
  if (problem != None) return raise(SystemError, `code object '${code.name}' is malformed: ${showStr(problem)}`);
  code.isVerified = true;
  return true;
}
