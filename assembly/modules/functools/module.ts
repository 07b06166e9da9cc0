import { retain, Value } from "../../heap/references";
import { cacheWrapperType } from "./cache";
import { newKeyWrapper, PyKeyWrapper } from "./key-wrapper";
import { partialType, placeholderType, thePlaceholder } from "./partial";
import { startCall } from "../../object/calls";
import { wait } from "../../object/continuation";
import { Deferred, defineModule, Status } from "../../object/declarations";
import { errorMatches, raise } from "../../object/errors";
import { startIterate, startNext } from "../../object/iteration";
import { ABSENT, MISSING } from "../../object/value";
import { TypeError } from "../../types/exceptions/hierarchy";
import { addToModule, addTypeToModule, PyModule } from "../../types/module";

/** The native parts of `functools`. */
export const functoolsModule = defineModule("_functools");

@moduleSetup
function setUp(module: PyModule): Status {
  return (
    addTypeToModule(module, partialType) &&
    addTypeToModule(module, placeholderType) &&
    addTypeToModule(module, cacheWrapperType) &&
    addToModule(module, "Placeholder", retain(thePlaceholder()))
  );
}

/** Fold an iterable from the left with a function of two arguments, starting from `initial` if it is given. */
@method("reduce")
@keywords("initial")
function fold(function_: Value, iterable: Value, initial: Value = MISSING): Deferred {
  using iterator = wait(startIterate(iterable));
  if (!iterator) return errorMatches(TypeError) ? raise(TypeError, "reduce() arg 2 must support iteration") : 0;
  let total = wait(initial ? retain(initial) : startNext(iterator));
  if (total == ABSENT) return raise(TypeError, "reduce() of empty iterable with no initial value");
  while (total) {
    using previous: Value = total;
    using item = wait(startNext(iterator));
    if (item == ABSENT) return previous;
    total = wait(item ? startCall(function_, previous, item) : 0);
  }
  return 0;
}

/** Turn a function that compares two values into a key function. */
@method
@keywords
function cmpToKey(mycmp: Value): PyKeyWrapper | null {
  return newKeyWrapper(mycmp, 0);
}
