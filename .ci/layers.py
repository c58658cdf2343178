"""Fails on an import that runs against the layers that docs/architecture.md draws."""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# `Terrain` requires `TerrainLook`.
EXCEPTIONS = {("bevy_destructible/src/terrain.rs", "render")}
# These work on plain data, so that they can run on any thread.
WORLDLESS = ("render/meshing/", "physics/shapes/")
WORLD = re.compile(r"\b(World|Entity\w*|Commands|Query|Res|ResMut|App)\b")


def ranks(crate: str) -> dict[str, int]:
    """The line of the drawing that each top-level module is on."""
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    drawing = page.split(f"```text\n{crate}\n")[1].split("```")[0]
    lines = [line.split("│")[0].split() for line in drawing.splitlines()]
    return {name.rstrip("/"): rank for rank, line in enumerate(lines) for name in line}


def paths(code: str) -> Iterator[list[str]]:
    """Each path that starts with `crate` or `super`, with braces expanded by one level."""
    for found in re.finditer(r"\b((?:crate|super)(?:::\w+)*)(?:::\{([^;]*)\})?", code):
        start = found[1].split("::")
        if found[2]:
            yield from (start + [name] for name in re.findall(r"\w+", found[2]))
        elif len(start) > 1:
            yield start


def resolved(module: list[str], path: list[str]) -> list[str]:
    """The path from the crate's root."""
    if path[0] == "crate":
        return path[1:]
    ups = path.count("super")
    return module[: len(module) - ups] + path[ups:]


def faults(crate: str) -> Iterator[str]:
    source, rank = ROOT / "crates" / crate / "src", ranks(crate)
    imports: dict[str, set[str]] = {}
    for file in sorted(source.rglob("*.rs")):
        name = file.relative_to(ROOT / "crates").as_posix()
        module = list(file.relative_to(source).with_suffix("").parts)
        if module == ["lib"]:
            continue
        if module[0] not in rank:
            yield f"{name} is in no layer"
            continue
        text = file.read_text(encoding="utf-8").split("#[cfg(test)]\nmod tests")[0]
        code = re.sub(r"//.*", "", text)
        if any(folder in name for folder in WORLDLESS) and (word := WORLD.search(code)):
            yield f"{name} names {word[0]}, but must not touch the world"
        is_folder = module[-1] == "mod"
        for path in paths(code):
            target = resolved(module[:-1] if is_folder else module, path)
            if target[0] not in rank:
                yield f"{name} imports {target[0]} through lib.rs"
            elif target[0] != module[0]:
                is_below = rank[target[0]] >= rank[module[0]]
                if is_below and (name, target[0]) not in EXCEPTIONS:
                    yield f"{name} imports {target[0]}, which is not above it"
            elif not is_folder and target[:-1] != module:
                imports.setdefault("::".join(module), set()).add("::".join(target[:-1]))
    try:
        graphlib.TopologicalSorter(imports).prepare()
    except graphlib.CycleError as circle:
        yield f"{crate} has a circle of imports: {' <- '.join(circle.args[1])}"


if __name__ == "__main__":
    found = [*faults("terrain_core"), *faults("bevy_destructible")]
    sys.exit("\n".join(dict.fromkeys(found)) or None)
