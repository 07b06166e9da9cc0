import mmap
import os
import re
import tempfile

with tempfile.TemporaryFile() as file:
    file.write(b"one\ntwo\nthree")
    file.flush()
    print(os.fstat(file.fileno()).st_uid == os.getuid())
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as view:
        print(len(view), view.size(), view[0], view[-5:], view.readline(), view.find(b"o"), view.rfind(b"t"))
        print(view.seek(-3, 2), view.read_byte(), view.readline(), view.read(), view.tell(), re.findall(rb"t\w", view))
        for action in (lambda: view.seek(99), view.read_byte, lambda: view.__setitem__(0, 1)):
            try:
                action()
            except (TypeError, ValueError) as error:
                print(repr(error))
    print(view.closed)
    copy = mmap.mmap(file.fileno(), 7, access=mmap.ACCESS_COPY)
    copy[:3] = b"ONE"
    print(copy[:], os.pread(file.fileno(), 3, 0))

zeros = mmap.mmap(-1, 4)
print(zeros.write(b"ab"), list(zeros), bytes(zeros))
