"""The rule that a replay carries, and the family that is made from it in place of any code."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any, cast

import msgspec

from ..accounts import event_of, outliner
from ..errors import InputError, LifeReplayError
from ..explanation import Fact, Outline
from ..family import AnyFamily, Counter, Family, Outcome, StepView, Transition
from ..grid import Cell
from ..planes import Plane
from ..rules import Rules
from .declaration import Declaration, declaration_of, require, rule_values
from .gates import StoredCircuit, check_circuit, stored_circuit, transition_of
from .likeness import Rule, steps_alike
from .script import Reading, Script, check_script


class CarriedRule(msgspec.Struct, frozen=True):
    """A family at one setting of its rules. Making or decoding one checks it."""

    family: Declaration
    circuit: StoredCircuit
    explanation: Script

    def __post_init__(self) -> None:
        check_circuit(self.circuit, self.family)
        check_script(self.explanation, self.family)


@lru_cache(maxsize=16)
def carried_rule(family: AnyFamily, rules: Rules, explained: bool = True) -> CarriedRule:
    """Any family's rule as data; `msgspec.to_builtins` makes it ready for JSON."""
    from .scripting import script_of

    if isinstance(family.step, Carrier):
        return family.step.rule_for(rules)
    circuit = stored_circuit(family, rules)
    script = script_of(family, rules) if explained else Script((), (), (), ())
    try:
        rule_values(rules.as_dict())
        return CarriedRule(declaration_of(family), circuit, script)
    except (msgspec.ValidationError, InputError) as error:
        raise InputError(f"family {family.name!r} cannot be stored: {error}") from None


