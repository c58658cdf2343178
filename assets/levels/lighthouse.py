#!/usr/bin/env python3
"""Paint lighthouse.png and lighthouse_mask.png beside this script. Needs Pillow."""

import math
import random
from collections.abc import Callable, Sequence
from pathlib import Path

from PIL import Image, ImageChops, ImageDraw, ImageFilter

Point = tuple[float, float]
Color = tuple[int, int, int]

WIDTH, HEIGHT = 2048, 1024
FINE = 2  # Painted this many times larger, then reduced, for smooth edges.
SIZE = (WIDTH * FINE, HEIGHT * FINE)
INK: Color = (43, 30, 36)
# The colours of the mask.
GROUND: Color = (0, 0, 0)
ROCK: Color = (0, 0, 255)
ORE: Color = (255, 255, 0)
STEEL: Color = (255, 0, 0)


def curve(points: Sequence[Point]) -> list[Point]:
    """A closed curve that rounds off the corners of a polygon."""
    ring = list(points)
    for _ in range(4):
        pairs = zip(ring, ring[1:] + ring[:1], strict=True)
        ring = [
            (a[0] + (b[0] - a[0]) * t, a[1] + (b[1] - a[1]) * t)
            for a, b in pairs
            for t in (0.25, 0.75)
        ]
    return ring


def path(text: str) -> list[Point]:
    """The points of a string such as "0,0 10,0 10,5"."""
    pairs = (pair.split(",") for pair in text.split())
    return [(float(x), float(y)) for x, y in pairs]


def box(left: float, top: float, right: float, bottom: float) -> list[Point]:
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def oval(x: float, y: float, rx: float, ry: float, sides: int = 48) -> list[Point]:
    angles = (math.tau * i / sides for i in range(sides))
    return [(x + rx * math.cos(a), y + ry * math.sin(a)) for a in angles]


def shape(
    *rings: Sequence[Point], holes: Sequence[Sequence[Point]] = ()
) -> Image.Image:
    """A stencil: white inside the rings and outside the holes."""
    stencil = Image.new("L", SIZE)
    draw = ImageDraw.Draw(stencil)
    for group, value in ((rings, 255), (holes, 0)):
        for ring in group:
            draw.polygon([(x * FINE, y * FINE) for x, y in ring], fill=value)
    return stencil


def moved(stencil: Image.Image, dx: int, dy: int) -> Image.Image:
    """A stencil moved right and down."""
    left, top = -dx * FINE, -dy * FINE
    return stencil.crop((left, top, left + SIZE[0], top + SIZE[1]))


def shrunk(stencil: Image.Image, by: float) -> Image.Image:
    blurred = stencil.filter(ImageFilter.GaussianBlur(by * FINE))
    return blurred.point([255 if value > 215 else 0 for value in range(256)])


