import { Value } from "../heap/references";
import { defineModule } from "../object/declarations";

/** The objects that type parameters and `type` statements make. */
export const typingModule = defineModule("_typing");

/** Give the argument back. Calling a `typing.NewType` does this. */
@method("_idfunc")
function identity(x: Value): Value {
  return x;
}
