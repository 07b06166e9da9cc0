import { Owned, release, retain, Value } from "../heap/references";
import { sourceBytes, startCompile, toFilename } from "./builtins/execution";
import { setAttribute } from "../object/attributes";
import { Deferred, defineModule } from "../object/declarations";
import { raise } from "../object/errors";
import { newInstance } from "../object/memory";
import { Slot } from "../object/slots";
import { isType, objectType, PyType } from "../object/type";
import { boolValue, cast, PyObject, tagInt } from "../object/value";
import { callHost } from "../system/host";
import { PyBytes } from "../types/bytes/bytes";
import { TypeError, ValueError } from "../types/exceptions/hierarchy";
import { isList, listAppendOwned, listFrom, newList, PyList } from "../types/list/list";
import { isStr, PyStr } from "../types/str/string";
import { isTuple, PyTuple } from "../types/tuple/tuple";

/** The compiler's parts, for `_ast`, `_tokenize` and `_symtable`. */
export const syntaxModule = defineModule("_syntax");

/** Describe the classes of the syntax tree's nodes. */
@method
function nodeClasses(): Owned {
  return callHost("nodeClasses");
}

/** Give the tokens of some lines, and the state that the next lines start in. */
@method
function tokenize(lines: Value, state: Value, hasMore: bool, extraTokens: bool): Owned {
  return callHost("tokenize", lines, state, boolValue(hasMore), boolValue(extraTokens));
}

/** Describe the first bad token of some lines. */
@method
function explainTokenError(lines: Value, extraTokens: bool): Owned {
  return callHost("explainTokenError", lines, boolValue(extraTokens));
}

/** Run the compiler on text, or on a flattened tree in a list. The flags say whether code, a tree or scopes result. */
@method
function runCompiler(
  source: Value,
  filename: Value,
  mode: PyStr,
  flags: i32,
  optimize: i32,
  featureVersion: i32,
): Deferred {
  using name: PyStr | null = toFilename(filename);
  using input: Owned = !name ? 0 : isList(source) ? retain(source) : changetype<usize>(sourceBytes(source, "compile"));
  if (!input) return 0;
  return startCompile(input, isStr(source), name!, mode, flags, optimize, featureVersion);
}

/** In the order of Step in host/compiler/trees/flatten.ts. */
const enum BuildStep {
  Value,
  List,
  Node,
  Integer,
}

/** Takes a node's attributes off the stack. A layout is its class and their names, or else the one node of its kind. */
function buildNode(layout: Value, stack: PyList): Owned {
  if (!isTuple(layout)) return retain(layout);
  const parts = cast<PyTuple>(layout);
  const count = parts.length - 1;
  if (count < 0 || count > stack.length || !isType(parts.items[0])) return raise(ValueError, "bad layout of a node");
  const type = cast<PyType>(parts.items[0]);
  if (type.slot(Slot.Construct) != objectType.slot(Slot.Construct)) {
    return raise(TypeError, `cannot create '${type.fullName}' nodes`);
  }
  using node = newInstance<PyObject>(type);
  if (!node) return 0;
  const first = stack.length - count;
  for (let index = 0; index < count; index++) {
    const name = parts.items[index + 1];
    if (!isStr(name) || stack.length != first + count) return raise(ValueError, "bad layout of a node");
    using value: Value = retain(stack.items[first + index]);
    if (!setAttribute(node.value, cast<PyStr>(name), value)) return 0;
  }
  while (stack.length > first) release(stack.items[--stack.length]);
  return node.value;
}

/** Make the nodes of a tree, from steps that put children before their parents. */
@method
function buildTree(steps: PyBytes, values: PyTuple, layouts: PyTuple): Owned {
  using stack = newList();
  if (!stack) return 0;
  for (let offset = 0; offset + 4 <= steps.length; offset += 4) {
    const word = load<u32>(steps.data + offset);
    const step = <i32>(word & 3);
    const operand = <i32>(word >> 2);
    let item: Owned = 0;
    if (step == BuildStep.Integer) {
      item = tagInt(operand);
    } else if (step == BuildStep.Value && operand < values.length) {
      item = retain(values.items[operand]);
    } else if (step == BuildStep.Node && operand < layouts.length) {
      item = buildNode(layouts.items[operand], stack);
    } else if (step == BuildStep.List && operand <= stack.length) {
      const first = stack.length - operand;
      item = changetype<usize>(listFrom(stack.items.skip(first), operand));
      while (stack.length > first) release(stack.items[--stack.length]);
    } else {
      return raise(ValueError, "bad step of a tree");
    }
    if (!item || !listAppendOwned(stack, item)) return 0;
  }
  if (stack.length != 1) return raise(ValueError, "the steps make no single tree");
  return retain(stack.items[0]);
}
