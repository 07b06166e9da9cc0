import codecs


def show(action, *args, **kwargs):
    try:
        print(ascii(action(*args, **kwargs)))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))


ENCODINGS = "utf-8 ascii latin-1 utf-16 utf-16-be utf-32-le utf-32 utf-7 cp1252 unicode_escape raw_unicode_escape"
HANDLERS = "strict ignore replace backslashreplace surrogateescape surrogatepass xmlcharrefreplace namereplace"
for encoding in ENCODINGS.split():
    for errors in HANDLERS.split():
        print(encoding, errors, end=" ")
        show("a+\xe9\u20ac\U0001f600 \udc80\\".encode, encoding, errors)
        if errors not in ("xmlcharrefreplace", "namereplace"):
            show(b"a\xed\xb0\x80\xe2\x82\x81\x00\xd8+A\\u1\xf0\x9f".decode, encoding, errors)

# Fed a byte at a time, a decoder gives what it would for the whole.
text = "plain ASCII, long enough for a block: \xe9\u20ac\U0001f600+-" * 3
for encoding in ENCODINGS.split():
    encoded = text.encode(encoding, "ignore")
    decoder = codecs.getincrementaldecoder(encoding)()
    pieces = [decoder.decode(bytes([byte])) for byte in encoded] + [decoder.decode(b"", True)]
    print(encoding, len(encoded), "".join(pieces) == encoded.decode(encoding) == codecs.decode(encoded, encoding))
for limit in 0x80, 0x100, 0x800, 0xD800, 0x110000:
    text = "".join(map(chr, range(0x20, limit, limit // 97))).encode("utf-8", "ignore").decode()
    print(len(text), text.isascii(), text == "".join(text), codecs.encode(text)[-8:])

for data in b"\xc0\x80", b"\xe0\x80\x80", b"\xf4\x90\x80\x80", b"\xe2\xe2", b"\xf0\x9f\x98", b"\xed\xa0":
    show(codecs.utf_8_decode, data)
    show(data.decode)
show(codecs.utf_16_ex_decode, b"\xfe\xff\0a\xd8")
show(codecs.utf_32_ex_decode, b"\0\0\x11\0", None, -1, True)
for data in rb"\x41\101\n\\" b"\\\n", rb"\x4", b"\\", rb"\N{DIGIT ONE}", rb"\N{NOTHING}", rb"\N{", rb"\U00110000":
    show(codecs.unicode_escape_decode, data)
    if b"N" not in data and b"U" not in data:
        show(codecs.escape_decode, data)
show(codecs.escape_encode, b"'\0\n\\")
show(codecs.readbuffer_encode, "\xe9")
show(codecs.charmap_decode, b"\0\1\2", "replace", {0: "ab", 1: 99})
show(codecs.charmap_decode, b"\0", "strict", {0: 1.5})
show(codecs.charmap_encode, "abc", "ignore", {97: b"xy", 98: 1, 99: None})
show(codecs.charmap_encode, "ba", "strict", codecs.charmap_build("ab"))

for answer in ("?", 2), (b"!", -1), ("\xe9", 2), ("", 9), "wrong":
    codecs.register_error("test", lambda error: answer)
    show("a\u20acb".encode, "ascii", "test")
    show(b"a\xffb".decode, "utf-8", "test")
show("\xe9".encode, "ascii", "missing")
show("a".encode, "missing")
show("a".encode, "hex")
show(codecs.encode, b"a", "hex")
show(codecs.lookup_error("ignore"), ValueError())
show(codecs.register_error, "test", 1)


def search(name):
    if name == "my_codec":
        return codecs.CodecInfo(lambda text, errors="strict": (text, 0), lambda data, errors="strict": 1 / 0)


codecs.register(search)
show("a".encode, "My Codec")
try:
    b"a".decode("my-codec")
except ZeroDivisionError as error:
    print(error.__notes__)
codecs.unregister(search)
show(codecs.lookup, "my-codec")

for error in [
    UnicodeEncodeError("x", "a\u20ac", 1, 2, "why"),
    UnicodeDecodeError("x", bytearray(b"ab"), 0, 2, "why"),
    UnicodeTranslateError("\U0001f600", 0, 1, "why"),
]:
    print(error, ascii((error.encoding, error.object, error.start, error.end, error.reason)))
    show(codecs.replace_errors, error)
show(UnicodeEncodeError, "x")
show(UnicodeEncodeError, "x", b"a", 0, 1, "why")
