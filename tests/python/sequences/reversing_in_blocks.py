from array import array

wrong = []
for length in range(70):
    data = bytearray(range(length))
    data.reverse()
    if data != bytes(range(length))[::-1]:
        wrong.append(length)
    for code in "Bhiqd":
        items = array(code, range(length))
        items.reverse()
        if items.tolist() != list(range(length))[::-1]:
            wrong.append((code, length))
print(wrong)

swapped = array("q", [1, 2**40 + 3])
swapped.byteswap()
print(swapped)
