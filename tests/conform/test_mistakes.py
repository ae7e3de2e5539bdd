"""Mistakes planted in the JavaScript port, each caught, shrunk and pointed at."""

from pathlib import Path

import pytest
from support import THOROUGH, require_tool

from lifereplay import replay

PORT = Path(__file__).parents[2] / "examples" / "port.js"
AID, BOARD = "mutual-aid", "switchboard"
FORECAST = 'neighborCounts(proposal, request, topology === "torus")'
TRIGGER_COUNT = 'neighborCounts(previous, request, topology === "torus")'
COMMANDS = "rules.trigger_counts.includes(trigger_count[i])"
EXCHANGE, DUE = "(trigger[i] ? previous", "step % rules.interval === 0"
STEPS = "request.generation + done + 1"

# The family, the text to replace, its replacement, and words that must be said of the wrong cells.
MISTAKES = {
    "drain switches ignored": (AID, "drainOn && ", "", "drain_birth=false|drain_survival=false"),
    "== at drain_max": (AID, "<= rules.drain_max", "== rules.drain_max", "drain_max from 1"),
    "trigger counts wrap": (
        BOARD,
        TRIGGER_COUNT,
        "neighborCounts(previous, request, true)",
        "edge of a bounded",
    ),
    "first trigger count only": (
        BOARD,
        COMMANDS,
        "rules.trigger_counts[0] === trigger_count[i]",
        "more than one entry in trigger_counts",
    ),
    "Both cancels": (
        BOARD,
        EXCHANGE,
        "(trigger[i] && trigger[i] !== 3 ? previous",
        "trigger is Both",
    ),
    "phase off by one": (BOARD, DUE, "(step - 1) % rules.interval === 0", "in Steps 32n or 32n+1"),
    "switches gated by the proposal": (
        AID,
        "On = alive ?",
        "On = proposal[i] ?",
        "_birth=false|_survival=false",
    ),
    "support never gives birth": (
        AID,
        "if (supportOn",
        "if (alive && supportOn",
        "outcome is support",
    ),
    "support never saves": (AID, "if (supportOn", "if (!alive && supportOn", "outcome is support"),
    "> at support_min": (AID, ">= rules.support_min", "> rules.support_min", "outcome is support"),
    "== at support_min": (
        AID,
        ">= rules.support_min",
        "== rules.support_min",
        "support_min from 1 to 7",
    ),
    "forecast wraps": (
        AID,
        FORECAST,
        "neighborCounts(proposal, request, true)",
        "edge of a bounded",
    ),
    "forecast never wraps": (
        AID,
        FORECAST,
        "neighborCounts(proposal, request, false)",
        "edge of a torus",
    ),
    "drain spares the living": (AID, "if (drainOn", "if (!alive && drainOn", "outcome is drain"),
    "rows wrap by the width": (AID, "(ny + height) % height", "(ny + width) % width", "not square"),
    "column 0 is outside": (AID, "nx >= 0", "(nx > 0 || wraps)", "bounded"),
    "one Step a request": (AID, "done < request.steps", "done < 1", "2 or more Steps"),
    "the clock stands still": (BOARD, STEPS, "request.generation + 1", "mode=periodic"),
    "32-bit generation": (
        BOARD,
        DUE,
        "(step | 0) % rules.interval === 0",
        "from generation 2,147,48",
    ),
    "only the selected end triggers": (
        BOARD,
        " + 2 * commands(matching[i])",
        "",
        "trigger is Counterpart",
    ),
    "cell 0 is no partner": (BOARD, EXCHANGE, "(trigger[i] && matching[i] ? previous", "0,0"),
    "count 0 never triggers": (
        BOARD,
        COMMANDS,
        f"(trigger_count[i] > 0 && {COMMANDS})",
        "0 in trigger_counts",
    ),
    "16-bit matching": (
        BOARD,
        "previous[matching[i]]",
        "previous[matching[i] & 65535]",
        "at least 258",
    ),
    "the rule is ignored": (
        BOARD,
        "request, rules.rule)",
        'request, "B3/S23")',
        "rule other than B3/S23",
    ),
    "the first matching is kept": (
        BOARD,
        "{ rules, matching, topology } = request",
        "{ rules, topology } = request, matching = life[previous.length] ??= request.matching",
        "does not change with the matching",
    ),
    "the matching is read by columns": (
        BOARD,
        "previous[matching[i]]",
        "previous[matching[i] % request.width * request.width + (matching[i] / request.width | 0)]",
        "x and y were swapped",
    ),
    "a clock of its own": (BOARD, STEPS, "(life.now = (life.now ?? 0) + 1)", "keeps state"),
    "rows are updated in place": (
        "life",
        "previous.map((alive, i) => (alive ? survival : birth).includes(count[i]));",
        """previous.slice();
        let now;
        board.forEach((alive, i) => {
          if (i % request.width === 0)
            now = neighborCounts(board, request, request.topology === "torus");
          board[i] = (alive ? survival : birth).includes(now[i]);
        });""",
        "updated in place",
    ),
    "one rare cell under one pair of settings": (
        BOARD,
        "  const outcome = evidence",
        """if (rules.rule === "B36/S23" && rules.trigger_counts.join() === "2,3")
          trigger.forEach((by, i) => board[i] |= by === 3 && trigger_count[i] === 2
            && evidence.count[i] === 8 && previous[i] > exchanged[i]);
        const outcome = evidence""",
        "only where count is 8",
    ),
    "no birth from nothing": (
        "life",
        ".includes(count[i]));\n  const o",
        ".includes(count[i]) && (alive || count[i] > 0));\n  const o",
        "count is 0",
    ),
}
HABITS = (
    "the first matching is kept",
    "the matching is read by columns",
    "rows are updated in place",
)
BOARDS_ALONE = ", evidence: Object.fromEntries(evidence)", ""


