// `int | str`, which is also `typing.Union[int, str]`.

/** A choice of types, such as `int | None`. */
export const unionType = defineType<PyAlias>("typing.Union", TypeFlag.AllowsWeakReferences);

function isUnionable(value: Value): bool {
  return value == None || isType(value) || hasType(value, unionType) || isInstance(value, genericAliasType);
}

function containsMember(items: Vector, count: i32, member: Value): Truth {
  if (!spendFuel(count)) return -1;
  for (let index = 0; index < count; index++) {
    const item = items[index];
    const isSame = item == member ? 1 : hasType(item, typeType) && hasType(member, typeType) ? 0 : equals(item, member);
    if (isSame) return isSame;
  }
  return 0;
}

function addMember(members: PyList, member: Value): Status {
  const isKnown = containsMember(members.items, members.length, member);
  return isKnown > 0 || (!isKnown && listAppend(members, member));
}

/** Adds a type, or those of a union. `typing` vets anything else, and turns a string into a forward reference. */
function addChoice(members: PyList, choice: Value): Status {
  const complaint = "Union[arg, ...]: each arg must be a type.";
  using checked = isUnionable(choice)
    ? retain(choice)
    : settle(startCallImported("typing", "_type_check", choice, complaint.value));
  if (!checked) return false;
  if (!hasType(checked, unionType)) return addMember(members, checked == None ? noneType.value : checked);
  const nested = cast<PyAlias>(checked).args;
  for (let index = 0; index < nested.length; index++) if (!addMember(members, nested.items[index])) return false;
  return true;
}

/** Make the union of some types. With only one, give that. */
@classMethod("__class_getitem__", unionType)
export function unionOf(type: PyType, choices: Value): Owned {
  using members = newList();
  if (!members || (!isTuple(choices) && !addChoice(members, choices))) return 0;
  for (let index = 0; isTuple(choices) && index < itemCountOf(choices); index++) {
    if (!addChoice(members, itemsOf(choices)[index])) return 0;
  }
  if (!members.length) return raise(TypeError, "Cannot take a Union of no types.");
  if (members.length == 1) return retain(members.items[0]);
  using args = tupleFrom(members.items, members.length);
  const union = args ? newInstance<PyAlias>(unionType) : null;
  if (union) union.args = retain(args!);
  return valueOf(union);
}

@slot(Slot.Or, unionType)
function join(left: Value, right: Value): Owned {
  using pair = tupleOf(left, right);
  return pair ? unionOf(unionType, pair.value) : 0;
}

@slot(Slot.Or, typeType, genericAliasType)
function joinTypes(left: Value, right: Value): Owned {
  return isUnionable(left) && isUnionable(right) ? join(left, right) : NotImplemented;
}

@slot(Slot.Repr, unionType)
function represent(self: PyAlias): Deferred {
  return startCallImported("_generic_alias", "show_union", self.args.value);
}

@slot(Slot.Hash, unionType)
function hashUnion(self: PyAlias): Hash {
  for (let index = 0; index < self.args.length; index++) if (hashOf(self.args.items[index]) == -1) return -1;
  using members = settle(startSetOf(frozenSetType, self.args.value));
  return members ? hashOf(members) : -1;
}

@slot(Slot.Equal, Slot.NotEqual, unionType)
function compareUnions(self: PyAlias, other: Value, slot: Slot): Value {
  if (!hasType(other, unionType)) return NotImplemented;
  const others = cast<PyAlias>(other).args;
  let isSame = <Truth>(others.length == self.args.length);
  for (let index = 0; isSame > 0 && index < others.length; index++) {
    isSame = containsMember(self.args.items, self.args.length, others.items[index]);
  }
  return isSame < 0 ? 0 : boolValue(isSame > 0 == (slot == Slot.Equal));
}

@getter("__name__", unionType)
@getter("__qualname__", unionType)
function getName(self: PyAlias): Value {
  return "Union".value;
}

@getter("__module__", unionType)
function getModule(self: PyAlias): Value {
  return "typing".value;
}

@getter("__origin__", unionType)
function getOrigin(self: PyAlias): Value {
  return unionType.value;
}

/** Always fails: a union cannot be a base class. */
@method("__mro_entries__", unionType)
function refuseAsBase(self: PyAlias, bases: Value): Raised {
  return raise(TypeError, `Cannot subclass ${showRepr(self.value)}`);
}
