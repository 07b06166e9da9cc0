// A dict's `[]`.

import { retain, Value } from "../../heap/references";
import { startCallSpecial } from "../../object/calls";
import { Deferred, Status } from "../../object/declarations";
import { raiseWith } from "../../object/errors";
import { lookupType } from "../../object/lookup";
import { Slot } from "../../object/slots";
import { ABSENT } from "../../object/value";
import { dictDelete, dictGet, dictSet, dictType, PyDict } from "./dict";
import { KeyError } from "../exceptions/hierarchy";

/** A missing key: `__missing__` if a subclass has it, and otherwise KeyError. */
export function startMissingKey(dict: PyDict, key: Value): Deferred {
  const hook = dict.type == dictType ? 0 : lookupType(dict.type, "__missing__");
  return hook ? startCallSpecial(hook, dict.value, key) : raiseWith(KeyError, key);
}

@slot(Slot.GetItem)
function getDictItem(self: PyDict, key: Value): Deferred {
  const value = dictGet(self, key);
  return value == ABSENT ? startMissingKey(self, key) : retain(value);
}

@slot(Slot.SetItem)
function setDictItem(self: PyDict, key: Value, value: Value): Status {
  if (value) return dictSet(self, key, value);
  const deleted = dictDelete(self, key);
  if (!deleted) return raiseWith(KeyError, key);
  return deleted > 0;
}
