// The native types that take type arguments, as in `list[int]`.

import { asyncGeneratorType, coroutineType, generatorType } from "../eval/generator";
import { Value } from "../heap/references";
import { arrayType } from "./array/array";
import { futureType } from "./asyncio/future";
import { taskType } from "./asyncio/task";
import { enumerateType } from "./builtins/enumerate";
import { defaultDictType } from "./collections/default-dict";
import { dequeType } from "./collections/deque";
import { contextTokenType, contextVariableType } from "./contextvars";
import { partialType } from "./functools/partial";
import { chainType } from "./itertools/joining";
import { matchType } from "./sre/match";
import { patternType } from "./sre/pattern";
import { simpleQueueType } from "./thread/queue";
import { weakReferenceType } from "./weakref/reference";
import { PyType } from "../object/type";
import { genericAliasType, newGenericAlias, PyGenericAlias } from "../types/aliases/generic-alias";
import { dictType } from "../types/dict/dict";
import { mappingProxyType } from "../types/dict/proxy";
import { BaseExceptionGroup } from "../types/exceptions/hierarchy";
import { classMethodType, staticMethodType } from "../types/functions/callables";
import { listType } from "../types/list/list";
import { memoryviewType } from "../types/memoryview/memoryview";
import { frozenSetType, setType } from "../types/set/set";
import { tupleType } from "../types/tuple/tuple";

/** Give a generic alias of the class, for annotations. */
@classMethod("__class_getitem__", BaseExceptionGroup, asyncGeneratorType, classMethodType, coroutineType, dictType)
@classMethod("__class_getitem__", frozenSetType, generatorType, listType, mappingProxyType, memoryviewType)
@classMethod("__class_getitem__", setType, staticMethodType, tupleType)
@classMethod("__class_getitem__", arrayType, chainType, contextTokenType, contextVariableType, defaultDictType)
@classMethod("__class_getitem__", dequeType, enumerateType, matchType, partialType, patternType)
@classMethod("__class_getitem__", futureType, simpleQueueType, taskType, weakReferenceType)
function subscriptClass(type: PyType, object: Value): PyGenericAlias | null {
  return newGenericAlias(genericAliasType, type.value, object);
}
