#!/usr/bin/env python3
"""Paint mine_tiles.png and mine_floor.png, and lay out mine.tmx, beside this script. Needs Pillow."""

import math
import random
from pathlib import Path

from PIL import Image

Color = tuple[int, int, int]

TILE = 16
HERE = Path(__file__).parent
# Four shades, from dark to light.
EARTH: list[Color] = [(66, 43, 36), (102, 66, 46), (128, 86, 54), (156, 112, 68)]
ROCK: list[Color] = [(48, 50, 66), (82, 86, 104), (104, 110, 128), (140, 146, 160)]
BEDROCK: list[Color] = [(14, 12, 22), (30, 28, 44), (40, 38, 58), (56, 54, 78)]
FLOOR: list[Color] = [(150, 122, 88), (186, 156, 110), (196, 168, 120), (208, 182, 134)]
GOLD: list[Color] = [(120, 72, 24), (214, 148, 36), (250, 204, 64), (255, 246, 190)]
CRYSTAL: list[Color] = [
    (36, 110, 150),
    (70, 170, 204),
    (120, 214, 230),
    (214, 250, 250),
]

# The tiles of mine.tsx, in order, and air.
SIGNS = ".o$#*"
PLAN = """
########################################
#...ooo......oo$$oo........ooooo...oo$$#
#..oo$oo......oooo....      .oo.....ooo#
#...ooo..          ..   oo   .     ...o#
#.......    ..      *   o$o  .      ...#
#..   ..   .oo.     *    oo    oo    ..#
#.     .   .o$o.    *.        o$$o   ..#
#.  $       .oo.   ....      ..oo    ..#
#.    ...          .oo...  .....    ...#
#..  ..oo..  .    ..o$oo.  ..oo.   ..oo#
#o.  .oo$o.       ...oo..   .o$.  ...o$#
#oo  ..oo..    o     ...     ...  ....o#
#o$.  ....  $         *   o       ..  .#
#oo..   ..            *      .        .#
#o....      .    o    ..    .o.   $   .#
#...oo.    ..        .oo.  .o$o.     ..#
#..o$$o..  ...  **  ..o$o   .oo..  ...o#
#...ooo..   ...    ....oo.   ....  ..oo#
#.........    ..  ...         ..    .o$#
#.oo...oo..           ..oo.         ..o#
#o$$o.oooo...    ....oo$$oo.....oo.....#
########################################
"""


def stones(
    shades: list[Color], count: int, rng: random.Random, size: int = TILE
) -> Image.Image:
    """Cobbles lit from the upper left, which wrap around at the sides."""
    centres = [(rng.uniform(0, size), rng.uniform(0, size)) for _ in range(count)]
    image = Image.new("RGBA", (size, size))
    for y in range(size):
        for x in range(size):
            half = size / 2
            ways = [
                ((x - cx + half) % size - half, (y - cy + half) % size - half)
                for cx, cy in centres
            ]
            near, second = sorted(ways, key=lambda way: math.hypot(*way))[:2]
            slope = near[0] + near[1]
            is_joint = math.hypot(*second) - math.hypot(*near) < 0.8
            image.putpixel(
                (x, y),
                shades[0 if is_joint else 3 if slope < -3 else 2 if slope < 1.5 else 1],
            )
    return image


def grit(
    shades: list[Color], pebbles: int, rng: random.Random, size: int = TILE
) -> Image.Image:
    """Speckled ground with pebbles, each over its shadow."""
    image = Image.new("RGBA", (size, size))
    image.putdata([shades[1 if rng.random() < 0.25 else 2] for _ in range(size * size)])
    for _ in range(pebbles):
        x, y = rng.randrange(size), rng.randrange(size)
        for dx, dy, shade in [(0, 0, 3), (1, 0, 3), (0, 1, 0), (1, 1, 0)]:
            image.putpixel(((x + dx) % size, (y + dy) % size), shades[shade])
    return image


def with_nuggets(rock: Image.Image) -> Image.Image:
    image = rock.copy()
    for left, top in [(2, 2), (10, 4), (4, 10), (11, 11)]:
        for y, row in enumerate([" 32 ", "3221", "2210", " 00 "]):
            for x, shade in enumerate(row):
                if shade != " ":
                    image.putpixel((left + x, top + y), GOLD[int(shade)])
    return image


def layout(rng: random.Random) -> str:
    rows = PLAN.split("\n")[1:-1]

    def tile(sign: str) -> int:
        # Earth and gold are mirrored at random, which hides that they repeat.
        flips = rng.randrange(4) << 30 if sign in ".$" else 0
        return SIGNS.find(sign) + 1 + flips

    data = ",\n".join(",".join(str(tile(sign)) for sign in row) for row in rows)
    size = f'width="{len(rows[0])}" height="{len(rows)}"'
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" renderorder="right-down" {size} \
tilewidth="{TILE}" tileheight="{TILE}" infinite="0" nextlayerid="2" nextobjectid="1">
 <tileset firstgid="1" source="mine.tsx"/>
 <layer id="1" name="Walls" {size}>
  <data encoding="csv">
{data}
</data>
 </layer>
</map>
"""


def main() -> None:
    rng = random.Random(4)
    rock = stones(ROCK, 5, rng)
    tiles = [
        grit(EARTH, 5, rng),
        rock,
        with_nuggets(rock),
        stones(BEDROCK, 3, rng),
        stones(CRYSTAL, 4, rng),
    ]
    sheet = Image.new("RGBA", (TILE * len(tiles), TILE))
    for index, tile in enumerate(tiles):
        sheet.paste(tile, (index * TILE, 0))
    sheet.save(HERE / "mine_tiles.png", optimize=True)
    grit(FLOOR, 14, rng, 4 * TILE).save(HERE / "mine_floor.png", optimize=True)
    (HERE / "mine.tmx").write_text(layout(rng), encoding="utf-8")


if __name__ == "__main__":
    main()