def planted(tmp_path, *changes):
    text = PORT.read_text()
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    (tmp_path / "port.js").write_text(text)
    return [require_tool("node"), tmp_path / "port.js"]


def variants():
    """The first eight always, with evidence and without by turns; all of them when thorough."""
    for at, name in enumerate(MISTAKES):
        for boards_alone in (False, True):
            if THOROUGH or (at < 8 and boards_alone == at % 2) or (boards_alone and name in HABITS):
                yield name, boards_alone


@pytest.mark.parametrize(("name", "boards_alone"), list(variants()))
def test_a_mistake_is_caught_shrunk_and_pointed_at(name, boards_alone, tmp_path):
    family, old, new, words = MISTAKES[name]
    command = planted(tmp_path, (old, new), *[BOARDS_ALONE] * boards_alone)
    result = replay.conform(family, command, timeout=60)
    (failure,) = result.failures
    assert (result.ok, result.error) == (False, None)
    assert failure.request["board"].count("1") <= 25
    assert any(word in "; ".join(failure.shared) for word in words.split("|")), str(result)


def test_the_port_passes_and_the_coverage_is_reported():
    result = replay.assert_conforms("life", [require_tool("node"), PORT], timeout=60)
    assert result.coverage.combinations == 18
    assert result.coverage.topologies == ("torus", "bounded")
    assert "passed life" in str(result)


@pytest.mark.skipif(not THOROUGH, reason="puts 40 million cells to the port")
def test_only_the_exhaustive_run_finds_a_mistake_in_one_neighborhood(tmp_path):
    window = "1011001110011010001110101"
    rare = f"""
    const {{ width, height }} = request, x = i % width, y = (i - x) / width;
    let same = x > 1 && y > 1 && x < width - 2 && y < height - 2;
    for (let n = 0; same && n < 25; n++)
      same = previous[i + (Math.floor(n / 5) - 2) * width + (n % 5) - 2] == "{window}"[n];
    if (same) return !proposal[i];
    const supportOn"""
    command = planted(tmp_path, ("const supportOn", rare), BOARDS_ALONE)
    assert replay.conform(AID, command, timeout=60).ok
    defaults = replay.load_family(AID).rules().as_dict()  # The other settings have just passed.
    (failure,) = replay.conform(AID, command, rules=defaults, exhaustive=True, timeout=60).failures
    assert (failure.request["board"], failure.cell) == (window, (2, 2))
