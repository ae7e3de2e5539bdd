"""Families from Python files. Only a path that the user typed may come here, since it is run."""

import hashlib
import sys
from functools import cache
from pathlib import Path
from types import ModuleType

from ...kernels import FAMILIES, AnyFamily, Family, InputError, LifeReplayError, family_named
from ...kernels.errors import AuthorError, authors_line
from ...kernels.registry import REGISTERED
from ..files.sources import read_limited

MAX_BYTES = 1 << 20
FILES: dict[AnyFamily, str] = {}
"""The path, as it was typed, of each family that came from a file."""


def is_python(source: str | Path) -> bool:
    return Path(source).suffix.lower() == ".py"


def load_family(source: str | Path | AnyFamily) -> AnyFamily:
    """The family of that name, or the one that a `.py` file registers when it is run."""
    if isinstance(source, Family):
        return source
    if not is_python(source):
        return family_named(str(source))
    first, *others = families = load_families(source)
    if others:
        raise InputError(
            f"{source} registers {', '.join(each.name for each in families)}",
            f"name one, and add --load {source}",
        )
    return first


def load_families(path: str | Path) -> tuple[AnyFamily, ...]:
    """Run a `.py` file, unless this process has run the same text, and give what it registers."""
    if not is_python(path):
        raise InputError(f"{path} is not a Python file", "give a name that ends in .py")
    code = read_limited(Path(path), MAX_BYTES)
    if len(code) > MAX_BYTES:
        raise InputError(f"{path} is longer than {MAX_BYTES:,} bytes", "install it as a package")
    families = _registered_by(Path(path).resolve(), code)
    if not families:
        raise InputError(f"{path} registers no family", "call kernels.register(Family(...)) in it")
    FAMILIES.update((family.name, family) for family in families)
    FILES.update(dict.fromkeys(families, str(path)))
    return families


@cache
def _registered_by(path: Path, code: bytes) -> tuple[AnyFamily, ...]:
    name = f"family_{hashlib.sha256(bytes(path) + code).hexdigest()[:16]}"
    module = sys.modules[name] = ModuleType(name)  # msgspec finds annotations through it.
    module.__file__ = str(path)
    sys.path.append(str(path.parent))  # It may import the modules beside it, as a script can.
    earlier = len(REGISTERED)
    try:
        exec(compile(code, path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise _blamed(path, error) from error
    finally:
        sys.path.remove(str(path.parent))
    return tuple({family.name: family for family in REGISTERED[earlier:]}.values())


def _blamed(path: Path, error: BaseException) -> InputError:
    line = authors_line(error) or path.name
    if isinstance(error, SyntaxError):
        line = f"{Path(error.filename or path).name}, line {error.lineno or 1}"
        return InputError(f"{line}: {type(error).__name__}: {error.msg}")
    if isinstance(error, AuthorError):
        return error
    if isinstance(error, LifeReplayError):
        return InputError(f"{line}: {error.cause}", error.remedy)
    return InputError(f"{line}: {type(error).__name__}: {error}")
