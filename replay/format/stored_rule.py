"""Which family a replay is read with: a built-in, the rule that it carries, or a loaded one."""

from functools import lru_cache

import msgspec

from ...kernels import AnyFamily, InputError, Rules
from ...kernels.families import BUILT_IN
from ...kernels.portable.carrying import CarriedRule, Carrier
from ...kernels.registry import family_key, find_family
from .schema import CARRYING_VERSION, CarryingConfig, Header, StoredConfig


def is_carrying(header: Header) -> bool:
    """A built-in's name always means the built-in rule, whatever else the file holds."""
    return header.version >= CARRYING_VERSION and family_key(header.family) not in BUILT_IN


def named_family(header: Header) -> AnyFamily:
    if family := find_family(header.family):
        return family
    raise InputError(
        f"unknown family {header.family[:64]!r}, whose rule it does not carry",
        "install its package, or begin the command with lifereplay --load FILE.py",
    )


def carrier_of(header: Header, first_config: bytes) -> Carrier:
    stored = msgspec.json.decode(first_config, type=CarryingConfig)
    declared = _decoded(bytes(stored.carries)).family
    if declared.name != header.family:
        raise InputError(f"it declares the family {declared.name}")
    return Carrier(declared, find_family)


def decoded_config(
    text: bytes, family: AnyFamily, carrier: Carrier | None
) -> tuple[StoredConfig, Rules]:
    stored = msgspec.json.decode(text, type=CarryingConfig if carrier else StoredConfig)
    names = family.rules.__struct_fields__
    if missing := [name for name in names if name not in stored.rules]:
        raise InputError(f"its rules lack {missing[0]}")
    if carrier and isinstance(stored, CarryingConfig):
        return stored, carrier.learn(stored.rules, _decoded(bytes(stored.carries)))
    return stored, family.make_rules({name: stored.rules[name] for name in names})


@lru_cache(maxsize=8)
def _decoded(text: bytes) -> CarriedRule:
    return msgspec.json.decode(text, type=CarriedRule)
