"""The Chinese, Japanese and Korean encodings."""

import codecs
import io
import zlib

NAMES = """big5 big5hkscs cp932 cp949 cp950 euc_jis_2004 euc_jisx0213 euc_jp euc_kr gb18030 gb2312 gbk hz johab
shift_jis shift_jis_2004 shift_jisx0213 iso2022_jp iso2022_jp_1 iso2022_jp_2 iso2022_jp_2004 iso2022_jp_3 iso2022_jp_ext
iso2022_kr""".split()
TEXT = "a~\\¥ 中文 漢字\nか゚ｶ 한똠 Ê̄é ˩˥˩ \U00020089€か"
SPREAD = "".join(map(chr, range(0xA0, 0xD800, 211)))


def attempt(function, *arguments):
    try:
        return ascii(function(*arguments))
    except (UnicodeError, TypeError, LookupError) as error:
        return f"{type(error).__name__}: {error}"


for name in NAMES:
    data = TEXT.encode(name, "replace")
    text = data.decode(name)
    print(name, data, ascii(text), zlib.crc32(SPREAD.encode(name, "ignore")))
    print(" ", attempt(TEXT.encode, name), attempt(data[:-1].decode, name))
    print(" ", attempt((b"a\xff\xff" + data[5:12]).decode, name, "backslashreplace"))
    assert b"".join(codecs.iterencode(TEXT, name, "replace")) == data
    assert "".join(codecs.iterdecode((bytes([byte]) for byte in data), name)) == text
    stream = io.BytesIO()
    writer = codecs.getwriter(name)(stream, "replace")
    writer.writelines([*TEXT, "."])
    stream.seek(0)
    reader = codecs.getreader(name)(stream)
    assert reader.read(1) + reader.readline() + "".join(reader.readlines()) == text + "."

long_text = "日本語 text " * 500
with io.TextIOWrapper(io.BytesIO(long_text.encode("shift_jis")), "shift_jis") as file:
    print(file.read() == long_text)
print(attempt("😀".encode, "gb18030"), attempt("😀".encode, "iso2022_jp", "xmlcharrefreplace"))
print(attempt(b"\x1b.A\x1bNi\x1b.F\x1bNa\x1b[1m".decode, "iso2022_jp_2"), attempt(b"\x1b(Z".decode, "iso2022_jp"))

encoder = codecs.getincrementalencoder("iso2022_jp_2004")()
print(encoder.encode("字か"), state := encoder.getstate(), encoder.encode("", True))
encoder.setstate(state)
print(encoder.encode("゚"), encoder.reset(), encoder.getstate())
decoder = codecs.getincrementaldecoder("gbk")()
print(ascii(decoder.decode(b"\xd6\xd0\xce")), decoder.getstate(), attempt(decoder.decode, b"", True))
for result in ("?", 99), ("?",), ("😀", 1):
    codecs.register_error("wayward", lambda error: result)
    print(attempt("😀".encode, "big5", "wayward"))

# Text that shifts between sets many times, whole and in pieces.
mixed = "日本語 abc\n¥‾ かな丂\n" * 3 + "終"
for name in "iso2022_jp_1", "iso2022_jp_2", "iso2022_jp_ext":
    whole = mixed.encode(name)
    encoder, decoder = codecs.getincrementalencoder(name)(), codecs.getincrementaldecoder(name)()
    print(whole, whole.decode(name) == mixed)
    print(encoder.encode(mixed[:20]) + encoder.encode(mixed[20:], True) == whole)
    print("".join(decoder.decode(whole[start : start + 7]) for start in range(0, len(whole), 7)) == mixed)
