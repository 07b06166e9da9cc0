// What Python sees of a cell. Its struct is in callables.ts.

import { retain, Value } from "../../heap/references";
import { Deferred } from "../../object/declarations";
import { raise } from "../../object/errors";
import { orderSatisfies, startCompare } from "../../object/operators";
import { Slot } from "../../object/slots";
import { PyType } from "../../object/type";
import { boolValue, cast, hasType, MISSING, NotImplemented, typeName } from "../../object/value";
import { ValueError } from "../exceptions/hierarchy";
import { cellType, newCell, PyCell } from "./callables";
import { replaceValueAt } from "./property";
import { finishWithAddress } from "../object";
import { newBuilder } from "../str/builder";
import { PyStr } from "../str/string";

@slot(Slot.Construct, cellType)
function construct(type: PyType, contents: Value = MISSING): PyCell | null {
  return newCell(contents);
}

@getter("cell_contents")
function getContents(self: PyCell): Value {
  return self.contents ? self.contents : raise(ValueError, "Cell is empty");
}

/** The value is borrowed, and 0 empties the cell. */
@setter("cell_contents")
export function replaceCellContents(self: PyCell, value: Value): void {
  replaceValueAt(changetype<usize>(self) + offsetof<PyCell>("contents"), value);
}

/** Cells compare as their contents do, and an empty one comes first. */
@slot(Slot.Compare)
function compareCells(self: PyCell, other: Value, slot: Slot): Deferred {
  if (!hasType(other, cellType)) return NotImplemented;
  using left: Value = retain(self.contents);
  using right: Value = retain(cast<PyCell>(other).contents);
  if (left && right) return startCompare(left, right, slot);
  return boolValue(orderSatisfies(<i32>(left != 0) - <i32>(right != 0), slot));
}

@slot(Slot.Repr)
function represent(self: PyCell): PyStr | null {
  const text = newBuilder().add("<cell at ").addAddress(self.value).add(": ");
  if (!self.contents) return text.add("empty>").finish();
  return finishWithAddress(text.add(typeName(self.contents)).add(" object"), self.contents);
}
