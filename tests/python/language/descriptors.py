def attempt(function, *args):
    try:
        print(function(*args))
    except (AttributeError, TypeError) as error:
        print(type(error).__name__, error)


class NonData:
    def __set_name__(self, owner, name):
        print("named", owner.__name__, name)

    def __get__(self, instance, owner=None):
        return type(self).__name__, instance is not None, owner.__name__


class Data(NonData):
    def __set__(self, instance, value):
        print("set", value)


class DeleteOnly(NonData):
    def __delete__(self, instance):
        print("delete")


class SetOnly:
    def __set__(self, instance, value):
        instance.__dict__["set_only"] = value + 1


class Owner:
    non_data, data, delete_only, set_only = NonData(), Data(), DeleteOnly(), SetOnly()


class Heir(Owner):
    pass


heir = Heir()
print(heir.non_data, Heir.non_data, Owner.data, type(heir.set_only).__name__)
heir.__dict__.update(non_data=1, data=2, delete_only=3, inert=Data())
print(heir.non_data, heir.data, heir.delete_only, type(heir.inert).__name__)
heir.data = heir.set_only = 5
del heir.delete_only, heir.non_data
print(heir.set_only, heir.non_data)
attempt(delattr, heir, "data")
attempt(setattr, heir, "delete_only", 1)
attempt(delattr, heir, "non_data")
Heir.data = "assigning on the class replaces"
print(heir.data, Heir.data)


class Temperature:
    @property
    def degrees(self):
        """In Celsius."""
        return self._degrees

    @degrees.setter
    def degrees(self, value):
        self._degrees = float(value)

    @degrees.deleter
    def degrees(self):
        del self._degrees

    constant = property(lambda self: 1)
    unreadable = property()


class Forgiving(Temperature):
    def __getattr__(self, name):
        raise AttributeError(f"no {name} here")


temperature = Temperature()
temperature.degrees = "21"
print(temperature.degrees, Temperature.degrees.__doc__, Temperature.degrees.__name__, Temperature.constant.fset)
del temperature.degrees
attempt(getattr, temperature, "degrees")
attempt(getattr, Forgiving(), "degrees")
attempt(setattr, temperature, "constant", 2)
attempt(delattr, temperature, "constant")
attempt(getattr, temperature, "unreadable")


def function(first):
    return first


print(function.__get__(5)(), function.__get__(None, int) is function, classmethod(function).__get__(5)())
print(staticmethod(function).__get__(5)(6), staticmethod(function)(7), str.upper.__get__("a")())
attempt(str.upper.__get__, 1)


class Borrows:
    size = len
    upper = str.upper


attempt(Borrows().size, "abc")
attempt(lambda: Borrows().upper())
