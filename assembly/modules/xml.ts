import { spendFuel } from "../eval/fuel";
import { spendInRounds } from "../eval/limits";
import { Owned, release, retain, Value } from "../heap/references";
import { callMethod, startCall, startCallImported, startCallMethod } from "../object/calls";
import { wait } from "../object/continuation";
import { char, Deferred, defineModule, defineType, Status, Truth } from "../object/declarations";
import { errorOccurred, raise } from "../object/errors";
import { newInstance } from "../object/memory";
import { Slot } from "../object/slots";
import { isInstance, isSubtype, PyType, TypeFlag } from "../object/type";
import {
  boolValue,
  cast,
  hasType,
  Keywords,
  None,
  orNone,
  PyObject,
  tagInt,
  True,
  valueOf,
  Vector,
} from "../object/value";
import { dictGetString, dictSet, equalKeys, newDict, PyDict } from "../types/dict/dict";
import { TypeError } from "../types/exceptions/hierarchy";
import { itemCountOf, itemsOf, listAppend, listAppendOwned, newList, PyList } from "../types/list/list";
import { addTypeToModule, PyModule } from "../types/module";
import { equalStrings, isStr, PyStr, strType, substring } from "../types/str/string";
import { findCharacter } from "../types/text/search";
import { isTuple, tupleOf } from "../types/tuple/tuple";

/** The hot parts of `pyexpat` and `_elementtree`. */
export const xmlModule = defineModule("_xml");

//  0 refcount | 4 type | 8 tag | 16 attributes | 24 text | 32 tail | 40 children
@unmanaged
export class PyXmlNode extends PyObject {
  @mutableMember
  tag: Owned;
  @mutableMember("attrib")
  attributes: Owned;
  @mutableMember
  text: Owned;
  @mutableMember
  tail: Owned;
  /** A list. The interpreter's caches only read fields of this type. */
  @member("_children")
  children: Owned;
}

/** What an element holds. */
export const xmlNodeType = defineType<PyXmlNode>("_xml.Node", TypeFlag.Base);

/** Return an instance of a subclass of Node that keeps this very dict. */
@method(xmlModule)
function newNode(type: PyType, tag: Value, attributes: Value): PyXmlNode | null {
  if (!isSubtype(type, xmlNodeType)) return raise(TypeError, "expected a subclass of Node");
  using node = attributes ? newInstance<PyXmlNode>(type) : null;
  if (!node) return null;
  node.tag = retain(tag);
  node.attributes = retain(attributes);
  node.text = node.tail = None;
  node.children = valueOf(newList());
  if (!node.children) return null;
  return node;
}

@slot(Slot.Construct, xmlNodeType)
function constructNode(type: PyType, args: Vector, count: i32, keywords: Keywords): PyXmlNode | null {
  using attributes = newDict();
  return attributes ? newNode(type, None, attributes.value) : null;
}

/** Whether a path is only a tag, which may begin with a namespace. */
function isBareTag(path: Value): bool {
  if (!hasType(path, strType)) return false;
  const text = cast<PyStr>(path);
  let isInside = false;
  for (let index = 0; index < text.length; index++) {
    const character = text.at(index);
    if (character == char("}") && index == 1) return false;
    if (character == char("{") || character == char("}")) isInside = character == char("{");
    if (character == char("*")) return false;
    const isOperator = character == char("/") || character == char("[") || character == char("@");
    if (!isInside && (isOperator || character == char("."))) return false;
  }
  return true;
}

function startFind(self: PyXmlNode, path: Value, namespaces: Value, wantsAll: bool): Deferred {
  const children = cast<PyList | null>(self.children);
  if (!children || namespaces != None || !isBareTag(path)) {
    return startCallImported("xml.etree.ElementPath", wantsAll ? "findall" : "find", self.value, path, namespaces);
  }
  using found = wantsAll ? newList(min(children.length, 8)) : null;
  if (wantsAll && !found) return 0;
  for (let index = 0; index < children.length; index++) {
    if (!spendInRounds(index)) return 0;
    using child: Value = retain(children.items[index]);
    if (!isInstance(child, xmlNodeType)) continue;
    const tag = cast<PyXmlNode>(child).tag;
    let isEqual: Truth = <i32>(tag == path);
    if (!isEqual && tag) {
      using held: Value = retain(tag);
      isEqual = equalKeys(held, path);
    }
    if (isEqual < 0) return 0;
    if (!isEqual) continue;
    if (!found) return child;
    if (!listAppend(found, child)) return 0;
  }
  if (!found) return None;
  return found.value;
}

