"""Imports run one way: a folder uses only itself and the folders listed before it."""

import ast
from importlib.util import resolve_name
from pathlib import Path

ROOT = Path(__file__).parents[1]
LAYERS = [
    "kernels",
    "kernels.families",
    "kernels.engine",
    "kernels.opening",
    "kernels.accounts",
    "kernels.portable",
    "kernels.registry",
    "kernels.world",
    "kernels.measure",
    "replay",
    "replay.files",
    "replay.format",
    "replay.patterns",
    "replay.scenarios",
    "replay.runs",
    "replay.diffing",
    "replay.exchange",
    "replay.checking",
    "replay.surveys",
    "render.drawing",
    "render.figures",
    "render.outputs",
    "render.charts",
    "render.selection",
    "render.sessions",
    "render.page",
    "render",
    "render.viewer",
    "cli",
]
# A top folder's `__init__` gathers its public names, so it comes after everything inside it.
GATHERED_AFTER = {"kernels": "kernels.measure", "replay": "replay.surveys"}


def rank(module):
    if module in GATHERED_AFTER:
        return LAYERS.index(GATHERED_AFTER[module]) + 0.5
    inside = [layer for layer in LAYERS if f"{module}.".startswith(f"{layer}.")]
    return LAYERS.index(max(inside, key=len))


def is_module(name):
    path = ROOT.joinpath(*name.split("."))
    return path.is_dir() or path.with_suffix(".py").is_file()


def imported_by(path):
    package = ".".join(["lifereplay", *path.parent.parts])
    for node in ast.walk(ast.parse((ROOT / path).read_text())):
        if isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{source}.{alias.name}" for alias in node.names]
        else:
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        for name in names:
            if name.startswith("lifereplay."):
                name = name.removeprefix("lifereplay.")
                yield name if is_module(name) else name.rpartition(".")[0]


def sources():
    for top in ("kernels", "replay", "render", "cli"):
        yield from (path.relative_to(ROOT) for path in (ROOT / top).rglob("*.py"))


def test_no_module_imports_from_a_later_folder():
    imports = [
        (".".join(path.with_suffix("").parts).removesuffix(".__init__"), target)
        for path in sources()
        for target in imported_by(path)
    ]
    assert ("kernels.world", "kernels.engine.tracing") in imports
    assert [(module, target) for module, target in imports if rank(target) > rank(module)] == []


def test_every_package_is_installed():
    listed = (ROOT / "pyproject.toml").read_text()
    packages = {".".join(path.parent.parts) for path in sources()}
    assert [name for name in packages if f'"lifereplay.{name}"' not in listed] == []
