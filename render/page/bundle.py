"""Joins JavaScript modules into one script, since a lone file has nowhere to import them from."""

import re
from collections.abc import Mapping
from pathlib import Path

_IMPORT = re.compile(r'^import (?:(\{[\w\s,]*\}) from )?"(\.[\w./-]+)";$', re.MULTILINE)
_DECLARED = re.compile(r"^export ((?:async function|function|class|const) (\w+))", re.MULTILINE)
_LISTED = re.compile(r"^export \{([\w\s,]*)\};$", re.MULTILINE)
_UNSUPPORTED = re.compile(r"^(?:import|export)\b.*|</script|<!--", re.MULTILINE | re.IGNORECASE)


def bundle(entry: Path, substitutes: Mapping[Path, Path]) -> str:
    """`entry` after all that it imports, each in a scope of its own, with `substitutes` put in."""
    names: dict[Path, str] = {}
    scripts = ['"use strict";']

    def added(path: Path) -> str:
        path = substitutes.get(path.resolve(), path.resolve())
        if path not in names:
            source = _IMPORT.sub(lambda found: imported(path, found), path.read_text("utf-8"))
            names[path] = f"module{len(names)}"
            scripts.append(f"const {names[path]} = {_scoped(source)};")
        return names[path]

    def imported(importer: Path, found: re.Match[str]) -> str:
        module = added(importer.parent / found[2])
        return f"const {found[1]} = {module};" if found[1] else ""

    added(entry)
    return "\n".join(scripts)


def _scoped(source: str) -> str:
    exports = [name for _, name in _DECLARED.findall(source)] + _LISTED.findall(source)
    source = _LISTED.sub("", _DECLARED.sub(r"\1", source))
    unsupported = _UNSUPPORTED.search(source)
    assert not unsupported, f"cannot bundle {unsupported[0]!r}"
    return f"(() => {{\n{source}\nreturn {{ {', '.join(exports)} }};\n}})()"
