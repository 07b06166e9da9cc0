@slot(Slot.Repr, intType)
function represent(self: Value): PyStr | null {
  if (self == True || self == False) return self == True ? "True" : "False";
  return newBuilder().addInteger(intToInt64(self)).finish();
}

@slot(Slot.Add, Slot.Subtract, intType)
function add(left: Value, right: Value, slot: Slot): Owned {
  if (!isSmallInt(left & right)) return NotImplemented;
  return newInt(slot == Slot.Add ? untagInt(left) + untagInt(right) : untagInt(left) - untagInt(right));
}

@slot(Slot.Compare, intType)
function compareInts(self: Value, other: Value, slot: Slot): Owned {
  if (!isSmallInt(self & other)) return NotImplemented;
  return boolValue(orderSatisfies(<i32>(self > other) - <i32>(self < other), slot));
}
