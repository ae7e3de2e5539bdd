"""Random worlds for property tests."""

from hypothesis import strategies as st

from lifereplay.kernels import World

FAMILIES = ["life", "mutual-aid", "switchboard"]
WORD_EDGES = [3, 4, 7, 8, 62, 63, 64, 65, 66, 126, 127, 128, 129, 130]

neighbor_counts = st.sets(st.integers(0, 8)).map(sorted)
digits = neighbor_counts.map(lambda counts: "".join(map(str, counts)))
life_rules = st.just("B3/S23") | st.builds("B{}/S{}".format, digits, digits)


@st.composite
def mutual_aid_rules(draw):
    support_min = draw(st.integers(1, 8))
    gates = [
        f"{clause}_{state}" for clause in ("support", "drain") for state in ("birth", "survival")
    ]
    switches = {gate: draw(st.booleans()) for gate in gates}
    return {
        "support_min": support_min,
        "drain_max": draw(st.integers(0, support_min - 1)),
    } | switches


RULES = {
    "life": st.fixed_dictionaries({"rule": life_rules}),
    "mutual-aid": mutual_aid_rules(),
    "switchboard": st.fixed_dictionaries(
        {
            "rule": life_rules,
            "mode": st.sampled_from(["neighbor", "periodic"]),
            "interval": st.integers(1, 4),
            "trigger_counts": neighbor_counts,
        }
    ),
}


@st.composite
def worlds(draw, families=FAMILIES, widths=(3, 4, 5, 6, 8, 9, 12, 16)):
    family = draw(st.sampled_from(families))
    size = draw(st.sampled_from(widths)), draw(st.integers(3, 9))
    return World.create(
        family,
        size=size[0] + size[0] % 2 if family == "switchboard" else size,
        topology=draw(st.sampled_from(["torus", "bounded"])),
        rules=draw(st.just({}) | RULES[family]),
        seed=draw(st.integers(0, 2**32)),
        density=draw(st.sampled_from([0.3, 0.1, 0.6, 0.9])),
        generation=draw(st.integers(0, 5)),
    )
