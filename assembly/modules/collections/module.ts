import { usesDictSlot } from "../../eval/instructions/items";
import { retain, Value } from "../../heap/references";
import { defaultDictType } from "./default-dict";
import { dequeIteratorType, reverseDequeIteratorType } from "./deque-iterators";
import { dequeType } from "./deque";
import { orderedDictType } from "./ordered-dict";
import { startCallMethod } from "../../object/calls";
import { wait } from "../../object/continuation";
import { Deferred, defineModule, Status } from "../../object/declarations";
import { lookupType } from "../../object/lookup";
import { binary, startBinary } from "../../object/operators";
import { startSetItem } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { ABSENT, cast, isSmallInt, MAX_SMALL_INT, None, tagInt, typeOf, untagInt } from "../../object/value";
import {
  dictFind,
  dictInsertNew,
  dictSetHashed,
  dictType,
  FIND_FAILED,
  hashDictKey,
  NOT_FOUND,
  PyDict,
} from "../../types/dict/dict";
import { addTypeToModule, PyModule } from "../../types/module";
import { startSource, startTake } from "../../types/sequences/stepping";
import { tupleGetterType } from "../../types/tuple/tuple-getter";

/** The native parts of `collections`. */
export const collectionsModule = defineModule("_collections");

@moduleSetup
function setUp(module: PyModule): Status {
  return (
    addTypeToModule(module, dequeType) &&
    addTypeToModule(module, dequeIteratorType) &&
    addTypeToModule(module, reverseDequeIteratorType) &&
    addTypeToModule(module, defaultDictType) &&
    addTypeToModule(module, orderedDictType) &&
    addTypeToModule(module, tupleGetterType)
  );
}

function countInDict(dict: PyDict, key: Value): Status {
  const hash = hashDictKey(key);
  const position = hash == -1 ? FIND_FAILED : dictFind(dict, key, hash);
  if (position < 0) return position == NOT_FOUND && dictInsertNew(dict, key, tagInt(1), hash);
  const entry = dict.entry(position);
  if (isSmallInt(entry.value) && entry.value != tagInt(MAX_SMALL_INT)) {
    entry.value = tagInt(untagInt(entry.value) + 1);
    return true;
  }
  using old = retain(entry.value);
  using sum = binary(old, tagInt(1), Slot.Add);
  return sum != 0 && dictSetHashed(dict, key, sum, hash);
}

/** Add one to a mapping's count for each item of an iterable. */
@method("_count_elements")
function countElements(mapping: Value, iterable: Value): Deferred {
  const isPlain: bool =
    usesDictSlot(mapping, Slot.SetItem) && lookupType(typeOf(mapping), "get") == lookupType(dictType, "get");
  using source = wait(startSource(iterable));
  for (let taken = 0; source; taken++) {
    using key = wait(startTake(source, taken));
    if (!key || key == ABSENT) return key ? None : 0;
    if (isPlain) {
      if (!countInDict(cast<PyDict>(mapping), key)) break;
    } else {
      using old = wait(startCallMethod(mapping, "get", key, tagInt(0)));
      using sum = wait(old ? startBinary(old, tagInt(1), Slot.Add) : 0);
      using stored = wait(sum ? startSetItem(mapping, key, sum) : 0);
      if (!stored) break;
    }
  }
  return 0;
}
