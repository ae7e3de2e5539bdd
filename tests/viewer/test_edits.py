"""Each edit's effect on pause, generation, evidence and matching."""

from playwright.sync_api import expect

from lifereplay.kernels import World
from lifereplay.replay import load_scenario

RULE_EDITS = {
    "mutual-aid": [
        ("enter", "Support minimum", "6", {"support_min": 6}),
        ("enter", "Drain maximum", "2", {"drain_max": 2}),
        ("toggle", "Support applies to dead cells", None, {"support_birth": False}),
        ("toggle", "Support applies to live cells", None, {"support_survival": False}),
        ("toggle", "Drain applies to dead cells", None, {"drain_birth": False}),
        ("toggle", "Drain applies to live cells", None, {"drain_survival": False}),
    ],
    "switchboard": [
        ("enter", "Life rule", "b36/s23", {"rule": "B36/S23"}),
        ("click", "2", None, {"trigger_counts": [2, 4]}),
        ("choose", "Mode", "Periodic", {"mode": "periodic"}),
        ("enter", "Interval", "1", {"interval": 1}),
    ],
}


def test_a_drag_paints_one_state_without_gaps(visit, world):
    visitor = visit(world)
    visitor.click("Paint")
    visitor.play_slowly()
    visitor.touch((2, 5), (20, 5), (20, 9))
    assert not visitor.playing
    reached = world.step(visitor.generation)
    stroke = [(x, 5) for x in range(2, 21)] + [(20, y) for y in range(5, 10)]
    visitor.assert_holds(reached.paint(dict.fromkeys(stroke, not reached.board[5, 2])))
    assert visitor.generation > 0 and visitor.viewer.unsaved_edits == 1


def test_every_rule_pauses_keeps_life_and_clears_evidence(visit, world):
    visitor, edits = visit(world), RULE_EDITS[world.family.name]
    assert {key for *_, change in edits for key in change} == set(world.rules.as_dict())
    for gesture, label, text, change in edits:
        visitor.play_slowly()
        getattr(visitor, gesture)(*filter(None, (label, text)))
        assert not visitor.playing
        world = world.step(visitor.generation - world.generation).with_rules(change)
        visitor.assert_shows(world)
    visitor.assert_holds(world)
    visitor.press("s")
    visitor.assert_holds(world.step())


def test_topology_pauses_keeps_life_and_clears_evidence(visit, world):
    visitor = visit(world)
    visitor.play_slowly()
    visitor.choose("Topology", "Bounded")
    assert not visitor.playing and visitor.generation > 0
    edited = world.step(visitor.generation).with_topology("bounded")
    visitor.assert_holds(edited)
    visitor.press("s")
    visitor.assert_shows(edited.step())


def test_clear_reset_and_size_pause_and_begin_again(visit, world):
    visitor = visit(world)
    for button, expected in [("Clear", world.clear()), ("Reset", world), ("80", world.resized(80))]:
        visitor.play_slowly()
        visitor.click(button)
        assert not visitor.playing
        visitor.assert_holds(expected)
        assert visitor.field("Timeline").get_attribute("max") == "0"


def test_seed_and_density_wait_for_reset_without_a_matching(visit):
    visitor = visit(World.create("mutual-aid", size=24))
    visitor.play_slowly()
    visitor.enter("Seed", str(2**64 - 1))
    visitor.enter("Density", "0.5")
    assert visitor.playing
    visitor.click("Pause")
    visitor.assert_holds(World.create("mutual-aid", size=24).step(visitor.generation))
    expect(visitor.page.get_by_text("takes effect on Reset")).to_be_visible()
    visitor.click("Back")
    visitor.click("Reset")
    visitor.assert_shows(World.create("mutual-aid", size=24, seed=2**64 - 1, density=0.5))
    assert visitor.field("Seed").input_value() == str(2**64 - 1)


