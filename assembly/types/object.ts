// The slots that every type inherits.

function hasArguments(count: i32, keywords: Keywords): bool {
  return count != 0 || keywords != null;
}

@slot(Slot.Construct, objectType)
function construct(type: PyType, args: Vector, count: i32, keywords: Keywords): PyObject | null {
  if (hasArguments(count, keywords)) {
    if (type.slot(Slot.Construct) != objectType.slot(Slot.Construct)) {
      return raise(TypeError, "object.__new__() takes exactly one argument (the type to instantiate)");
    }
    if (type.slot(Slot.Initialize) == objectType.slot(Slot.Initialize))
      return raise(TypeError, `${type.fullName}() takes no arguments`);
  }
  return newInstance<PyObject>(type);
}

@slot(Slot.Initialize, objectType)
function initialize(self: Value, args: Vector, count: i32, keywords: Keywords): Status {
  if (!hasArguments(count, keywords)) return true;
  const type = typeOf(self);
  if (type.slot(Slot.Initialize) != objectType.slot(Slot.Initialize)) {
    return raise(TypeError, "object.__init__() takes exactly one argument (the instance to initialize)");
  }
  if (type.slot(Slot.Construct) != objectType.slot(Slot.Construct)) return true;
  return raise(TypeError, `${type.fullName}.__init__() takes exactly one argument (the instance to initialize)`);
}

@slot(Slot.Repr, objectType)
function represent(self: Value): PyStr | null {
  return newBuilder().add("<").add(typeName(self)).add(" object at ").addAddress(self).add(">").finish();
}

@slot(Slot.Str, objectType)
function toText(self: Value): Deferred {
  return startSlot(typeOf(self).slot(Slot.Repr), Slot.Repr, self);
}

@slot(Slot.Hash, objectType)
function hashIdentity(self: Value): Hash {
  return hashAddress(<usize>self);
}

@slot(Slot.Compare, objectType)
function compareIdentity(self: Value, other: Value, slot: Slot): Deferred {
  if (slot != Slot.NotEqual) return slot == Slot.Equal && self == other ? True : NotImplemented;
  using equal = wait(startSlot(typeOf(self).slot(Slot.Equal), Slot.Equal, self, other));
  if (!equal || equal == NotImplemented) return equal;
  return executeNot(equal);
}