class Canvas:
    """The picture and its mask, painted together from back to front."""

    def __init__(self) -> None:
        self.color = Image.new("RGB", SIZE, INK)
        self.alpha = Image.new("L", SIZE)
        self.mask = Image.new("RGB", SIZE, GROUND)
        self.random = random.Random(4)

    def tint(self, stencil: Image.Image, color: Color, strength: float = 1.0) -> None:
        table = [round(value * strength) for value in range(256)]
        self.color.paste(color, mask=stencil.point(table))

    def solid(
        self,
        stencil: Image.Image,
        color: Color,
        material: Color = GROUND,
        details: Callable[[Image.Image], None] | None = None,
        bevel: int = 7,
    ) -> None:
        """An object with an outline, lit from the upper left."""
        self.alpha.paste(255, mask=stencil)
        self.mask.paste(material, mask=stencil)
        self.tint(stencil, color)
        if details:
            details(stencil)
        self.tint(
            ImageChops.subtract(stencil, moved(stencil, -bevel, -bevel)), INK, 0.25
        )
        lit = ImageChops.subtract(
            stencil, moved(stencil, bevel // 2 + 2, bevel // 2 + 2)
        )
        self.tint(lit, (255, 250, 220), 0.22)
        self.tint(ImageChops.subtract(stencil, shrunk(stencil, 2.2)), INK)

    def within(
        self, stencil: Image.Image, rings: Sequence[Sequence[Point]], color: Color
    ) -> None:
        self.tint(ImageChops.multiply(stencil, shape(*rings)), color)

    def speckle(
        self, stencil: Image.Image, count: int, size: float, color: Color
    ) -> None:
        """Scatters pebbles or leaves over the box around a stencil."""
        left, top, right, bottom = (
            side / FINE for side in stencil.getbbox() or (0, 0, 0, 0)
        )
        spots = []
        for _ in range(count):
            x, y = self.random.uniform(left, right), self.random.uniform(top, bottom)
            radius = size * self.random.uniform(0.4, 1.0)
            spots.append(oval(x, y, radius, radius * 0.62, 14))
        self.within(stencil, spots, color)

    def bricks(self, stencil: Image.Image, colors: Sequence[Color], width: int) -> None:
        height = width // 2
        cells = [
            (column * width - row % 2 * height, row * height)
            for row in range(HEIGHT // height + 1)
            for column in range(WIDTH // width + 2)
        ]
        self.random.shuffle(cells)
        for index, color in enumerate(colors):
            chosen = cells[index :: len(colors)]
            self.within(
                stencil,
                [box(x, y, x + width - 3, y + height - 3) for x, y in chosen],
                color,
            )

    def save(self, folder: Path) -> None:
        alpha = self.alpha.reduce(FINE)
        picture = self.color.reduce(FINE)
        picture.putalpha(alpha)
        picture.save(folder / "lighthouse.png", optimize=True)
        # Spread into the air, so that half-covered pixels have their object's material.
        mask = Image.composite(
            self.mask, self.mask.filter(ImageFilter.MaxFilter(3)), self.alpha
        )
        mask = mask.resize((WIDTH, HEIGHT), Image.Resampling.NEAREST)
        mask.quantize(8).save(folder / "lighthouse_mask.png", optimize=True)


def stratum(top: float, phase: float) -> list[Point]:
    """Everything below a wavy line."""
    line: list[Point] = [
        (
            x,
            top
            + 20 * math.sin(x / 170 + phase)
            + 7 * math.sin(x / 53 + 2 * phase)
            - x / 50,
        )
        for x in range(0, WIDTH + 8, 8)
    ]
    return [*line, (WIDTH, HEIGHT), (0, HEIGHT)]


def land(canvas: Canvas) -> None:
    west = path(
        "60,1200 30,900 110,800 120,690 20,610 40,545 220,560 400,550 470,620 600,615 790,600 "
        "800,680 720,760 760,880 830,960 830,1200"
    )
    east = path(
        "1080,1200 1070,950 1170,860 1190,740 1120,670 1130,600 1300,615 1440,590 1500,500 "
        "1450,440 1480,405 1660,420 1860,410 2020,420 2010,490 1900,560 1920,680 2010,730 "
        "1990,860 2020,1200"
    )
    sky = [
        path(
            "640,250 760,240 900,250 1000,240 980,300 880,340 830,430 780,340 680,310"
        ),
        path("1100,370 1200,362 1300,370 1270,420 1220,440 1200,490 1170,430 1120,410"),
    ]
    caves = [
        path(
            "200,800 260,710 420,690 520,750 640,720 800,740 800,830 620,800 520,850 260,850"
        ),
        path("1400,820 1440,720 1600,650 1740,690 1790,790 1640,830"),
    ]
    rings = [curve(ring) for ring in (west, east, *sky)]
    ground = shape(*rings, holes=[curve(cave) for cave in caves])

    def layers(stencil: Image.Image) -> None:
        canvas.speckle(stencil, 1500, 8, (128, 84, 56))
        beds = [(545, (178, 116, 70)), (585, (150, 98, 62)), (690, (205, 140, 86))]
        beds += [(735, (184, 112, 74)), (770, (216, 160, 104)), (815, (170, 102, 72))]
        for index, (top, color) in enumerate(beds):
            canvas.within(stencil, [stratum(top, index * 0.5)], color)
        canvas.speckle(stencil, 700, 7, (139, 90, 62))
        canvas.speckle(stencil, 350, 5, (226, 182, 128))
        rock = ImageChops.multiply(stencil, shape(stratum(885, 3)))
        canvas.tint(rock, (104, 106, 128))
        canvas.speckle(rock, 240, 26, (90, 91, 114))
        canvas.speckle(rock, 220, 15, (124, 127, 148))
        canvas.mask.paste(ROCK, mask=rock)
        bedrock = ImageChops.multiply(stencil, shape(stratum(992, 5)))
        canvas.tint(bedrock, (52, 50, 68))
        canvas.mask.paste(STEEL, mask=bedrock)
        grass(canvas, shape(*rings), stencil)

    canvas.solid(ground, (150, 98, 62), details=layers, bevel=12)
    nuggets = [
        oval(
            x + 24 * i,
            y + canvas.random.uniform(-12, 12),
            canvas.random.uniform(9, 14),
            10,
            5,
        )
        for x, y in path("170,915 540,920 1250,905 1700,890 1640,560")
        for i in range(4)
    ]
    canvas.solid(shape(*nuggets), (250, 200, 60), ORE, bevel=3)


def grass(canvas: Canvas, outline: Image.Image, ground: Image.Image) -> None:
    """A band with a scalloped hem under the surfaces that face the sky."""
    scallops = shape(*(box(x, 0, x + 11, HEIGHT) for x in range(0, WIDTH, 22)))
    for depth, color in ((27, (96, 62, 46)), (21, (62, 132, 54)), (10, (118, 190, 66))):
        hem = Image.composite(
            moved(outline, 0, depth + 6), moved(outline, 0, depth), scallops
        )
        hem = hem.filter(ImageFilter.GaussianBlur(3 * FINE)).point(
            [0] * 128 + [255] * 128
        )
        canvas.tint(ImageChops.subtract(ground, hem), color)


def lighthouse(canvas: Canvas) -> None:
    def stripes(stencil: Image.Image) -> None:
        bands = [
            [(1680, y + 22), (1840, y - 10), (1840, y + 32), (1680, y + 64)]
            for y in (170, 256, 342)
        ]
        canvas.within(stencil, bands, (214, 62, 56))
        windows = [curve(box(1749, y, 1771, y + 36)) for y in (205, 290)]
        canvas.within(
            stencil, [*windows, curve(box(1740, 368, 1780, 470))], (54, 62, 96)
        )

    def panes(stencil: Image.Image) -> None:
        canvas.within(stencil, [oval(1760, 136, 17, 19)], (255, 252, 226))
        canvas.within(stencil, [box(x, 100, x + 3, 170) for x in (1742, 1775)], INK)

    canvas.solid(
        shape(path("1722,170 1798,170 1822,440 1698,440")),
        (244, 238, 224),
        ROCK,
        stripes,
        14,
    )
    canvas.solid(shape(box(1728, 108, 1792, 166)), (255, 214, 92), ROCK, panes, 3)
    canvas.solid(
        shape(path("1714,112 1760,70 1806,112"), oval(1760, 68, 8, 8)),
        (190, 52, 52),
        ROCK,
    )
    canvas.solid(
        shape(path("1690,160 1830,160 1822,180 1698,180")), (78, 84, 110), ROCK, bevel=4
    )


def bridge(canvas: Canvas) -> None:
    def masonry(stencil: Image.Image) -> None:
        canvas.bricks(stencil, [(186, 178, 168), (168, 161, 156), (201, 192, 176)], 36)

    deck = path("730,612 840,580 960,570 1080,580 1190,612 1210,760 715,740")
    canvas.solid(
        shape(deck, holes=[oval(960, 790, 205, 165)]), (110, 102, 108), ROCK, masonry
    )


def girder(canvas: Canvas) -> None:
    def rivets(stencil: Image.Image) -> None:
        canvas.within(stencil, [box(60, 259, 330, 273)], (88, 104, 126))
        canvas.within(
            stencil,
            [oval(x, 266, 3.5, 3.5) for x in range(84, 320, 22)],
            (206, 218, 230),
        )

    canvas.solid(shape(box(70, 252, 320, 280)), (132, 150, 172), STEEL, rivets, 2)


def tree(canvas: Canvas) -> None:
    def leaves(stencil: Image.Image) -> None:
        canvas.speckle(stencil, 90, 17, (52, 120, 62))
        canvas.speckle(stencil, 110, 11, (104, 176, 74))

    trunk = path(
        "270,600 320,540 325,470 260,400 290,385 345,440 385,370 412,385 370,470 372,540 420,600"
    )
    canvas.solid(shape(curve(trunk)), (122, 78, 52))
    crown = [
        oval(x, y, 56, 42)
        for x, y in path("235,402 295,372 365,358 435,372 480,408 400,402 310,405")
    ]
    canvas.solid(shape(*crown), (72, 148, 66), details=leaves, bevel=13)


def toadstool(canvas: Canvas, x: float, y: float, size: float) -> None:
    def at(text: str) -> list[Point]:
        return curve([(x + dx * size, y + dy * size) for dx, dy in path(text)])

    def spots(stencil: Image.Image) -> None:
        places = path("-0.5,-1.05 -0.15,-1.27 0.2,-1.03 0.48,-1.2")
        dots = [
            oval(x + dx * size, y + dy * size, size / 8, size / 11) for dx, dy in places
        ]
        canvas.within(stencil, dots, (255, 242, 220))

    canvas.solid(
        shape(at("-0.3,0.5 -0.2,-0.3 -0.14,-1.2 0.16,-1.2 0.18,-0.3 0.3,0.5")),
        (240, 222, 190),
        bevel=4,
    )
    canvas.solid(
        shape(at("-0.95,-0.78 -0.6,-1.4 0.6,-1.48 0.95,-0.82 0,-0.88")),
        (222, 84, 58),
        details=spots,
    )


def main() -> None:
    canvas = Canvas()
    tree(canvas)
    lighthouse(canvas)
    toadstool(canvas, 1300, 612, 62)
    toadstool(canvas, 1385, 602, 36)
    toadstool(canvas, 900, 246, 44)
    land(canvas)
    bridge(canvas)
    girder(canvas)
    canvas.save(Path(__file__).parent)


if __name__ == "__main__":
    main()
