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
