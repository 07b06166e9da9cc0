name, width = "world", 8


def show(template):
    print(template.strings, template.values)
    for part in template.interpolations:
        print("  ", repr(part.expression), part.conversion, repr(part.format_spec))


show(t"")
show(t"plain {{text}}")
show(t"Hello {name}!")
show(t"{name}{width}")
show(t"{name!r:>{width}} and {width + 1:03d} {name!a}")
show(t"{name=} {width = :>4} {name=!s}")
show(rt"\d{name}\n" t" joined {width}")
show(t"{[n for n in range(2)]} {f'{name}!'}")
template = t"a{1}{2!s:x}b"
Template, Interpolation = type(template), type(template.interpolations[0])
print(Template, Interpolation, Interpolation.__match_args__)
print(template, list(template), list(t""))
show(template + t"c{width}")
show(Template("a", "b", Interpolation(1, "one"), Interpolation(2, "two", "r", ">3")))
print(template == template, t"a" == t"a", t"{template}".values[0] is template)


def render(template):
    pieces = []
    for part in template:
        match part:
            case str():
                pieces.append(part)
            case Interpolation(value, _, "r", specification):
                pieces.append(format(repr(value), specification))
            case Interpolation(value, format_spec=specification):
                pieces.append(format(value, specification))
    return "".join(pieces)


print(render(t"{name!r:^{width + 3}}|{3.14159:.2f}"))


def eager():
    count = 1
    made = t"{count} {print('evaluated now')}"
    count = 2
    return made.values


print(eager())
for misuse in (
    lambda: template + "text",
    lambda: "text" + template,
    lambda: Template(1),
    lambda: Interpolation(1, "one", "z"),
    lambda: setattr(template, "strings", ()),
    lambda: len(template),
):
    try:
        misuse()
    except (AttributeError, TypeError, ValueError) as error:
        print(type(error).__name__, error)
