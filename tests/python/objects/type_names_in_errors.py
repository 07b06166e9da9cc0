# These messages name a type with its module.
import codecs
import csv
import datetime
import time


class Outer:
    class Thing:
        __module__ = "shop"
        __slots__ = ("price",)
        __hash__ = None


thing = Outer.Thing()
for attempt in [
    lambda: complex(thing),
    lambda: complex(thing, 1),
    lambda: complex(1, thing),
    lambda: bytes.fromhex(thing),
    lambda: str(b"", thing),
    lambda: str(b"", "ascii", thing),
    lambda: iter(range(2**70)).__setstate__(thing),
    lambda: csv.reader([], delimiter=thing),
    lambda: csv.reader([], lineterminator=thing),
    lambda: time.sleep(thing),
    lambda: datetime.datetime.fromtimestamp(thing),
    lambda: codecs.ignore_errors(thing),
    lambda: {thing: 1},
    lambda: thing.price,
    lambda: "%c" % thing,
]:
    try:
        attempt()
    except (TypeError, AttributeError) as error:
        print(error)
