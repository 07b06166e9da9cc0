import _warnings
import sys

before = set(sys.modules)
_warnings.warn("unseen", ResourceWarning)
print(set(sys.modules) - before)

import warnings  # noqa: E402


def complain(level):
    warnings.warn("again", stacklevel=level)


for action in "default", "always", "module", "once", "ignore":
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter(action)
        for _ in range(2):
            complain(1)
            complain(2)
    print(action, [each.lineno for each in caught])

with warnings.catch_warnings():
    warnings.simplefilter("error")
    for arguments in (DeprecationWarning("given"),), ("text", FutureWarning), ("text", int):
        try:
            warnings.warn(*arguments, stacklevel=1)
        except Exception as error:
            print(repr(error))


async def neglected():
    pass


sys.unraisablehook = lambda details: print(details.err_msg.split(" <")[0], details.exc_value)
with warnings.catch_warnings():
    warnings.simplefilter("error")
    neglected()
    print("done")
