"""What the cases cover, for the built-in families and for a user's own."""

from dataclasses import replace
from itertools import combinations
from typing import Annotated

import numpy as np
import pytest
from msgspec import Meta
from numpy.lib.stride_tricks import sliding_window_view
from support import THOROUGH

from lifereplay import kernels, replay
from lifereplay.kernels import World
from lifereplay.kernels.explanation import count_fact
from lifereplay.kernels.planes import counterpart, every, neighbor_count, numbered
from lifereplay.replay.checking.conformance.windows import Windows


def stepped(request, family=None):
    cells = np.array(list(request["board"]), np.uint8).reshape(request["height"], -1)
    given = {key: request.get(key) for key in ("rules", "topology", "matching", "generation")}
    return World.create(family or request["family"], cells=cells, **given).step(request["steps"])


def reply(world):
    return {"board": (world.board + ord("0")).tobytes().decode()}


def requests_of(family, **options):
    requests = []
    replay.conform(family, lambda request: requests.append(request) or {"skip": ""}, **options)
    return requests


def evidence_met(requests):
    met = set()
    for request in requests:
        arrays = enumerate(stepped(request).evidence.values())
        met.update(np.unique(sum(a.astype(np.uint32) << 4 * at for at, a in arrays)).tolist())
    return met


def test_mutual_aid_meets_all_143_combinations_under_every_setting():
    by_rules = {}
    for request in requests_of("mutual-aid"):
        by_rules.setdefault(str(request["rules"]), []).append(request)
    assert len(by_rules) == 576
    for requests in list(by_rules.values())[:: 1 if THOROUGH else 48]:
        assert len(evidence_met(requests)) == 143


def switchboard_combinations(rules):
    """Each state and Life count, by each trigger count's ways to be commanded and exchanged."""
    counts = len(rules["trigger_counts"])
    if rules["mode"] == "periodic":
        return 2 * 9 * 9 * 2 + 2 * 9 * (rules["interval"] > 1)
    return {0: 2 * 9, 9: 2 * 9 * 9 * 2}.get(counts, 2 * 9 * ((9 - counts) * 3 + counts * 4))


def test_switchboard_meets_every_combination_under_every_pair_of_settings():
    requests, by_rules = requests_of("switchboard"), {}
    for request in requests:
        by_rules.setdefault(str(request["rules"]), []).append(request)
    for some in list(by_rules.values())[:: 1 if THOROUGH else 12]:
        assert len(evidence_met(some)) == switchboard_combinations(some[0]["rules"])
    for mode, name in (("neighbor", "trigger_counts"), ("periodic", "interval")):
        rules = [r["rules"] for r in requests if r["rules"]["mode"] == mode]
        pairs = {(each["rule"], str(each[name])) for each in rules}
        assert len(pairs) == len({x for x, _ in pairs}) * len({y for _, y in pairs}) >= 80
    for a, b in combinations(requests[0]["rules"], 2):
        pairs = {(str(r["rules"][a]), str(r["rules"][b])) for r in requests}
        assert len(pairs) == len({x for x, _ in pairs}) * len({y for _, y in pairs}) > 1


@pytest.mark.parametrize(
    ("radius", "shape"), [(1, (3, 3)), (1, (7, 20)), (1, (40, 40)), *[(2, (525, 525))] * THOROUGH]
)
def test_the_exhaustive_boards_hold_every_window(radius, shape):
    side = 2 * radius + 1
    met = np.zeros(2 ** (side * side), bool)
    for board in Windows(radius, shape):
        rows = sliding_window_view(board, side, axis=1) @ 2 ** np.arange(side)
        met[sliding_window_view(rows, side, axis=0) @ 2 ** (side * np.arange(side))] = True
    assert met.all()


