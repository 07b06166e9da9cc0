// The native types that take type arguments, as in `list[int]`.

/** Give a generic alias of the class, for annotations. */
@classMethod("__class_getitem__", BaseExceptionGroup, asyncGeneratorType, classMethodType, coroutineType, dictType)
@classMethod("__class_getitem__", frozenSetType, generatorType, listType, mappingProxyType, memoryviewType)
@classMethod("__class_getitem__", setType, staticMethodType, tupleType)
@classMethod("__class_getitem__", arrayType, chainType, contextTokenType, contextVariableType, defaultDictType)
@classMethod("__class_getitem__", dequeType, enumerateType, matchType, partialType, patternType)
@classMethod("__class_getitem__", weakReferenceType)
function subscriptClass(type: PyType, object: Value): PyGenericAlias | null {
  return newGenericAlias(genericAliasType, type.value, object);
}
