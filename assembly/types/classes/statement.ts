// The `class` statement.

import { startInNamespace } from "../../eval/arguments";
import { Owned, retain, Value } from "../../heap/references";
import { startGetOptionalAttribute } from "../../object/attributes";
import { keywordsToDict, startCall, startCallSpread } from "../../object/calls";
import { settle, wait } from "../../object/continuation";
import { builtinsModule } from "../../object/core-modules";
import { Deferred, showRepr, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { setItem } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { isType, PyType, typeType } from "../../object/type";
import { ABSENT, cast, hasType, Keywords, typeName, typeOf, valueOf, Vector } from "../../object/value";
import { calculateMetaclass, dictTakeString } from "./creation";
import { newDict, PyDict } from "../dict/dict";
import { RuntimeError, TypeError } from "../exceptions/hierarchy";
import { cellType, functionType, PyCell, PyFunction } from "../functions/callables";
import { listAppend, newList, PyList, startListExtend } from "../list/list";
import { isStr } from "../str/string";
import { isTuple, PyTuple, tupleFrom, tupleOf } from "../tuple/tuple";

/** Replaces each base that is not a class with its `__mro_entries__`. It gives the same tuple if none has any. */
function startResolvingBases(bases: PyTuple): Deferred {
  using resolved: PyList | null = newList(bases.length);
  if (!resolved) return 0;
  let isChanged = false;
  for (let index = 0; index < bases.length; index++) {
    const base: Value = bases.items[index];
    using hook = wait(isType(base) ? ABSENT : startGetOptionalAttribute(base, "__mro_entries__"));
    if (!hook || (hook == ABSENT && !listAppend(resolved, base))) return 0;
    if (hook == ABSENT) continue;
    using entries = wait(startCall(hook, bases.value));
    if (!entries) return 0;
    if (!isTuple(entries)) return raise(TypeError, "__mro_entries__ must return a tuple");
    if (!settle(startListExtend(resolved, entries))) return 0;
    isChanged = true;
  }
  return isChanged ? valueOf(tupleFrom(resolved.items, resolved.length)) : retain(bases.value);
}

/** Takes the metaclass out of the statement's keywords, or finds it from the bases. */
function chooseMetaclass(options: PyDict, bases: PyTuple): Owned {
  using given = dictTakeString(options, "metaclass");
  if (given && !isType(given)) return given;
  const first = given ? cast<PyType>(given) : bases.length ? typeOf(bases.items[0]) : typeType;
  return retain(valueOf(calculateMetaclass(first, bases)));
}

function startPreparing(metaclass: Value, name: Value, bases: Value, options: PyDict): Deferred {
  if (metaclass == typeType.value) return valueOf(newDict());
  using prepare = wait(startGetOptionalAttribute(metaclass, "__prepare__"));
  if (!prepare || prepare == ABSENT) return prepare ? valueOf(newDict()) : 0;
  using positional: PyTuple | null = tupleOf(name, bases);
  if (!positional) return 0;
  using namespace = wait(startCallSpread(prepare, positional, options));
  if (!namespace || typeOf(namespace).slot(Slot.GetItem)) return namespace;
  const owner = isType(metaclass) ? cast<PyType>(metaclass).fullName : "<metaclass>";
  return raise(TypeError, `${owner}.__prepare__() must return a mapping, not ${typeName(namespace)}`);
}

function checkClassCell(cell: Value, name: Value, made: Value): Status {
  if (!isType(made) || !hasType(cell, cellType) || cast<PyCell>(cell).contents == made) return true;
  using contents: Value = retain(cast<PyCell>(cell).contents);
  if (contents) {
    return raise(TypeError, `__class__ set to ${showRepr(contents)} defining ${showRepr(name)} as ${showRepr(made)}`);
  }
  const hint = "Was __classcell__ propagated to type.__new__?";
  return raise(RuntimeError, `__class__ not set defining ${showRepr(name)} as ${showRepr(made)}. ${hint}`);
}

/** Run a class body and make the class, as the `class` statement does. */
@method("__build_class__", builtinsModule)
function buildClass(args: Vector, count: i32, keywords: Keywords): Deferred {
  if (count < 2) return raise(TypeError, "__build_class__: not enough arguments");
  if (!hasType(args[0], functionType)) return raise(TypeError, "__build_class__: func must be a function");
  const name: Value = args[1];
  if (!isStr(name)) return raise(TypeError, "__build_class__: name is not a string");
  using written: PyTuple | null = tupleFrom(args.skip(2), count - 2);
  using options: PyDict | null = keywordsToDict(keywords, args.skip(count));
  if (!written || !options) return 0;
  using bases = wait(startResolvingBases(written));
  using metaclass: Owned = bases ? chooseMetaclass(options, cast<PyTuple>(bases)) : 0;
  using namespace = wait(metaclass ? startPreparing(metaclass, name, bases, options) : 0);
  using cell = wait(namespace ? startInNamespace(cast<PyFunction>(args[0]), namespace) : 0);
  if (!cell || (bases != written.value && !setItem(namespace, "__orig_bases__".value, written.value))) return 0;
  using positional: PyTuple | null = tupleOf(name, bases, namespace);
  if (!positional) return 0;
  using made = wait(startCallSpread(metaclass, positional, options));
  if (!made || !checkClassCell(cell, name, made)) return 0;
  return made;
}
