"""Blurs a generated picture, finds its edges and labels its regions."""

from array import array


class Image:
    def __init__(self, width: int, height: int) -> None:
        self.width = width
        self.height = height
        self.pixels = array("d", [0.0]) * (width * height)

    def __getitem__(self, place: tuple[int, int]) -> float:
        x, y = place
        return self.pixels[min(max(y, 0), self.height - 1) * self.width + min(max(x, 0), self.width - 1)]

    def __setitem__(self, place: tuple[int, int], value: float) -> None:
        x, y = place
        self.pixels[y * self.width + x] = value


def convolve(image: Image, kernel: list[list[float]]) -> Image:
    result = Image(image.width, image.height)
    for y in range(image.height):
        for x in range(image.width):
            total = 0.0
            for dy, row in enumerate(kernel, -1):
                for dx, weight in enumerate(row, -1):
                    total += image[x + dx, y + dy] * weight
            result[x, y] = total
    return result


def count_regions(mask: bytearray, width: int) -> int:
    regions = 0
    for start in range(len(mask)):
        if not mask[start]:
            continue
        regions += 1
        stack = [start]
        while stack:
            place = stack.pop()
            if 0 <= place < len(mask) and mask[place]:
                mask[place] = 0
                stack += (place - 1, place + 1, place - width, place + width)
    return regions


def main() -> str:
    image = Image(150, 120)
    for y in range(image.height):
        for x in range(image.width):
            image[x, y] = float((x * x // 90 + y * y // 70) % 5 * 60)
    blurred = convolve(image, [[1 / 16, 1 / 8, 1 / 16], [1 / 8, 1 / 4, 1 / 8], [1 / 16, 1 / 8, 1 / 16]])
    across = convolve(blurred, [[-1.0, 0.0, 1.0], [-2.0, 0.0, 2.0], [-1.0, 0.0, 1.0]])
    down = convolve(blurred, [[-1.0, -2.0, -1.0], [0.0, 0.0, 0.0], [1.0, 2.0, 1.0]])
    mask = bytearray((x * x + y * y) ** 0.5 > 150 for x, y in zip(across.pixels, down.pixels))
    return f"{sum(mask)} edge pixels in {count_regions(mask, image.width)} regions"
