def show(function, *args, **keywords):
    try:
        print(ascii(function(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))


class Text(str):
    pass


class Two:
    def __index__(self):
        return 2


for text in ["", "plain", "café", "€uro", "a😀b"]:
    print(len(text), ascii(text[::-1]), ascii(text[1:]), ascii(text[::2]), ascii(list(text)), ascii(text * 2))
    print(text[:1].isascii(), text[1::2].isascii(), type(iter(text)).__name__, text < "d", text >= "€")
    print(hash(("😀" + text)[1:]) == hash(text), ("€" + text)[1:] == text, text.__getnewargs__() == (text,))
    for key in [0, -1, 9, Two(), 1.0, 10**30, slice(None, None, 0), slice(10**30, -(10**30), -(10**30))]:
        show(text.__getitem__, key)

for text in ["it's", 'say "x"', "'\"", "\\\t\n\r\0\x7f\x80\xa0\xad", "é\u200b\ud800\U000e0001😀", "x" * 40 + "\n'"]:
    print(repr(text), ascii(text))

show(lambda: "a" + 1)
show(lambda: 1 in "a")
show(lambda: "a" * 1.5)
show(lambda: "abcd" * 2**62)
show(lambda: "ab" * 2**50)
show(lambda: ("a" * -1, 3 * "ab", "" * 2**62, "a" == 1))
show(lambda: "a" < 1)
print("a".__add__("b"), "a".__mul__(2), "a".__rmul__(2), "a".__contains__(""), "a".__len__(), "a".__rmod__(1))
print("a".__eq__(1), "a".__ne__("b"), "a".__le__("a"), "a".__gt__("b"), "abc".__sizeof__() < ("abc" * 9).__sizeof__())

show(str)
show(str, object=3)
show(str, b"caf\xc3\xa9", "utf-8")
show(str, b"\xff", errors="replace")
show(str, encoding="ascii")
show(str, "a", "ascii")
show(str, 1, "ascii")
show(str, b"a", 1)
show(str, b"a", "ascii", None)
show(str, 1, 2, 3, 4)

made = Text("a€")
made.note = 1
print(made.note, made == "a€", hash(made) == hash("a€"), type(Text(5)).__name__, Text() == "")
results = [str(made), made[:], made + "", made * 1, made.strip(), made.ljust(0), made.replace("x", "y"), format(made)]
print({type(each).__name__ for each in results + made.split() + ["".join([made])]})

walker = iter("abc")
next(walker)
print(walker.__length_hint__(), walker.__reduce__()[1:])
walker.__setstate__(2)
print(list(walker), walker.__reduce__()[1:])

for code in [0, 255, 256, 0x10FFFF, 0x110000, -1, 10**30, Two(), 1.0]:
    show(chr, code)
for character in ["a", "😀", "", "ab", b"a", b"ab", bytearray(b"z"), 1]:
    show(ord, character)
show(format, "a", 1)
print([(character * 5).__sizeof__() for character in "aé€😀"], (word := "abc").__getnewargs__()[0] is word)
