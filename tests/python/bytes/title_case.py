import random

choices = random.Random(2).choices
parts = [b"Ab", b" ", b"C", b"Xyz ", b"@", b"[", b"`", b"{", b"\xc1", b"\xe1", *[b"Word "] * 9]
for count in range(0, 14, 2):
    texts = [b"".join(choices(parts, k=count)) for _ in range(30)]
    print("".join(str(text.istitle() + 2 * bytearray(text[1:]).istitle()) for text in texts))
for gap in range(13, 19):
    print([(b" " * gap + word).istitle() for word in (b"Ab", b"AB", b"ab", b"Abc Def", b"")])
