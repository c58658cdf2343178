"""Writes the textures in this folder. Needs only Python 3.10: `python3 generate.py`."""

import math
import random
import struct
import zlib
from collections.abc import Callable
from pathlib import Path

Color = tuple[float, float, float]
SIDE = 128


def chance(*key: int) -> float:
    """A number from 0 to 1 that depends only on the key."""
    return random.Random(repr(key)).random()


def noise(x: float, y: float, cell: int) -> float:
    """Smooth noise from -0.5 to 0.5 that repeats every SIDE pixels."""
    count = SIDE // cell
    column, row = math.floor(x / cell), math.floor(y / cell)
    u, v = (t * t * (3 - 2 * t) for t in (x / cell - column, y / cell - row))
    return -0.5 + sum(
        chance(cell, (column + i) % count, (row + j) % count) * across * down
        for i, across in enumerate((1 - u, u))
        for j, down in enumerate((1 - v, v))
    )


def mix(a: Color, b: Color, share: float) -> Color:
    t = min(max(share, 0.0), 1.0)
    return (
        a[0] + (b[0] - a[0]) * t,
        a[1] + (b[1] - a[1]) * t,
        a[2] + (b[2] - a[2]) * t,
    )


def lit(color: Color, light: float) -> Color:
    return (color[0] * light, color[1] * light, color[2] * light)


def sand(x: int, y: int) -> Color:
    ripple = (y + 14 * noise(x, y, 32) + 4 * noise(x, y, 16)) / 16 % 1
    light = 1.04 - 0.16 * ripple**3 + 0.08 * noise(x, y, 2)
    return lit(mix((232, 196, 128), (220, 172, 104), 0.5 + noise(x, y, 64)), light)


def bricks(x: int, y: int) -> Color:
    row, down = divmod(y, 16)
    column, across = divmod((x + row % 2 * 16 + 8) % SIDE, 32)
    grit = 0.16 * noise(x, y, 2) + 0.14 * noise(x, y, 8)
    if down in (0, 15) or across in (0, 31):
        return lit((92, 70, 62), 1 + grit)
    bevel = 0.2 * (down == 1 or across == 1) - 0.18 * (down == 14 or across == 30)
    return lit(mix((186, 96, 66), (148, 70, 56), chance(column, row)), 1 + bevel + grit)


def sunset(x: int, y: int) -> Color:
    color = mix((112, 62, 140), (255, 160, 96), (y - 10) / 110)
    color = mix(color, (255, 238, 170), 34 - math.hypot(x - 150, y - 92))
    ridges = [(205, 96, 112), (150, 66, 110), (98, 46, 98), (54, 32, 76)]
    for index, ridge in enumerate(ridges):
        peaks = 18 * abs(math.sin(x / (43 + 9 * index) + 2 * index)) + 4 * math.sin(
            x / 13 + index
        )
        color = mix(color, ridge, y - (98 + 29 * index + peaks))
    return color


def write_png(
    name: str, width: int, height: int, pixel: Callable[[int, int], Color]
) -> None:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return (
            struct.pack(">I", len(data))
            + kind
            + data
            + struct.pack(">I", zlib.crc32(kind + data))
        )

    rows = b"".join(
        b"\0"
        + bytes(min(round(value), 255) for x in range(width) for value in pixel(x, y))
        for y in range(height)
    )
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    body = header + chunk(b"IDAT", zlib.compress(rows, 9)) + chunk(b"IEND", b"")
    Path(__file__).with_name(name).write_bytes(b"\x89PNG\r\n\x1a\n" + body)


if __name__ == "__main__":
    write_png("sand.png", SIDE, SIDE, sand)
    write_png("bricks.png", SIDE, SIDE, bricks)
    write_png("sunset.png", 384, 256, sunset)