def test_seed_and_density_rebuild_a_matched_world_at_once(visit):
    visitor = visit(World.create("switchboard", size=24))
    for label, text, options in [("Seed", "9", {}), ("Density", "0.5", {"density": 0.5})]:
        visitor.play_slowly()
        visitor.enter(label, text)
        assert not visitor.playing
        visitor.assert_holds(World.create("switchboard", size=24, seed=9, **options))


def test_opening_family_and_scenario(visit, world):
    visitor = visit(world)
    visitor.press("s")
    visitor.choose("Opening", "glider")
    options = {"size": 24, "seed": 5, "rules": world.rules.as_dict()}
    visitor.assert_holds(load_scenario(world.family.name, pattern="glider", **options).world)
    visitor.choose("Opening", "Random soup")
    visitor.assert_holds(world)
    visitor.choose("Family", "Life")
    visitor.assert_holds(World.create("life", size=24, seed=5))
    assert visitor.field("Life rule").input_value() == "B3/S23"
    visitor.choose("Scenario", "mutual-aid-overrides")
    visitor.assert_shows(load_scenario("mutual-aid-overrides").world)


def test_an_invalid_edit_is_explained_beside_its_control_and_changes_nothing(visit, world):
    mistakes = [("Size", "2", "out of range"), ("Seed", "x", "whole"), ("Density", "7", "0 to 1")]
    mistakes += {
        "mutual-aid": [
            ("Drain maximum", "5", "below Support minimum"),
            ("Support minimum", "9", "to 8"),
        ],
        "switchboard": [("Life rule", "B9", "Unsupported"), ("Size", "25", "even square")],
    }[world.family.name]
    visitor = visit(world)
    visitor.play_slowly()
    for label, text, explanation in mistakes:
        visitor.enter(label, text)
        expect(visitor.error_beside(label)).to_contain_text(explanation)
    assert visitor.playing
    visitor.click("Pause")
    visitor.assert_holds(world.step(visitor.generation))
    visitor.choose("Topology", "Bounded")
    assert visitor.field("Size").input_value() == "24"
    expect(visitor.error_beside("Size")).to_be_empty()


def test_unsaved_edits_are_discarded_only_with_consent(visit, world):
    visitor = visit(world)
    visitor.press("s")
    visitor.paint((1, 1))
    painted = world.step().paint({(1, 1): not world.step().board[1, 1]})
    visitor.field("Family").select_option(label="Life")
    visitor.answer("Keep them")
    assert visitor.field("Family").input_value() == world.family.name
    visitor.assert_shows(painted)

    visitor.scrub(0)
    visitor.drag((5, 5), (9, 5))
    visitor.answer("Keep them")
    visitor.scrub(2)
    visitor.assert_shows(painted)

    visitor.button("Reset").click()
    visitor.answer("Discard")
    visitor.assert_shows(world)


def test_the_timeline_scrubs_through_edits_and_a_reload_keeps_them(visit, world):
    visitor, before = visit(world), world.step(3)
    edited = before.paint({(1, 1): not before.board[1, 1]})
    visitor.press(*"sss")
    visitor.paint((1, 1))
    visitor.press(*"ss")
    visitor.page.reload()
    visitor.settle()
    visitor.assert_shows(edited.step(2))
    for position, expected in [(3, before), (0, world), (5, edited.step()), (4, edited)]:
        visitor.scrub(position)
        visitor.assert_shows(expected)

    drawn = """(colors) => {
      const canvas = document.getElementById("chart");
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const near = (color, at) => color.every((value, i) => Math.abs(data[at + i] - value) < 4);
      return colors.every((color) => data.some((_, at) => at % 4 === 0 && near(color, at)));
    }"""
    population, edit = [126, 224, 138], [185, 165, 255]
    event = {"mutual-aid": [255, 191, 0], "switchboard": [242, 184, 75]}[world.family.name]
    visitor.page.wait_for_function(drawn, arg=[population, event, edit])
