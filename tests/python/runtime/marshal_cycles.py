import marshal

looped = ([],)
looped[0].append(looped)
copy = marshal.loads(marshal.dumps(looped))
print(copy[0][0] is copy)

sliced = slice([], None)
sliced.start.append(sliced)
try:
    marshal.dumps(sliced)
except ValueError as error:
    print(error)

shared = slice(1, 2)
first, second = marshal.loads(marshal.dumps([shared, shared]))
print(first, first is second)
print(marshal.dumps([0.0, 0.1, 1e22, 1j], 1))
