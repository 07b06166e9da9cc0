"""The classes of `xml.etree.ElementTree`, over the native parts in `_xml`."""

import warnings

from _xml import Node, new_node

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

__all__ = ["Element", "ParseError", "SubElement", "TreeBuilder", "XMLParser"]

_PUBLIC_MODULE = "xml.etree.ElementTree"
_ABSENT: Any = object()
# What makes a comment, and what makes a processing instruction.
_factories: list[Any] = [None, None]


def _set_factories(comment_factory: Any, pi_factory: Any, /) -> tuple[Any, ...]:
    """Set the defaults of TreeBuilder, and return the old ones."""
    old = tuple(_factories)
    _factories[:] = comment_factory, pi_factory
    return old


class ParseError(SyntaxError):
    __module__ = _PUBLIC_MODULE
    code: int
    position: tuple[int, int]


def _checked(item: Any) -> Any:
    if not isinstance(item, Element):
        raise TypeError(f'expected an Element, not "{type(item).__name__}"')
    return item


def _merged(attrib: Any, extra: dict[str, Any]) -> dict[Any, Any]:
    if attrib is _ABSENT:
        return extra
    if not isinstance(attrib, dict):
        raise TypeError(f"attrib must be dict, not {type(attrib).__name__}")
    return {**attrib, **extra}


