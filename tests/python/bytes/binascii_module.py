import binascii


def show(action, *args, **kwargs):
    try:
        print(ascii(action(*args, **kwargs)))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))


sample = bytes(range(0, 256, 7))
for size in 0, 1, 2, 3, 4, 11, 37:
    data = sample[:size]
    for name in "base64", "hex", "uu", "qp":
        encoded = getattr(binascii, "b2a_" + name)(data)
        print(encoded, getattr(binascii, "a2b_" + name)(encoded) == data)
    print(binascii.crc32(data), binascii.crc32(data, -1), binascii.crc_hqx(data, 0x1234))
for text in "YQ==", "YQ=", "Y", "YWJjZ", "YQ==YQ==", "=YQ==", "YWJj=", "Y Q\n==", "YQ=a", "YWJj=YWJjYWJj", "\xe9", 1:
    show(binascii.a2b_base64, text)
    show(binascii.a2b_base64, text, strict_mode=True)
show(binascii.b2a_base64, b"a", newline=False)
show(binascii.b2a_base64, "a")
show(binascii.hexlify, b"abcde", ":", 2)
for text in "6a6B", "6", "6x":
    show(binascii.unhexlify, text)
show(binascii.b2a_uu, b"\0a", backtick=True)
show(binascii.b2a_uu, bytes(46))
for line in b"#", b"!!!!", b"!\xff", b"`\n":
    show(binascii.a2b_uu, line)
for data in b"a \nb\t", b"a\r\nb\n", b".\n_ =", b"x" * 74 + b"\xff" + b"y" * 80:
    for options in {}, {"quotetabs": True}, {"istext": False}, {"header": True}:
        show(binascii.b2a_qp, data, **options)
for data in b"a=\r\nb", b"==", b"=4", b"=4a_", b"=", b"=zz":
    show(binascii.a2b_qp, data, header=True)
print(issubclass(binascii.Error, ValueError), binascii.Incomplete)

try:
    binascii.a2b_uu(b"")
except binascii.Error as error:
    print(error)