def test_shrinking_and_probing_keep_to_the_narrowed_cases():
    asked = set()

    def port(request):
        rules = request["rules"]
        asked.add((request["width"], request["height"], request["topology"], rules["drain_max"]))
        return reply(stepped(request | {"rules": rules | {"drain_max": 0}}))

    narrowed = {"size": "20x12", "topology": "bounded", "rules": {"drain-max": "2"}}
    (failure,) = replay.conform("mutual-aid", port, **narrowed).failures
    assert asked == {(20, 12, "bounded", 2)}
    assert failure.request["board"].count("1") <= 6


def test_shrinking_stays_among_the_cases_that_are_not_skipped():
    def port(request):
        usual = request["width"] == request["height"] == 80
        return {"board": request["board"]} if usual else {"skip": "80 only"}

    result = replay.conform("life", port)
    assert result.skipped["80 only"] > 0
    assert result.failures[0].request["width"] == 80
    with pytest.raises(AssertionError, match="What they share: only where outcome is"):
        replay.assert_conforms("life", port)


def test_a_program_that_skips_most_sizes_is_still_asked_under_every_setting():
    def port(request):
        if not request["width"] == request["height"] in (80, 120, 160):
            return {"skip": "size"}
        rule = request["rules"]["rule"]
        return reply(stepped(request | {"rules": {"rule": mistaken.get(rule, rule)}}))

    mistaken = {}
    assert replay.assert_conforms("life", port).coverage.settings == 8
    mistaken = {"B2/S": "B2/S23"}
    assert replay.conform("life", port).failures[0].request["rules"] == {"rule": "B2/S"}


def test_a_proof_with_skipped_boards_fails():
    def port(request):
        return {"skip": "size"} if request["width"] == 40 else reply(stepped(request))

    assert replay.conform("life", port, rules={"rule": "life"}).ok
    assert "proof" in replay.conform("life", port, rules={"rule": "life"}, exhaustive=True).summary


class NoRules(kernels.Rules, frozen=True):
    pass


class OwnRules(kernels.Rules, frozen=True):
    beat: Annotated[int, Meta(ge=2)] = 5
    digits: Annotated[str, Meta(examples=["37", "8"])] = "3"


def echo(board, rules, flaw=False):
    votes = neighbor_count(neighbor_count(board).among([2, 3]))
    return votes.among([3] if flaw else [3, 8]), votes


def far(board, rules, flaw=False):
    return echo(neighbor_count(board).among([1, 2]), rules, flaw)


def beat(board, rules, flaw=False):
    votes = neighbor_count(board)
    return votes.among(list(map(int, rules.digits))) ^ every(rules.beat + flaw), votes


def text(board, rules, flaw=False):
    votes = neighbor_count(board)
    return votes.among([int(digit) for digit in rules.digits if not (flaw and digit == "7")]), votes


def crossing(board, rules, flaw=False):
    votes = neighbor_count(counterpart(board))
    return votes.among([3] if flaw else [3, 8]), votes


def own_family(rule, rules, flaw):
    def step(board, settings):
        after, votes = rule(board, settings, flaw)
        return kernels.Transition(after, {"votes": votes, "outcome": numbered({1: after})})

    return replace(
        kernels.family_named("life"),
        name="own",
        rules=rules,
        step=step,
        evidence={"votes": 4, "outcome": 4},
        facts=lambda step, cell: [count_fact("votes", "Votes", step.at("votes", cell))],
        matched=rule is crossing,
    )


@pytest.mark.parametrize(
    ("rule", "rules", "words"),
    [
        (echo, NoRules, "votes is 8"),
        (far, NoRules, "votes is 8"),
        (crossing, NoRules, "votes is 8"),
        (beat, OwnRules, "Steps|generation"),
        (text, OwnRules, "votes is 7.*digits=37"),
    ],
)
def test_a_users_own_family_is_served(rule, rules, words):
    family, flawed = (own_family(rule, rules, flaw) for flaw in (False, True))
    replay.assert_conforms(family, lambda request: reply(stepped(request, family)))
    with pytest.raises(AssertionError, match=f"What they share: .*({words})"):
        replay.assert_conforms(family, lambda request: reply(stepped(request, flawed)))