class Element(Node):  # type: ignore[misc]
    """A tag with its attributes, text and children. `tail` is the text that follows it."""

    __module__ = _PUBLIC_MODULE
    if not TYPE_CHECKING:
        __slots__ = ("__weakref__",)

    def __init__(self, tag: Any, /, attrib: Any = _ABSENT, **extra: Any) -> None:
        self.tag, self.attrib = tag, _merged(attrib, extra)
        self.text: Any = None
        self.tail: Any = None

    def __repr__(self) -> str:
        return f"<Element {self.tag!r} at {id(self):#x}>"

    def __len__(self) -> int:
        return len(self._children)

    def __bool__(self) -> bool:
        message = (
            "Testing an element's truth value will always return True in future versions.  "
            "Use specific 'len(elem)' or 'elem is not None' test instead."
        )
        warnings.warn(message, DeprecationWarning, stacklevel=1)
        return bool(self._children)

    def __iter__(self) -> Iterator[Element]:
        return iter(self._children)

    def __getitem__(self, index: Any) -> Any:
        try:
            return self._children[index]
        except IndexError:
            raise IndexError("child index out of range") from None

    def __setitem__(self, index: Any, value: Any) -> None:
        self._children[index] = [*map(_checked, value)] if isinstance(index, slice) else _checked(value)

    def __delitem__(self, index: Any) -> None:
        del self._children[index]

    def __getstate__(self) -> dict[str, Any]:
        return dict(tag=self.tag, _children=self._children[:], attrib=self.attrib, text=self.text, tail=self.tail)

    def __setstate__(self, state: dict[str, Any], /) -> None:
        if not isinstance(state, dict):
            raise TypeError(f'Don\'t know how to unpickle "{state!r}" as an Element')
        if "tag" not in state:
            raise TypeError("tag may not be NULL")
        self.tag, self.attrib = state["tag"], state.get("attrib", {})
        self.text, self.tail = state.get("text"), state.get("tail")
        if "_children" in state:
            if not isinstance(state["_children"], list):
                raise TypeError("'_children' is not a list")
            self._children[:] = [*map(_checked, state["_children"])]

    def __reduce__(self) -> tuple[Any, ...]:
        import copyreg

        return copyreg.__newobj__, (type(self),), self.__getstate__()  # type: ignore[attr-defined]

    def __copy__(self) -> Any:
        twin = new_node(Element, self.tag, self.attrib)
        twin.text, twin.tail = self.text, self.tail
        twin._children.extend(self._children)
        return twin

    def __deepcopy__(self, memo: dict[int, Any], /) -> Any:
        from copy import deepcopy

        twin = memo[id(self)] = new_node(Element, deepcopy(self.tag, memo), deepcopy(self.attrib, memo))
        twin.text, twin.tail = deepcopy(self.text, memo), deepcopy(self.tail, memo)
        for child in self._children:
            twin.append(deepcopy(child, memo))
        return twin

    def makeelement(self, tag: Any, attrib: dict[Any, Any], /) -> Any:
        """Return a new element, which is in no tree."""
        return new_node(Element, tag, _merged(attrib, {}))

    def append(self, subelement: Any, /) -> None:
        """Add a child at the end."""
        self._children.append(_checked(subelement))

    def extend(self, elements: Iterable[Any], /) -> None:
        """Add children at the end."""
        self._children.extend([*map(_checked, elements)])

    def insert(self, index: int, subelement: Any, /) -> None:
        """Add a child before the one at `index`."""
        self._children.insert(index, _checked(subelement))

    def remove(self, subelement: Any, /) -> None:
        """Take a child out."""
        try:
            self._children.remove(_checked(subelement))
        except ValueError:
            raise ValueError("Element.remove(x): element not found") from None

    def clear(self) -> None:
        """Drop the children, the attributes, the text and the tail."""
        self._children.clear()
        self.attrib, self.text, self.tail = {}, None, None

    def get(self, key: Any, default: Any = None) -> Any:
        """Return an attribute's value, or else `default`."""
        return self.attrib.get(key, default)

    def set(self, key: Any, value: Any, /) -> None:
        """Set an attribute."""
        self.attrib[key] = value

    def keys(self) -> list[Any]:
        """Return a list of the attributes' names."""
        return [*self.attrib]

    def items(self) -> list[tuple[Any, Any]]:
        """Return a list of each attribute's name and value."""
        return [*self.attrib.items()]

    def findtext(self, path: Any, default: Any = None, namespaces: Any = None) -> Any:
        """Return the text of the first element that matches, or `default` if none does."""
        found = Node.find(self, path, namespaces)
        return default if found is None else "" if found.text is None else found.text

    def iterfind(self, path: Any, namespaces: Any = None) -> Any:
        """Iterate over the elements that match a tag or a path."""
        from xml.etree import ElementPath

        return ElementPath.iterfind(self, path, namespaces)  # type: ignore[call-overload]

    def iter(self, tag: Any = None) -> Iterator[Any]:
        """Iterate over this element and all below it, or over those with a tag."""
        takes_all = tag is None or tag == "*"
        levels = [iter((self,))]
        while levels:
            for element in levels[-1]:
                if takes_all or element.tag == tag:
                    yield element
                if element._children:
                    levels.append(iter(element._children))
                    break
            else:
                levels.pop()

    def itertext(self) -> Iterator[Any]:
        """Iterate over the text inside this element."""
        levels: list[tuple[Any, Iterator[Any]]] = [(None, iter((self,)))]
        while levels:
            parent, children = levels[-1]
            element = next(children, None)
            if element is None:
                levels.pop()
                element = parent
            elif element.tag is None or isinstance(element.tag, str):
                if element.text:
                    yield element.text
                levels.append((element, iter(element._children)))
                continue
            if len(levels) > 1 and element.tail:
                yield element.tail


def SubElement(parent: Any, tag: Any, /, attrib: Any = _ABSENT, **extra: Any) -> Any:
    """Add a new child to an element, and return it."""
    element = new_node(Element, tag, _merged(attrib, extra))
    _checked(parent)._children.append(element)
    return element