/** Return the first element that matches a tag or a path, or None. */
@method("find")
@keywords
function startFindFirst(self: PyXmlNode, path: Value, namespaces: Value = None): Deferred {
  return startFind(self, path, namespaces, false);
}

/** Return a list of the elements that match a tag or a path. */
@method("findall")
@keywords
function startFindAll(self: PyXmlNode, path: Value, namespaces: Value = None): Deferred {
  return startFind(self, path, namespaces, true);
}

/** The fields that `scan_plain` shares with host/python/_xml_content.py, which describes them. */
@unmanaged
export class PyXmlScanner extends PyObject {
  @mutableMember("StartElementHandler")
  onStart: Owned;
  @mutableMember("EndElementHandler")
  onEnd: Owned;
  @mutableMember("_on_text")
  onText: Owned;
  @mutableMember("_default")
  onDefault: Owned;
  @mutableMember("_event")
  event: Owned;
  @mutableMember("_is_buffering")
  isBuffering: Owned;
  @mutableMember("_splits_lines")
  splitsLines: Owned;
  @mutableMember("_orders_attributes")
  ordersAttributes: Owned;
  @member("_buffer")
  buffer: Owned;
  @member("_open")
  open: Owned;
  @member("_element_names")
  elementNames: Owned;
  @member("_attribute_names")
  attributeNames: Owned;
}

/** The base of the parser. */
export const xmlScannerType = defineType<PyXmlScanner>("_xml.Scanner", TypeFlag.Base);

@slot(Slot.Construct, xmlScannerType)
function constructScanner(type: PyType): PyXmlScanner | null {
  using scanner = newInstance<PyXmlScanner>(type);
  if (!scanner) return null;
  scanner.buffer = valueOf(newList());
  scanner.open = valueOf(newList());
  scanner.elementNames = valueOf(newDict());
  scanner.attributeNames = valueOf(newDict());
  if (errorOccurred()) return null;
  return scanner;
}

/** 0 past the end. */
function characterOrEnd(text: PyStr, index: i32): u32 {
  return index < text.length ? text.at(index) : 0;
}

function skipSpaces(text: PyStr, index: i32): i32 {
  while (characterOrEnd(text, index) - 1 < char(" ")) index++;
  return index;
}

function skipName(text: PyStr, index: i32): i32 {
  for (const start = index; index < text.length; index++) {
    const character = text.at(index);
    if ((character | 32) - char("a") < 26 || character == char("_") || character > 127) continue;
    if (index == start || character - char("-") > char(":") - char("-") || character == char("/")) break;
  }
  return index;
}

function hasColon(name: PyStr): bool {
  return findCharacter(name.data, name.length, name.shift, char(":")) >= 0;
}

/** A name as it is reported. It is None if that is not known yet, and may involve a namespace or an error. */
function reportedName(self: PyXmlScanner, name: PyStr, isElement: bool): Owned {
  const known = dictGetString(cast<PyDict>(isElement ? self.elementNames : self.attributeNames), name);
  if (known) return retain(known);
  if (!name.length || !name.isAscii || hasColon(name) || equalStrings(name, "xmlns")) return None;
  return callMethod(self.value, "_resolve", name.value, boolValue(isElement));
}

/** Gives where the attributes end, 0 if they are not plain, or -1 on failure. */
function readAttributes(self: PyXmlScanner, text: PyStr, index: i32, attributes: PyDict, ordered: PyList | null): i32 {
  let prefixed = 0;
  while (spendFuel(8)) {
    const start = skipSpaces(text, index);
    const end = skipName(text, start);
    if (start == index || end == start) return start;
    index = skipSpaces(text, end);
    const opening = skipSpaces(text, index + 1);
    const quote = characterOrEnd(text, opening);
    if (characterOrEnd(text, index) != char("=") || (quote != char('"') && quote != char("'"))) return 0;
    for (index = opening + 1; characterOrEnd(text, index) != quote; index++) {
      const character = characterOrEnd(text, index);
      if (character < char(" ") || character == char("<") || character == char("&")) return 0;
    }
    using name = substring(text, start, end);
    using value = name ? substring(text, opening + 1, index++) : null;
    using reported = value ? reportedName(self, name!, false) : 0;
    if (!reported) return -1;
    const count = attributes.length;
    if (!dictSet(attributes, reported, value!.value)) return -1;
    // Two prefixes can stand for one namespace.
    prefixed += <i32>hasColon(name!);
    if (reported == None || attributes.length == count || prefixed > 1) return 0;
    if (ordered && !(listAppend(ordered, reported) && listAppend(ordered, value!.value))) return -1;
  }
  return -1;
}

