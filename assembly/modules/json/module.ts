import { Value } from "../../heap/references";
import { jsonEncoderType } from "./encoder";
import { jsonScannerType, prepareJsonKeys } from "./scanner";
import { addJsonString, findJsonSpecial, jsonStringEnd, readJsonString } from "./strings";
import { Index } from "../../object/conversions";
import { defineModule, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { cast, tagInt, typeName, valueOf } from "../../object/value";
import { TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { addToModule, PyModule } from "../../types/module";
import { newBuilder } from "../../types/str/builder";
import { isStr, PyStr } from "../../types/str/string";
import { pairOf, PyTuple } from "../../types/tuple/tuple";

/** The native parts of `json`. */
export const jsonModule = defineModule("_json");

@moduleSetup
function setUp(module: PyModule): Status {
  return (
    prepareJsonKeys() &&
    addToModule(module, "make_scanner", jsonScannerType.value) &&
    addToModule(module, "make_encoder", jsonEncoderType.value)
  );
}

export function checkJsonText(value: Value): Status {
  if (!isStr(value)) return raise(TypeError, `first argument must be a string, not ${typeName(value)}`);
  return true;
}

/** Read the JSON string whose opening quote is just before `end`. Give it, and the index after its closing quote. */
@method
function scanstring(string: Value, end: Index, strict: bool = true): PyTuple | null {
  if (!checkJsonText(string)) return null;
  const text = cast<PyStr>(string);
  if (<u64>end > <u64>text.length) return raise(ValueError, "end is out of bounds");
  const result = readJsonString(text, <i32>end, findJsonSpecial(text, <i32>end), strict);
  return pairOf(valueOf(result), tagInt(jsonStringEnd.position));
}

/** A string as JSON. */
@method
function encodeBasestring(string: Value): PyStr | null {
  return checkJsonText(string) ? addJsonString(newBuilder(), cast<PyStr>(string), false).finish() : null;
}

/** A string as JSON, in ASCII. */
@method
function encodeBasestringAscii(string: Value): PyStr | null {
  return checkJsonText(string) ? addJsonString(newBuilder(), cast<PyStr>(string), true).finish() : null;
}
