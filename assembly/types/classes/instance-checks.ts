// `isinstance` and `issubclass`. Each function gives True or False.

import { spendFuel } from "../../eval/fuel";
import { chargeForItems } from "../../eval/limits";
import { enterNative, leaveNative } from "../../eval/stack";
import { Owned, Value } from "../../heap/references";
import { getOptionalAttribute, hasGenericGetAttribute, startGetOptionalAttribute } from "../../object/attributes";
import { startCallSpecial } from "../../object/calls";
import { begin, wait } from "../../object/continuation";
import { builtinsModule } from "../../object/core-modules";
import { Deferred, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { lookupAddress, lookupType } from "../../object/lookup";
import { startTruth } from "../../object/protocols";
import { isInstance, isSubtype, isType, objectType, PyType, typeType } from "../../object/type";
import { ABSENT, boolValue, cast, False, hasType, True, typeOf } from "../../object/value";
import { PyAlias } from "../aliases/generic-alias";
import { unionType } from "../aliases/union";
import { TypeError } from "../exceptions/hierarchy";
import { itemCountOf } from "../list/list";
import { PyStr } from "../str/string";
import { isTuple, PyTuple } from "../tuple/tuple";

/** The `__bases__` of something that acts as a class, or ABSENT. */
function claimedBases(candidate: Value): Owned {
  using bases = getOptionalAttribute(candidate, "__bases__");
  if (bases && !isTuple(bases)) return ABSENT;
  return bases;
}

function checkActsAsClass(candidate: Value, complaint: PyStr): Status {
  using bases = claimedBases(candidate);
  if (bases == ABSENT) return raise(TypeError, complaint);
  return bases != 0;
}

function claimsAncestor(derived: Value, ancestor: Value): Value {
  if (derived == ancestor) return True;
  using bases = spendFuel(1) ? claimedBases(derived) : 0;
  if (!bases || bases == ABSENT) return bases ? False : 0;
  if (!enterNative()) return 0;
  let answer = False;
  for (let index = 0; answer == False && index < itemCountOf(bases); index++) {
    answer = claimsAncestor(cast<PyTuple>(bases).items[index], ancestor);
  }
  leaveNative();
  return answer;
}

/** Whether the `__class__` of this type's instances is sure to be the type. */
@inline
function reportsOwnClass(type: PyType): bool {
  return hasGenericGetAttribute(type) && lookupAddress(type, "__class__") == lookupAddress(objectType, "__class__");
}

/** Whether the object is an instance of this class, with no regard for overrides. */
@method("__instancecheck__", typeType)
function startPlainInstanceCheck(self: Value, instance: Value): Deferred {
  if (isType(self) && isInstance(instance, cast<PyType>(self))) return True;
  if (!isType(self) && !checkActsAsClass(self, "isinstance() arg 2 must be a type, a tuple of types, or a union"))
    return 0;
  if (isType(self) && reportsOwnClass(typeOf(instance))) return False;
  using claimed = wait(startGetOptionalAttribute(instance, "__class__"));
  if (!claimed || claimed == ABSENT) return claimed ? False : 0;
  if (!isType(self)) return claimsAncestor(claimed, self);
  return boolValue(isType(claimed) && isSubtype(cast<PyType>(claimed), cast<PyType>(self)));
}

/** Whether a class derives from this one, with no regard for overrides. */
@method("__subclasscheck__", typeType)
function plainSubclassCheck(self: Value, subclass: Value): Value {
  if (isType(self) && isType(subclass)) return boolValue(isSubtype(cast<PyType>(subclass), cast<PyType>(self)));
  const areClasses =
    checkActsAsClass(subclass, "issubclass() arg 1 must be a class") &&
    checkActsAsClass(self, "issubclass() arg 2 must be a class, a tuple of classes, or a union");
  return areClasses ? claimsAncestor(subclass, self) : 0;
}

function startNestedCheck(subject: Value, classes: Value, isForInstance: bool): Deferred {
  if (!spendFuel(1) || !enterNative()) return 0;
  const started = begin(startCheck(subject, classes, isForInstance));
  leaveNative();
  return started;
}

function startCheck(subject: Value, classes: Value, isForInstance: bool): Deferred {
  if (isForInstance && typeOf(subject).value == classes) return True;
  const choices: Value = hasType(classes, unionType) ? cast<PyAlias>(classes).args.value : classes;
  if (isTuple(choices)) {
    chargeForItems(itemCountOf(choices));
    for (let index = 0; index < itemCountOf(choices); index++) {
      const choice: Value = cast<PyTuple>(choices).items[index];
      const answer = wait(
        isForInstance && hasType(choice, typeType)
          ? startPlainInstanceCheck(choice, subject)
          : startNestedCheck(subject, choice, isForInstance),
      );
      if (answer != False) return answer;
    }
    return False;
  }
  const hook: Value = hasType(classes, typeType)
    ? 0
    : lookupType(typeOf(classes), isForInstance ? "__instancecheck__" : "__subclasscheck__");
  if (!hook) return isForInstance ? startPlainInstanceCheck(classes, subject) : plainSubclassCheck(classes, subject);
  using verdict = wait(startCallSpecial(hook, classes, subject));
  return verdict ? startTruth(verdict) : 0;
}

/** Whether the object is an instance of a class, or of any in a tuple or union. */
@method("isinstance", builtinsModule)
export function startIsInstance(obj: Value, classOrTuple: Value): Deferred {
  return startCheck(obj, classOrTuple, true);
}

/** Whether a class derives from another, or from any in a tuple or union. */
@method("issubclass", builtinsModule)
export function startIsSubclass(cls: Value, classOrTuple: Value): Deferred {
  if (hasType(classOrTuple, typeType) && isType(cls))
    return boolValue(isSubtype(cast<PyType>(cls), cast<PyType>(classOrTuple)));
  return startCheck(cls, classOrTuple, false);
}