/** Puts the handler's two arguments in `event`. Gives where the tag ends, 0 if it is not plain, or -1 on failure. */
function openElement(self: PyXmlScanner, text: PyStr, start: i32, event: PyList): i32 {
  const nameEnd = skipName(text, start);
  using attributes = newDict();
  using ordered = self.ordersAttributes == True ? newList() : null;
  let end = errorOccurred() ? -1 : readAttributes(self, text, nameEnd, attributes!, ordered);
  if (end <= 0) return end;
  end += <i32>(characterOrEnd(text, end) == char("/"));
  if (characterOrEnd(text, end) != char(">")) return 0;
  using name = substring(text, start, nameEnd);
  using reported = name ? reportedName(self, name, true) : 0;
  if (reported == None) return 0;
  using entry = reported ? tupleOf(name!.value, reported, None) : null;
  const isOpen = entry != null && listAppend(cast<PyList>(self.open), entry.value) && listAppend(event, reported);
  return isOpen && listAppend(event, ordered ? ordered.value : attributes!.value) ? end + 1 : -1;
}

/** Like `openElement`. With no name at `start`, it closes an empty element that ends there. */
function closeElement(self: PyXmlScanner, text: PyStr, start: i32, isEmpty: bool, event: PyList): i32 {
  const open = cast<PyList>(self.open);
  const last = open.length ? open.items[open.length - 1] : None;
  if (!isTuple(last) || itemCountOf(last) != 3 || !isStr(itemsOf(last)[0]) || itemsOf(last)[2] != None) return 0;
  let end = start;
  if (!isEmpty) {
    const name = cast<PyStr>(itemsOf(last)[0]);
    for (let index = 0; index < name.length; index++) if (characterOrEnd(text, end++) != name.at(index)) return 0;
    end = skipSpaces(text, end);
    if (characterOrEnd(text, end++) != char(">")) return 0;
  }
  if (!listAppend(event, itemsOf(last)[1])) return -1;
  release(open.items[--open.length]);
  return end;
}

/** Like `openElement`. */
function readText(text: PyStr, start: i32, stopsAtLines: bool, event: PyList): i32 {
  let end = start;
  while (true) {
    const character = characterOrEnd(text, end);
    if (character == char("<") || character == char("&")) break;
    if (!character || character == char("\r")) return 0;
    if (character == char("]") && characterOrEnd(text, end + 1) == char("]")) return 0;
    if (stopsAtLines && character == char("\n") && end > start) break;
    end++;
    if (stopsAtLines && character == char("\n")) break;
  }
  if (end == start) return 0;
  const piece = substring(text, start, end);
  return piece && listAppendOwned(event, piece.value) ? end : -1;
}

/** Handle the text and the tags that need no more than a handler, up to the root's end. Return how far that got. */
@method("_scan_plain")
function startScanPlain(self: PyXmlScanner, text: PyStr, position: i32): Deferred {
  using event: PyList | null = newList(2);
  if (!event) return 0;
  let isEmpty = false;
  while (self.attributeNames && position >= 0) {
    const isTag: bool = isEmpty || characterOrEnd(text, position) == char("<");
    const isEnd: bool = isEmpty || (isTag && characterOrEnd(text, position + 1) == char("/"));
    const isBuffered: bool = !isTag && self.isBuffering == True;
    using handler: Value = retain(orNone(isEnd ? self.onEnd : isTag ? self.onStart : self.onText));
    if (handler == None && !isEmpty && self.onDefault != None) break;
    release(self.event);
    self.event = tagInt(position);
    let end: i32 = 0;
    if (isEnd) end = closeElement(self, text, isEmpty ? position : position + 2, isEmpty, event!);
    else if (isTag) end = openElement(self, text, position + 1, event!);
    else end = readText(text, position, !isBuffered && self.splitsLines == True, event!);
    if (!end) break;
    if (end < 0 || !spendFuel(8 + ((end - position) >> 3))) return 0;
    isEmpty = isTag && !isEnd && text.at(end - 2) == char("/");
    position = end;
    if (handler != None) {
      if (isTag && itemCountOf(self.buffer)) {
        using flushed = wait(startCallMethod(self.value, "_flush"));
        if (!flushed) return 0;
      }
      using result = wait(
        isBuffered
          ? startCallMethod(self.value, "_text", event!.items[0], event!.items[0])
          : startCall(handler, event!.items[0], event!.length > 1 ? event!.items[1] : 0),
      );
      if (!result) return 0;
    }
    while (event!.length) release(event!.items[--event!.length]);
    if (isEnd && !itemCountOf(self.open)) break;
  }
  return tagInt(position);
}

@moduleSetup
function setUp(module: PyModule): Status {
  return addTypeToModule(module, xmlNodeType) && addTypeToModule(module, xmlScannerType);
}
