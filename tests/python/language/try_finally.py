import sys


def leave(body, cleanup):
    log = []
    for i in range(2):
        try:
            try:
                log.append(f"body{i}")
                if body == "break":
                    break
                if body == "continue":
                    continue
                if body == "return":
                    return log, "body"
                if body == "raise":
                    raise KeyError("body")
            except ValueError:
                log.append("wrong handler")
            else:
                log.append("else")
            finally:
                log.append(f"finally {sys.exception()!r}")
                if cleanup == "break":
                    break
                if cleanup == "continue":
                    continue
                if cleanup == "return":
                    return log, "cleanup"
                if cleanup == "raise":
                    raise KeyError("cleanup")
        except KeyError as error:
            log.append(f"{error} after {error.__context__}")
        finally:
            log.append("outer")
        log.append("end")
    return log, None


ways = ["fall", "break", "continue", "return", "raise"]
for body in ways:
    for cleanup in ways:
        print(body, cleanup, leave(body, cleanup), sys.exception())


def value_is_kept():
    x = [1]
    try:
        return x
    finally:
        x.append(2)
        x = "rebound"


def inner_return_cancelled():
    try:
        return "first"
    finally:
        for _ in range(1):
            try:
                return "second"
            finally:
                break


def leaves_handlers():
    for i in range(3):
        try:
            raise KeyError(i)
        except KeyError:
            try:
                raise ValueError(i)
            except ValueError as error:
                if i == 0:
                    continue
                break
            finally:
                print("handling", repr(sys.exception()))
    return sys.exception(), "error" in locals()


def else_is_unguarded():
    try:
        try:
            pass
        except KeyError:
            return "inner"
        else:
            raise KeyError
    except KeyError:
        return "outer"


def cleanup_runs_once():
    try:
        try:
            return "lost"
        except KeyError:
            print("must not catch")
        finally:
            print("once")
            raise KeyError
    except KeyError:
        return "caught"


def pauses():
    try:
        return (yield 1)
    finally:
        yield 2


for function in (value_is_kept, inner_return_cancelled, leaves_handlers, else_is_unguarded, cleanup_runs_once):
    print(function())
print(list(pauses()))