class TreeBuilder:
    """Makes a tree from calls of `start`, `data` and `end`."""

    __module__ = _PUBLIC_MODULE

    def __init__(
        self,
        element_factory: Any = None,
        *,
        comment_factory: Any = None,
        pi_factory: Any = None,
        insert_comments: bool = False,
        insert_pis: bool = False,
    ) -> None:
        self.__factory = element_factory
        self.__comments = comment_factory or _factories[0], insert_comments
        self.__instructions = pi_factory or _factories[1], insert_pis
        self.__pieces: list[Any] = []
        self.__open: list[Any] = []
        self.__root: Any = None
        # The element that takes the text: as its own if it is still open, or else as its tail.
        self.__last: Any = None

    def _text_handler(self) -> Any:
        return self.__pieces.append

    def __place_text(self) -> None:
        pieces, last = self.__pieces, self.__last
        text = pieces.pop() if len(pieces) == 1 else pieces[0][:0].join(pieces)
        if pieces:
            pieces.clear()
        if self.__open and self.__open[-1] is last:
            last.text = text if last.text is None else last.text + text
        elif last is not None:
            last.tail = text if last.tail is None else last.tail + text

    def data(self, data: Any, /) -> None:
        """Add text."""
        self.__pieces.append(data)

    def start(self, tag: Any, attrs: dict[Any, Any], /) -> Any:
        """Open an element, and return it."""
        if self.__pieces:
            self.__place_text()
        if type(attrs) is not dict and not isinstance(attrs, dict):
            raise TypeError(f"start() argument 2 must be dict, not {type(attrs).__name__}")
        factory, elements = self.__factory, self.__open
        element = new_node(Element, tag, attrs) if factory is None else factory(tag, attrs)
        if elements:
            (elements[-1]._children if factory is None else elements[-1]).append(element)
        elif self.__root is None:
            self.__root = element
        else:
            raise ParseError("multiple elements on top level")
        elements.append(element)
        self.__last = element
        return element

    def end(self, tag: Any, /) -> Any:
        """Close the current element, and return it."""
        pieces, elements = self.__pieces, self.__open
        if not elements:
            raise IndexError("pop from empty stack")
        if pieces:
            element = self.__last
            if element is elements[-1] and len(pieces) == 1 and element.text is None:
                element.text = pieces.pop()
            else:
                self.__place_text()
        element = self.__last = elements.pop()
        return element

    def __add_leaf(self, factory: Any, is_inserted: bool, *parts: Any) -> Any:
        if factory is None:
            return parts if len(parts) > 1 else parts[0]
        leaf = factory(*parts)
        if is_inserted and self.__open:
            if self.__pieces:
                self.__place_text()
            self.__open[-1].append(leaf)
            self.__last = leaf
        return leaf

    def comment(self, comment: Any, /) -> Any:
        """Make a comment, and return it."""
        return self.__add_leaf(*self.__comments, comment)

    def pi(self, target: Any, text: Any = None, /) -> Any:
        """Make a processing instruction, and return it."""
        return self.__add_leaf(*self.__instructions, target, text)

    def close(self) -> Any:
        """Return the root."""
        return self.__root


def _parse_error(message: str, code: int, parser: Any) -> ParseError:
    line, column = parser.ErrorLineNumber, parser.ErrorColumnNumber
    error = ParseError(f"{message}: line {line}, column {column}")
    error.code, error.position = code, (line, column)
    return error


def _load_parser() -> Any:
    """Building and writing trees need no parser."""
    global _expat
    import _xml_parser as _expat

    return _expat


_expat: Any = None


