import { Owned, retain, Value } from "../heap/references";
import { defineModule } from "../object/declarations";
import { raise } from "../object/errors";
import { closestName } from "../object/suggestions";
import { cast, hasType, None } from "../object/value";
import { TypeError } from "../types/exceptions/hierarchy";
import { listType, PyList } from "../types/list/list";
import { isStr, PyStr } from "../types/str/string";

/** Finds the name that was probably meant. */
export const suggestionsModule = defineModule("_suggestions");

const MAX_CANDIDATES = 750;

/** Return the candidate that is nearest to `item`, or None if none is near. */
@method("_generate_suggestions")
function generateSuggestions(candidates: Value, item: PyStr): Owned {
  if (!hasType(candidates, listType)) return raise(TypeError, "candidates must be a list");
  const names = cast<PyList>(candidates);
  for (let index = 0; index < names.length; index++) {
    if (!isStr(names.items[index])) return raise(TypeError, "all elements in 'candidates' must be strings");
  }
  const closest = names.length < MAX_CANDIDATES ? closestName(item, names.items, names.length) : null;
  return closest ? retain(closest.value) : None;
}
