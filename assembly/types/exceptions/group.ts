// Exception groups. Splitting them is in host/python/_exception_groups.py.

import { release, retain, Value } from "../../heap/references";
import { startCall, startCallImported } from "../../object/calls";
import { settle } from "../../object/continuation";
import { Deferred, showRepr, showStr } from "../../object/declarations";
import { errorOccurred, raise } from "../../object/errors";
import { isSequenceLike } from "../../object/iteration";
import { invalidateType } from "../../object/lookup";
import { newInstance } from "../../object/memory";
import { plural } from "../../object/native";
import { reprOf } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { isInstance, isSubtype, linkToBases, PyType, unlinkFromBases } from "../../object/type";
import { Keywords, typeName, Vector } from "../../object/value";
import { addWeakReferenceAccessor } from "../classes/layout";
import { dictSet } from "../dict/dict";
import { setExceptionArguments } from "./base";
import { BaseExceptionGroup, Exception, ExceptionGroup, TypeError, ValueError } from "./hierarchy";
import { isException, PyExceptionGroup } from "./structs";
import { isList, itemCountOf, itemsOf, startListOf, startTupleOf } from "../list/list";
import { isStr, PyStr } from "../str/string";
import { isTuple, tupleOf } from "../tuple/tuple";

/** A static type is declared with one base. Exception adds nothing to the layout or the slots, so it can come later. */
export function completeExceptionGroup(): void {
  unlinkFromBases(ExceptionGroup);
  invalidateType(ExceptionGroup);
  release(ExceptionGroup.bases);
  release(ExceptionGroup.mro);
  ExceptionGroup.bases = tupleOf(BaseExceptionGroup.value, Exception.value)!;
  const inherited = BaseExceptionGroup.mro!.items;
  ExceptionGroup.mro = tupleOf(ExceptionGroup.value, inherited[0], Exception.value, inherited[1], inherited[2]);
  linkToBases(ExceptionGroup);
  // It has what a class statement would have given it.
  addWeakReferenceAccessor(ExceptionGroup);
  dictSet(ExceptionGroup.dict, "__module__".value, "builtins".value);
}

@slot(Slot.Construct, BaseExceptionGroup)
function construct(type: PyType, args: Vector, count: i32, keywords: Keywords): PyExceptionGroup | null {
  if (count != 2) return raise(TypeError, `BaseExceptionGroup.__new__() takes exactly 2 arguments (${count} given)`);
  if (!isStr(args[0]))
    return raise(TypeError, `BaseExceptionGroup.__new__() argument 1 must be str, not ${typeName(args[0])}`);
  if (!isSequenceLike(args[1])) return raise(TypeError, "second argument (exceptions) must be a sequence");
  using text = isList(args[1]) || isTuple(args[1]) ? null : reprOf(args[1]);
  using members = errorOccurred() ? 0 : settle(startTupleOf(args[1]));
  if (!members) return null;
  if (!itemCountOf(members)) return raise(ValueError, "second argument (exceptions) must be a non-empty sequence");
  let areAllOrdinary = true;
  for (let index = 0; index < itemCountOf(members); index++) {
    const member = itemsOf(members)[index];
    if (!isException(member))
      return raise(ValueError, `Item ${index} of second argument (exceptions) is not an exception`);
    areAllOrdinary = areAllOrdinary && isInstance(member, Exception);
  }
  if (!areAllOrdinary && isSubtype(type, Exception)) {
    if (type == ExceptionGroup) return raise(TypeError, "Cannot nest BaseExceptions in an ExceptionGroup");
    return raise(TypeError, `Cannot nest BaseExceptions in '${type.fullName}'`);
  }
  using group = newInstance<PyExceptionGroup>(type == BaseExceptionGroup && areAllOrdinary ? ExceptionGroup : type);
  if (!group || !setExceptionArguments(group, args, count)) return null;
  group.message = retain(args[0]);
  group.exceptions = retain(members);
  group.sequenceText = retain(text);
  return group;
}

@slot(Slot.Str, BaseExceptionGroup)
function describe(self: PyExceptionGroup): PyStr | null {
  const count = itemCountOf(self.exceptions);
  return `${showStr(self.message)} (${count} sub-exception${plural(count)})`;
}

@slot(Slot.Repr, BaseExceptionGroup)
function represent(self: PyExceptionGroup): PyStr | null {
  const text = self.sequenceText;
  if (text) return `${self.type.name}(${showRepr(self.message)}, ${text})`;
  // The list that it was given may have changed since.
  const wasGivenList = self.args.length == 2 && isList(self.args.items[1]);
  using members = wasGivenList ? settle(startListOf(self.exceptions)) : retain(self.exceptions);
  return members ? `${self.type.name}(${showRepr(self.message)}, ${showRepr(members)})` : null;
}

/** Return a group with the same message and other exceptions. */
@method(BaseExceptionGroup)
function derive(self: PyExceptionGroup, excs: Value): Deferred {
  return startCall(BaseExceptionGroup.value, self.message, excs);
}

/** Return the part that matches and the rest, each a group or None. */
@method(BaseExceptionGroup)
function split(self: PyExceptionGroup, matcherValue: Value): Deferred {
  return startCallImported("_exception_groups", "split", self.value, matcherValue);
}

/** Return the part that matches, or None. */
@method(BaseExceptionGroup)
function subgroup(self: PyExceptionGroup, matcherValue: Value): Deferred {
  return startCallImported("_exception_groups", "subgroup", self.value, matcherValue);
}
