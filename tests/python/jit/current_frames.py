import sys


def where(*args):
    (frame,) = sys._current_frames(*args).values()
    return frame.f_code.co_name, frame.f_back.f_code.co_name, frame.f_back.f_locals["step"] % 2


def work():
    seen = set()
    for step in range(300):
        seen.add(where() + (step % 2,))
    return sorted(seen)


print(work())
