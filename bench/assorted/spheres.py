"""Renders spheres and a floor with shadows and reflections, using tuples as vectors."""

from math import sqrt

Triple = tuple[float, float, float]


def dot(a: Triple, b: Triple) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def along(origin: Triple, direction: Triple, distance: float) -> Triple:
    x, y, z = direction
    return origin[0] + x * distance, origin[1] + y * distance, origin[2] + z * distance


def unit(vector: Triple) -> Triple:
    return along((0.0, 0.0, 0.0), vector, 1 / sqrt(dot(vector, vector)))


class Shape:
    shine = 0.3

    def distance(self, origin: Triple, direction: Triple) -> "float | None":
        raise NotImplementedError

    def normal(self, point: Triple) -> Triple:
        return (0.0, 1.0, 0.0)


class Floor(Shape):
    shine = 0.1

    def distance(self, origin: Triple, direction: Triple) -> "float | None":
        return -origin[1] / direction[1] if direction[1] < 0 else None


class Sphere(Shape):
    def __init__(self, centre: Triple, radius: float) -> None:
        self.centre = centre
        self.radius = radius

    def distance(self, origin: Triple, direction: Triple) -> "float | None":
        offset = along(self.centre, origin, -1.0)
        middle = dot(offset, direction)
        square = self.radius * self.radius - dot(offset, offset) + middle * middle
        return middle - sqrt(square) if square > 0 else None

    def normal(self, point: Triple) -> Triple:
        return unit(along(point, self.centre, -1.0))


def nearest(shapes: list[Shape], origin: Triple, direction: Triple) -> "tuple[float, Shape | None]":
    best, found = float("inf"), None
    for shape in shapes:
        distance = shape.distance(origin, direction)
        if distance is not None and 1e-6 < distance < best:
            best, found = distance, shape
    return best, found


def trace(shapes: list[Shape], origin: Triple, direction: Triple, depth: int = 3) -> float:
    distance, shape = nearest(shapes, origin, direction)
    if shape is None:
        return 0.2
    point = along(origin, direction, distance)
    normal = shape.normal(point)
    light = unit(along((5.0, 9.0, -4.0), point, -1.0))
    brightness = 0.0 if nearest(shapes, point, light)[1] else max(dot(normal, light), 0.0)
    if depth:
        brightness += shape.shine * trace(
            shapes, point, along(direction, normal, -2 * dot(direction, normal)), depth - 1
        )
    return brightness


def main() -> str:
    shapes: list[Shape] = [Floor(), *(Sphere((n - 2.0, 0.5 + n % 2, 4.0 + n % 3), 0.5) for n in range(5))]
    pixels = [
        trace(shapes, (0.0, 1.5, -1.0), unit((x / 150 - 0.5, 0.3 - y / 150, 1.0)))
        for y in range(150)
        for x in range(150)
    ]
    return f"mean brightness {sum(pixels) / len(pixels):.5f}"
