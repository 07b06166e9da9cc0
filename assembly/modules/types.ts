import { codeType } from "../eval/code";
import { frameType } from "../eval/frame";
import { asyncGeneratorType, coroutineType, generatorType } from "../eval/generator";
import { tracebackType } from "../eval/transfer";
import { retain } from "../heap/references";
import { defineModule, defineType, Status } from "../object/declarations";
import { PyType } from "../object/type";
import { PyObject } from "../object/value";
import { genericAliasType } from "../types/aliases/generic-alias";
import { unionType } from "../types/aliases/union";
import { mappingProxyType } from "../types/dict/proxy";
import { boundMethodType, cellType, functionType, nativeFunctionType } from "../types/functions/callables";
import {
  accessorType,
  classMethodDescriptorType,
  memberType,
  methodDescriptorType,
  methodWrapperType,
  wrapperDescriptorType,
} from "../types/functions/descriptors";
import { addToModule, addTypeToModule, moduleType, PyModule } from "../types/module";
import { namespaceType } from "../types/namespace";
import { ellipsisType, noneType, notImplementedType } from "../types/singletons";
import { PyStr } from "../types/str/string";
import { newStructSequenceType } from "../types/struct-sequence";

/** Names for the built-in types that are not builtins. */
export const typesModule = defineModule("_types");

/** Wraps a pointer for an extension module. Krait makes none. */
const capsuleType = defineType<PyObject>("PyCapsule");

/** Make a struct sequence type, for the modules of Krait's own that are written in Python. */
@method("_struct_sequence")
function defineStructSequence(
  name: PyStr,
  fields: PyStr,
  itemCount: i32 = -1,
  doc: PyStr | null = null,
): PyType | null {
  return newStructSequenceType(name, fields, itemCount, doc);
}

@moduleSetup
function setUp(module: PyModule): Status {
  return (
    addType(module, "AsyncGeneratorType", asyncGeneratorType) &&
    addType(module, "BuiltinFunctionType", nativeFunctionType) &&
    addType(module, "BuiltinMethodType", nativeFunctionType) &&
    addType(module, "CapsuleType", capsuleType) &&
    addType(module, "CellType", cellType) &&
    addType(module, "ClassMethodDescriptorType", classMethodDescriptorType) &&
    addType(module, "CodeType", codeType) &&
    addType(module, "CoroutineType", coroutineType) &&
    addType(module, "EllipsisType", ellipsisType) &&
    addType(module, "FrameType", frameType) &&
    addType(module, "FunctionType", functionType) &&
    addType(module, "GeneratorType", generatorType) &&
    addType(module, "GetSetDescriptorType", accessorType) &&
    addType(module, "LambdaType", functionType) &&
    addType(module, "MappingProxyType", mappingProxyType) &&
    addType(module, "MemberDescriptorType", memberType) &&
    addType(module, "MethodDescriptorType", methodDescriptorType) &&
    addType(module, "MethodType", boundMethodType) &&
    addType(module, "MethodWrapperType", methodWrapperType) &&
    addType(module, "ModuleType", moduleType) &&
    addType(module, "NoneType", noneType) &&
    addType(module, "NotImplementedType", notImplementedType) &&
    addType(module, "TracebackType", tracebackType) &&
    addType(module, "UnionType", unionType) &&
    addType(module, "WrapperDescriptorType", wrapperDescriptorType) &&
    addTypeToModule(module, genericAliasType) &&
    addTypeToModule(module, namespaceType)
  );
}

function addType(module: PyModule, name: PyStr, type: PyType): Status {
  return addToModule(module, name, retain(type.value));
}
