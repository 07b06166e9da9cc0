import unicodedata


def show(function, *args):
    try:
        print(ascii(function(*args)))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))


PROPERTIES = "category bidirectional combining east_asian_width mirrored decomposition".split()
print(unicodedata.unidata_version, unicodedata.ucd_3_2_0.unidata_version, type(unicodedata.ucd_3_2_0))
for character in "a(é½²٣一한\u0301\0\u0378\ud800\uf900😀\U00017000\U0010ffff":
    print([getattr(unicodedata, name)(character) for name in PROPERTIES])
    print([getattr(unicodedata, name)(character, None) for name in ["name", "decimal", "digit", "numeric"]])
for name in ["name", "decimal", "digit", "numeric", "category"]:
    for argument in ["\0", "ab", 1]:
        show(getattr(unicodedata, name), argument)

names = ["euro sign", "LINE FEED", "HANGUL SYLLABLE HAN", "CJK UNIFIED IDEOGRAPH-4E00", "KEYCAP DIGIT ONE", b"space"]
for name in names + ["CJK UNIFIED IDEOGRAPH-0041", "\u017fpace", "", "x" * 300, 1]:
    show(unicodedata.lookup, name)
print(ascii("\N{EURO SIGN}\N{NBSP}\N{HANGUL SYLLABLE GA}"), "é€\u0378".encode("ascii", "namereplace"))
print(ascii(b"\\N{DIGIT ONE}".decode("unicode_escape")))

for form in ["NFC", "NFD", "NFKC", "NFKD", "other"]:
    for text in ["", "plain", "e\u0301\u0323ﬁ한", "\ufeffé\ud800\u0301e\u0378\u0301", chr(0xD83D) + chr(0xDE00)]:
        show(unicodedata.normalize, form, text)
        show(unicodedata.is_normalized, form, text)

old = unicodedata.ucd_3_2_0
print(old.category("😀"), old.name("😀", None), old.category("\xad"), old.mirrored("\u0f3a"), old.bidirectional("א"))
print(ascii(old.normalize("NFKC", "ﬁ\u1d2c\U0002f868")))

old = unicodedata.ucd_3_2_0
print(old.decimal("²"), old.digit("\U0001fbf9"), old.numeric("\u5793"), old.numeric("\u07c0", None))
print([old.east_asian_width(character) for character in "\u231a\u9ffd\U0002fffd"])
print(ascii([old.normalize(form, "\U00011935\U00011930\U00011938") for form in ("NFC", "NFD")]))