class Carrier:
    """The `step` of a family that is known from data, for each setting that it has been given."""

    def __init__(self, declared: Declaration, find: Callable[[str], AnyFamily | None]) -> None:
        """`find` gives the loaded family of a name, which alone can give another setting."""
        self.declared, self._find = declared, find
        self._rules: dict[bytes, CarriedRule] = {}
        fields = [(name, _type_of(value), value) for name, value in declared.rules.items()]
        methods = {
            "with_changes": lambda rules, changes: self._changed(rules, changes),
            "__reduce__": lambda rules: (self.rules_from, (rules.as_dict(),)),
        }
        rules = msgspec.defstruct("Rules", fields, bases=(Rules,), namespace=methods, frozen=True)
        self.family: AnyFamily = Family(
            name=declared.name,
            title=declared.title,
            summary=declared.summary,
            rules=cast(type[Rules], rules),
            step=self,
            evidence=declared.evidence,
            outcomes=tuple(Outcome(*msgspec.structs.astuple(o)) for o in declared.outcomes),
            facts=self._facts,
            outlines=self._outlines,
            counters=tuple(Counter(*msgspec.structs.astuple(c)) for c in declared.counters),
            stages=declared.stages,
            matched=declared.matched,
            event=self._event,
            stage_counts=declared.stage_counts,
        )

    def __call__(self, board: Plane, rules: Rules) -> Transition:
        return transition_of(self.rule_for(rules).circuit)

    def __reduce__(self) -> tuple[Any, ...]:
        rules = tuple((key, msgspec.json.encode(rule)) for key, rule in self._rules.items())
        return _revived, (rules, self._find)

    def rules_from(self, values: Mapping[str, object]) -> Rules:
        own = {name: values[name] for name in self.declared.rules}
        return cast(Rules, self.family.rules(**rule_values(own)))

    def learn(self, values: Mapping[str, object], rule: CarriedRule) -> Rules:
        """Take `rule` as what these values of the rules mean."""
        rules = self.rules_from(values)
        require(rule.family == self.declared, "it declares another family than the first config")
        known = self._rules.setdefault(_key(rules), rule)
        require(known.circuit == rule.circuit, "another config has these rules but another circuit")
        return rules

    def rule_for(self, rules: Rules) -> CarriedRule:
        if _key(rules) not in self._rules:
            self._from_source(rules, {})
        return self._rules[_key(rules)]

    def loaded(self) -> AnyFamily | None:
        """The family of this name that the process has the code of."""
        return self._find(self.declared.name)

    def agrees_with(self, family: AnyFamily) -> bool:
        """Whether `family` has the same arrays, rules and circuits, gate for gate."""
        return self._matches(family, lambda own, other: False)

    def behaves_as(self, family: AnyFamily) -> bool:
        """Whether `family` has the same arrays and rules, and takes the same Steps."""
        return self._matches(family, steps_alike)

    def _matches(self, family: AnyFamily, excused: Callable[[Rule, Rule], bool]) -> bool:
        """`excused` judges each setting at which the circuits differ."""

        def shape(declared: Declaration) -> object:
            return declared.evidence, declared.matched, declared.rules.keys()

        def is_alike(values: Mapping[str, object], circuit: StoredCircuit) -> bool:
            own, other = (self.family, self.rules_from(values)), (family, family.make_rules(values))
            return stored_circuit(*other) == circuit or excused(own, other)

        with suppress(InputError):
            return shape(self.declared) == shape(declaration_of(family)) and all(
                is_alike(msgspec.json.decode(key), rule.circuit)
                for key, rule in list(self._rules.items())
            )
        return False

    def _changed(self, rules: Rules, changes: Mapping[str, object]) -> Rules:
        with suppress(ValueError, TypeError, msgspec.ValidationError):
            exact = self.rules_from({**rules.as_dict(), **changes})
            if changes.keys() <= self.declared.rules.keys() and _key(exact) in self._rules:
                return exact
        with suppress(InputError):
            if _key(changed := Rules.with_changes(rules, changes)) in self._rules:
                return changed
        return self._from_source(rules, changes)

    def _from_source(self, rules: Rules, changes: Mapping[str, object]) -> Rules:
        name, source = self.declared.name, self.loaded()
        if source is None:
            raise InputError(
                f"a change of rules needs the source of {name}, which a replay does not hold",
                "install its package, or add --load FILE.py",
            )
        if not self.behaves_as(source):
            raise InputError(
                f"the loaded family {name} differs in its rules, arrays or Steps from the replay's",
                "load the source that recorded it, or record a new run",
            )
        own = source.make_rules({**rules.as_dict(), **changes})
        if _key(known := self.rules_from(own.as_dict())) in self._rules:
            return known
        rule = msgspec.structs.replace(carried_rule(source, own), family=self.declared)
        return self.learn(own.as_dict(), rule)

    def _author(self, step: StepView[Any]) -> tuple[AnyFamily, StepView[Any]] | None:
        """The loaded family and the Step as it sees it, if the script lacks some of its words."""
        if not self.rule_for(step.rules).explanation.untraced:
            return None
        try:
            source = self.loaded()
        except LifeReplayError:  # A package that fails to load must not hide the stored words.
            return None
        if not (source and self.behaves_as(source)):
            return None
        return source, replace(step, rules=source.make_rules(step.rules.as_dict()))

    def _reading(self, step: StepView[Any], cell: Cell) -> Reading:
        return Reading(self.rule_for(step.rules).explanation, step, cell)

    def _facts(self, step: StepView[Any], cell: Cell) -> Iterable[Fact]:
        if author := self._author(step):
            return [fact for tell in author[0].fact_functions for fact in tell(author[1], cell)]
        return self._reading(step, cell).facts()

    def _outlines(self, step: StepView[Any], cell: Cell) -> Iterable[Outline]:
        if author := self._author(step):
            return outliner(author[0])(author[1], cell)
        return self._reading(step, cell).outlines()

    def _event(self, step: StepView[Any], cell: Cell) -> str | None:
        if author := self._author(step):
            return event_of(*author, cell)
        return self._reading(step, cell).event()


@lru_cache(maxsize=16)
def _revived(
    rules: tuple[tuple[bytes, bytes], ...], find: Callable[[str], AnyFamily | None]
) -> Carrier:
    """Cached, so that a worker's tasks share one family and what is compiled for it."""
    decoded = [(key, msgspec.json.decode(text, type=CarriedRule)) for key, text in rules]
    carrier = Carrier(decoded[0][1].family, find)
    for key, rule in decoded:
        carrier.learn(msgspec.json.decode(key), rule)
    return carrier


def _key(rules: Rules) -> bytes:
    return msgspec.json.encode(rules.as_dict())


def _type_of(value: object) -> Any:
    if isinstance(value, tuple):
        return tuple[_type_of(value[0]) if value else Any, ...]  # type: ignore[misc]
    return Any if value is None else type(value)
