class Record:
    def __init__(self):
        self.first, self.second, self.third = [1], "two", 3.5


def shuffle(name):
    record = Record()
    delattr(record, name)
    missing = [hasattr(record, each) for each in ("first", "second", "third")]
    record.extra = 4
    setattr(record, name, None)
    return missing, record.first, record.second, record.third, vars(record)


for name in ("first", "second", "third"):
    print([shuffle(name) for _ in range(40)][-1])


def churn():
    record = Record()
    for number in range(700):
        setattr(record, f"name{number}", number)
        if number:
            delattr(record, f"name{number - 1}")
    del record.first, record.second
    try:
        del record.first
    except AttributeError as error:
        print(error)
    return vars(record)


print(churn())
print(sorted([[2, "b"], [2, "a", 0], [1.5], [], [2, "a"], [True, 9]]), min([[1, [2]], [1, [1]]]))
