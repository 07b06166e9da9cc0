"""Runs in CPython, and gives each line of its input to the `answer` of a module. See reference.ts."""

import importlib
import resource
import signal
import sys
import warnings

MOST_BYTES = 1 << 29

warnings.simplefilter("ignore")
resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
module = importlib.import_module(sys.argv[1])
print("ready", flush=True)
for line in sys.stdin:
    # Nothing handles the signal, so it ends the process.
    signal.alarm(module.MOST_SECONDS)
    print(module.answer(line.removesuffix("\n")), flush=True)
    signal.alarm(0)
