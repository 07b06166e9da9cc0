// Building sets, and unpacking mappings into dicts.

export function executeBuildSet(items: Vector, count: i32): PySet | null {
  using set = newSet(setType);
  for (let index = 0; set && index < count; index++) if (!setAdd(set, items[index])) return null;
  return set;
}

export function executeSetAdd(set: Value, item: Value): Status {
  return checkOperand(set, setType) && setAdd(cast<PySet>(set), item);
}

export function executeSetUpdate(set: Value, iterable: Value): Deferred {
  return checkOperand(set, setType) ? startSetUpdate(cast<PySet>(set), iterable) : 0;
}

export function executeDictUpdate(dict: Value, mapping: Value): Deferred {
  const merged = wait(checkOperand(dict, dictType) ? startDictMerge(cast<PyDict>(dict), mapping) : 0);
  if (merged || !swallowError(AttributeError)) return merged;
  return raise(TypeError, `'${typeName(mapping)}' object is not a mapping`);
}

export function executeDictMerge(dict: Value, mapping: Value, callee: Value): Deferred {
  const merged = wait(checkOperand(dict, dictType) ? startDictMerge(cast<PyDict>(dict), mapping, callee) : 0);
  if (merged || !swallowError(AttributeError)) return merged;
  using name = describeCallable(callee);
  return name ? raise(TypeError, `${name} argument after ** must be a mapping, not ${typeName(mapping)}`) : 0;
}