class XMLParser:
    """Reads XML, and calls the methods of a target, which is a TreeBuilder by default."""

    __module__ = _PUBLIC_MODULE
    __parser: Any = None
    entity = property(lambda self: self.__entities, doc="The text of entities that the document does not declare.")
    target = property(lambda self: self.__target, doc="What is told of the document.")
    version = property(lambda self: "Expat {}.{}.{}".format(*__import__("pyexpat").version_info))

    def __init__(self, *, target: Any = None, encoding: str | None = None) -> None:
        if encoding is not None and not isinstance(encoding, str):
            raise TypeError(f"XMLParser() argument 'encoding' must be str or None, not {type(encoding).__name__}")
        parser = self.__parser = (_expat or _load_parser()).new_parser(encoding, "}", None)
        target = self.__target = TreeBuilder() if target is None else target
        self.__entities: dict[str, str] = {}
        parser._namespace_opening = "{"
        parser._on_unknown_entity = self.__expand
        parser.StartDoctypeDeclHandler = self.__report_doctype
        if type(target) is TreeBuilder:
            parser._on_text, parser._splits_lines = target._text_handler(), False
        else:
            parser._on_text = getattr(target, "data", None)
            if hasattr(target, "start_ns"):
                parser.StartNamespaceDeclHandler = lambda prefix, uri: target.start_ns(prefix or "", uri or "")
            if hasattr(target, "end_ns"):
                parser.EndNamespaceDeclHandler = lambda prefix: target.end_ns(prefix or "")
        parser.StartElementHandler = getattr(target, "start", None)
        parser.EndElementHandler = getattr(target, "end", None)
        parser.CommentHandler = getattr(target, "comment", None)
        parser.ProcessingInstructionHandler = getattr(target, "pi", None)

    def __expand(self, name: str) -> None:
        if name not in self.__entities:
            raise _parse_error(f"undefined entity &{name};", 11, self.__parser)
        if handler := self.__parser._on_text:
            handler(self.__entities[name])

    def __report_doctype(self, name: str, system: str | None, public: str | None, has_subset: int) -> None:
        if hasattr(self.__target, "doctype"):
            self.__target.doctype(name, public, system)
        elif hasattr(self, "doctype"):
            message = (
                "The doctype() method of XMLParser is ignored.  Define doctype() method on the TreeBuilder target."
            )
            warnings.warn(message, RuntimeWarning, stacklevel=1)

    def __started(self) -> Any:
        if self.__parser is None:
            raise ValueError("XMLParser.__init__() wasn't called")
        return self.__parser

    def __parse(self, data: Any, is_final: bool) -> None:
        parser = self.__parser or self.__started()
        try:
            parser.Parse(data, is_final)
        except _expat.ExpatError as error:
            raise _parse_error(_expat.MESSAGES[error.code], error.code, parser) from None

    def _setevents(self, events_queue: Any, events_to_report: Any = None, /) -> None:
        """Have events appended to a queue, for XMLPullParser."""
        parser, target, append = self.__started(), self.__target, events_queue.append

        def report(event: str, handler: Any) -> Any:
            return handler and (lambda *parts: append((event, handler(*parts))))

        for event in ("end",) if events_to_report is None else events_to_report:
            if event not in _HANDLER_OF_EVENT:
                raise ValueError(f"unknown event {event!r}")
            handler = getattr(target, event.replace("-", "_"), None)
            if event == "start-ns":
                handler = lambda prefix, uri, tell=handler or _pair: tell(prefix or "", uri or "")  # noqa: E731
            elif event == "end-ns":
                handler = lambda prefix, tell=handler: tell and tell(prefix or "")  # noqa: E731
            setattr(parser, _HANDLER_OF_EVENT[event], report(event, handler))

    def feed(self, data: Any, /) -> None:
        """Parse a piece of the document."""
        self.__parse(data, False)

    def flush(self) -> None:
        """Parse whatever was put off until more data came."""
        parser = self.__started()
        was_deferring, parser._defers = parser._defers, False
        try:
            self.__parse(b"", False)
        finally:
            parser._defers = was_deferring

    def close(self) -> Any:
        """End the document, and return what the target's `close` does."""
        self.__parse(b"", True)
        # These make a cycle, which would keep the whole tree until the next collection.
        self.__parser._on_unknown_entity = self.__parser.StartDoctypeDeclHandler = None
        close = getattr(self.__target, "close", None)
        return close and close()


def _pair(first: str, second: str) -> tuple[str, str]:
    return first, second


_HANDLER_OF_EVENT = {
    "start": "StartElementHandler",
    "end": "EndElementHandler",
    "start-ns": "StartNamespaceDeclHandler",
    "end-ns": "EndNamespaceDeclHandler",
    "comment": "CommentHandler",
    "pi": "ProcessingInstructionHandler",
}
