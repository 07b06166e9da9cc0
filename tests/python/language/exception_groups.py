import sys


def group():
    return ExceptionGroup("top", [KeyError(1), ValueError(2), ExceptionGroup("nested", [KeyError(3), OSError(4)])])


def run(function):
    print(function.__name__)
    try:
        function()
    except BaseException as error:
        print("  escaped", repr(error), "after", repr(error.__context__))


@run
def all_handled():
    try:
        raise group()
    except* KeyError as caught:
        print(" ", repr(caught), sys.exception() is caught)
    except* LookupError:
        print("  already taken")
    except* (ValueError, OSError) as caught:
        print(" ", repr(caught))
    else:
        print("  not reached")
    finally:
        print("  finally", sys.exception())


@run
def partly_handled():
    try:
        raise group()
    except* KeyError:
        pass


@run
def reraised():
    try:
        raise group()
    except* KeyError:
        raise
    except* ValueError:
        pass


@run
def raises_another():
    try:
        raise group()
    except* KeyError:
        raise TypeError(5)


@run
def naked():
    try:
        raise KeyError(1)
    except* KeyError as caught:
        print(" ", repr(caught))
        raise TypeError(2)


@run
def naked_unmatched():
    try:
        raise KeyError(1)
    except* ValueError:
        pass


@run
def naked_base():
    try:
        raise KeyboardInterrupt
    except* KeyboardInterrupt:
        raise


@run
def nothing_raised():
    try:
        pass
    except* KeyError:
        pass
    else:
        print("  else")


@run
def group_as_handler():
    try:
        raise group()
    except* ExceptionGroup:
        pass


class Tagged(ExceptionGroup):
    def derive(self, errors):
        return Tagged(self.message + "'", errors)


@run
def derived():
    try:
        raise Tagged("mine", [KeyError(1), OSError(2)])
    except* OSError as caught:
        print(" ", repr(caught))


print(group(), group().split(KeyError), group().subgroup(lambda error: error.args == (4,)), group().subgroup(TypeError))
print(type(BaseExceptionGroup("", [KeyError()])).__name__, type(BaseExceptionGroup("", [SystemExit()])).__name__)
for errors in ([], [1], [SystemExit()], None):
    try:
        ExceptionGroup("bad", errors)
    except (TypeError, ValueError) as error:
        print(type(error).__name__, error)
