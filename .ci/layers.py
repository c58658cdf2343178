"""Fails on an import that runs against the layers that docs/architecture.md draws."""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

Module = tuple[str, ...]

ROOT = Path(__file__).resolve().parent.parent
# `Terrain` requires `TerrainLook`.
EXCEPTIONS = {(("terrain",), ("render", "TerrainLook"))}
# These work on plain data, so that they can run on any thread.
WORLDLESS = {("render", "meshing"), ("physics", "shapes")}
WORLD = re.compile(r"\b(World|Entity\w*|Commands|Query|Res|ResMut|App)\b")
USE = re.compile(r"\buse ([^;]+);")
# Comments and strings. A quote may also be a character.
PROSE = re.compile(r"""//.*|'\\?"'|"(?:[^"\\]|\\[\s\S])*\"""")


def ranks(crate: str) -> dict[str, int]:
    """The line of the drawing that each top-level module is on."""
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    drawing = page.split(f"```text\n{crate}\n")[1].split("```")[0]
    lines = [line.split("│")[0].split() for line in drawing.splitlines()]
    return {name.rstrip("/"): rank for rank, line in enumerate(lines) for name in line}


def sources(crate: str) -> dict[Module, str]:
    """The code of each module but the root, without comments, strings and test modules."""
    folder, found = ROOT / "crates" / crate / "src", {}
    for file in sorted(folder.rglob("*.rs")):
        parts = file.relative_to(folder).with_suffix("").parts
        code = PROSE.sub("", file.read_text(encoding="utf-8"))
        code = re.sub(r"#\[cfg\(test\)\]\nmod \w+ \{.*?\n\}", "", code, flags=re.DOTALL)
        found[parts[:-1] if parts[-1] == "mod" else parts] = code
    del found[("lib",)]
    return found


def leaves(tree: str) -> Iterator[Module]:
    """The paths that one `use` names."""
    stems: list[Module] = [()]
    path: Module = ()
    for token in re.findall(r"\w+|[{},*]", re.sub(r" as \w+", "", tree) + ","):
        if token == "{":
            stems.append(path)
        elif token in ",}":
            if path != stems[-1]:
                yield path[:-1] if path[-1] == "self" else path
            if token == "}":
                stems.pop()
            path = stems[-1]
        else:
            path += (token,)


def imports(module: Module, code: dict[Module, str]) -> Iterator[Module]:
    """Each path of the crate that the module names, from the crate's root."""
    text = code[module]
    paths = [path for tree in USE.findall(text) for path in leaves(tree)]
    inline = re.findall(r"\b(?:crate|super)(?:::\w+)+", USE.sub("", text))
    for path in paths + [tuple(path.split("::")) for path in inline]:
        ups = path.count("super")
        if path[0] == "crate":
            yield path[1:]
        elif ups and path != ("super", "*") or module + path[:1] in code:
            yield module[: len(module) - ups] + path[ups:]
        elif ups and not re.search(r"\n +use super::\*", text):
            yield module[:-1] + ("*",)


def home(path: Module, code: dict[Module, str]) -> Module:
    """The module that defines what the path names, through any re-exports."""
    module = next(path[:end] for end in range(len(path), 0, -1) if path[:end] in code)
    name = path[len(module) :][:1]
    for other in imports(module, code):
        if other[-1:] == name and other[: len(module) + 1] in code:
            return home(other, code)
    return module


def faults(crate: str) -> Iterator[str]:
    rank, code = ranks(crate), sources(crate)
    graph: dict[str, set[str]] = {}
    for module, text in code.items():
        name = "::".join((crate, *module))
        if module[0] not in rank:
            yield f"{name} is in no layer"
            continue
        if module[:2] in WORLDLESS and (word := WORLD.search(text)):
            yield f"{name} names {word[0]}, but must not touch the world"
        for path in imports(module, code):
            if path[-1] == "*":
                yield f"{name} has a glob import, which hides what it uses"
            elif path[0] not in rank:
                yield f"{name} imports {path[0]} through lib.rs"
            elif path[0] != module[0]:
                is_below = rank[path[0]] >= rank[module[0]]
                if is_below and (module, path) not in EXCEPTIONS:
                    yield f"{name} imports {path[0]}, which is not above it"
            # A folder's mod.rs and the files in it may import each other.
            elif (other := home(path, code)) != module[: len(other)]:
                graph.setdefault(name, set()).add("::".join((crate, *other)))
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as circle:
        yield f"a circle of imports: {' <- '.join(circle.args[1])}"


if __name__ == "__main__":
    found = [*faults("terrain_core"), *faults("bevy_destructible")]
    sys.exit("\n".join(dict.fromkeys(found)) or None)
