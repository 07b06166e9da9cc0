import faulthandler
import re
import tempfile
import time


def dumped(dump):
    with tempfile.TemporaryFile("w+") as file:
        dump(file)
        file.seek(0)
        return re.sub(r'0x\w+( \[.*?\])?|".*"', "_", file.read())


def too_slow(file):
    faulthandler.dump_traceback_later(0.01, file=file)
    time.sleep(0.3)
    faulthandler.cancel_dump_traceback_later()


faulthandler.enable()
print(faulthandler.is_enabled(), faulthandler.disable(), faulthandler.disable())
print(dumped(faulthandler.dump_traceback))
print(dumped(too_slow))
