// Makes the runtime out of nothing. This runs once, in the build, which saves the memory that it leaves.

import { literals } from "./rekey";
import { grantFuel } from "../eval/fuel";
import { importing } from "../eval/imports";
import { beginRun } from "../eval/scheduler";
import { initializeThread, interpreter } from "../eval/thread";
import { defineMembers, defineTypes } from "../generated/registry";
import { initializeHeap } from "../heap/blocks";
import { collector, scheduleCollection } from "../heap/collector";
import { retain } from "../heap/references";
import { sysModule } from "../modules/sys/module";
import { startCallImported } from "../object/calls";
import { builtinsModule } from "../object/core-modules";
import { char, Deferred } from "../object/declarations";
import { prepareSpareErrors } from "../object/errors";
import { invalidateType, lookupType } from "../object/lookup";
import { ModuleDefinition } from "../object/native";
import { completeStaticType, layOutStaticType, prepareStaticType, registry } from "../object/registry";
import { updateSlots } from "../object/slot-dispatch";
import { initializeSlotNames } from "../object/slots";
import { dictGetString, dictSet, newDict, PyDict } from "../types/dict/dict";
import { listType } from "../types/list/list";
import { newNativeModule, PyModule } from "../types/module";
import { initializeSingletons } from "../types/singletons";
import { internOwned } from "../types/str/intern";
import { PyStr, strType } from "../types/str/string";

/** Where tools/core/static-data.ts keeps the head of the chain of string literals. */
const FIRST_LITERAL: usize = 256;

function looksLikeName(text: PyStr): bool {
  for (let index = 0; index < text.length; index++) {
    const character = text.at(index);
    if ((character | 32) - char("a") >= 26 && character - char("0") >= 10 && character != char("_")) return false;
  }
  return true;
}

function initializeLiterals(): void {
  for (let text = load<PyStr | null>(FIRST_LITERAL); text;) {
    const literal: PyStr = text;
    text = changetype<PyStr | null>(literal.type);
    literal.type = strType;
    literals.push(changetype<usize>(literal));
    if (literal.length == 1 || looksLikeName(literal)) internOwned(literal);
  }
}

function initializeTypes(): void {
  defineTypes();
  for (let type = registry.firstType; type; type = type.nextStatic) layOutStaticType(type);
  initializeSingletons();
  initializeLiterals();
  initializeSlotNames();
  for (let type = registry.firstType; type; type = type.nextStatic) prepareStaticType(type);
  defineMembers();
  for (let type = registry.firstType; type; type = type.nextStatic) completeStaticType(type);
  for (let type = registry.firstType; type; type = type.nextStatic) {
    invalidateType(type);
    updateSlots(type);
  }
}

function addNativeModule(definition: ModuleDefinition): PyDict {
  using module = changetype<PyModule>(newNativeModule(definition));
  dictSet(interpreter.modules, definition.name.value, module.value);
  return retain(module.dict);
}

/** What is left of the boot is Python. */
export function startBoot(): Deferred {
  initializeHeap();
  initializeThread();
  beginRun();
  grantFuel(i32.MAX_VALUE);
  initializeTypes();
  prepareSpareErrors();
  interpreter.modules = changetype<PyDict>(newDict());
  interpreter.builtins = addNativeModule(builtinsModule);
  interpreter.length = retain(dictGetString(interpreter.builtins, "len"));
  interpreter.isInstance = retain(dictGetString(interpreter.builtins, "isinstance"));
  interpreter.listAppend = retain(lookupType(listType, "append"));
  collector.isEnabled = true;
  scheduleCollection();
  importing.builtin = retain(dictGetString(interpreter.builtins, "__import__"));
  interpreter.sys = addNativeModule(sysModule);
  return startCallImported("_boot", "boot");
}
