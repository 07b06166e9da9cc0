// Every start from the image hashes strings with a new key. The build does all that it can of this beforehand.

import { grantFuel } from "../eval/fuel";
import { collectCycles } from "../eval/run";
import { AddressList } from "../heap/address-list";
import { Contents } from "../heap/blocks";
import { Value } from "../heap/references";
import { staticData } from "../heap/static-data";
import { forEachObject } from "../heap/walk";
import { clearLookupCache } from "../object/lookup";
import { cast } from "../object/value";
import { isBytes, PyBytes } from "../types/bytes/bytes";
import { isDict, PyDict, rehashDict } from "../types/dict/dict";
import { isAnySet, PySet, rehashSet } from "../types/set/set";
import { hashKey } from "../types/str/hash";
import { rebuildInternTable } from "../types/str/intern";
import { isStr, PyStr } from "../types/str/string";

/** The static strings, which a walk of the heap does not find. */
export const literals = staticData<AddressList>();
/** The dicts and sets in the image. It is good until the first object is freed. */
const tables = staticData<AddressList>();

function forgetHash(address: usize): void {
  const value = <Value>address;
  if (isStr(value)) cast<PyStr>(value).hash = 0;
  else if (isBytes(value)) cast<PyBytes>(value).hash = 0;
}

function countContainer(_address: usize): void {
  tables.length++;
}

function noteTable(address: usize): void {
  const value = <Value>address;
  if ((isDict(value) && cast<PyDict>(value).length) || isAnySet(value)) tables.push(address);
}

/** After this nothing may run until `rekeyStrings` has. */
export function prepareForRekeying(): void {
  collectCycles(true);
  clearLookupCache();
  // A walk must not allocate, so room for every container is made first.
  forEachObject(Contents.Container, countContainer);
  const count = tables.length;
  for (tables.length = 0; tables.length < count;) tables.push(0);
  tables.length = 0;
  forEachObject(Contents.Container, noteTable);
  forEachObject(Contents.Leaf, forgetHash);
  forEachObject(Contents.Container, forgetHash);
  while (literals.length) forgetHash(literals.pop());
  literals.reset();
  grantFuel(0);
}

export function rekeyStrings(first: u64, second: u64): void {
  hashKey.first = first;
  hashKey.second = second;
  rebuildInternTable();
  while (tables.length) {
    const table = <Value>tables.pop();
    if (isDict(table)) rehashDict(cast<PyDict>(table));
    else rehashSet(cast<PySet>(table));
  }
  tables.reset();
}
