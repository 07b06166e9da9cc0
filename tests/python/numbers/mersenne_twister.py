import _random


def show(function, *arguments, **keywords):
    try:
        print(repr(function(*arguments, **keywords)))
    except Exception as error:
        print(type(error).__name__, error)


generator = _random.Random(42)
print([generator.random() for _ in range(3)], [generator.getrandbits(bits) for bits in (0, 1, 32, 33, 64, 100)])
for seed in (0, -42, 2**32, 3**20000, 1.5, (1, 2), True):
    generator.seed(seed)
    print(generator.random(), sum(generator.getrandbits(20) for _ in range(1500)))
state = generator.getstate()
first = generator.random()
generator.setstate(state)
print(len(state), state[-1], generator.random() == first, _random.Random().random() != _random.Random().random())
show(generator.setstate, [])
show(generator.setstate, (1,))
show(generator.setstate, state[:-1] + (625,))
show(generator.setstate, (-1,) + state[1:])
show(generator.getrandbits, -1)
show(generator.getrandbits, 1.0)
show(generator.seed, [])
show(_random.Random, 1, 2)
